from django.urls import include, path

urlpatterns = [
    path("", include("draws.public.urls")),
    path("", include("draws.check.urls")),
    path("", include("draws.receipts.urls")),
    path("", include("draws.results.urls")),
    path("", include("draws.lotteries.urls")),
    path("", include("draws.night.urls")),
    path("", include("draws.recovery.urls")),
]
