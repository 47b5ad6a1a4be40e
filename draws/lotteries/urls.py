from django.urls import path

from draws.lotteries import api

urlpatterns = [
    path("api/v1/lotteries/", api.Lotteries.as_view()),
]
