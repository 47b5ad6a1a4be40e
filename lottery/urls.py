from django.urls import include, path

urlpatterns = [
    path("", include("lottery.branding.urls")),
    path("", include("lottery.look.urls")),
]
