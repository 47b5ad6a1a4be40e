from django.urls import include, path

urlpatterns = [
    path("", include("lottery.look.urls")),
]
