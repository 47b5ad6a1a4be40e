from django.urls import include, path

urlpatterns = [
    path("", include("draws.urls")),
    path("", include("tickets.urls")),
    path("", include("games.urls")),
    path("", include("lottery.urls")),
]
