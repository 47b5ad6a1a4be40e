from django.urls import include, path

urlpatterns = [
    path("", include("lottery.accounts.urls")),
    path("", include("lottery.outbox.urls")),
    path("", include("lottery.web.urls")),
    path("", include("lottery.branding.urls")),
    path("", include("lottery.look.urls")),
]
