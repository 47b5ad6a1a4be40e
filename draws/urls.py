from django.urls import include, path

urlpatterns = [
    path("", include("draws.public.urls")),
    path("", include("draws.check.urls")),
    path("", include("draws.history.urls")),
    path("", include("draws.proof.urls")),
    path("", include("draws.receipts.urls")),
    path("", include("draws.mail.urls")),
    path("", include("draws.privacy.urls")),
    path("", include("draws.results.urls")),
    path("", include("draws.lotteries.urls")),
    path("", include("draws.night.urls")),
    path("", include("draws.recovery.urls")),
    path("", include("draws.console.urls")),
    path("", include("draws.corrections.urls")),
    path("", include("draws.deck.urls")),
    path("", include("draws.home.urls")),
    path("", include("draws.prizes.urls")),
    path("", include("draws.rules.urls")),
    path("", include("draws.schedule.urls")),
]
