from django.urls import path

from draws.results import api

urlpatterns = [
    path("api/v1/lotteries/<slug:slug>/", api.OneLottery.as_view()),
    path("api/v1/lotteries/<slug:slug>/live/", api.Live.as_view(), name="live"),
    path("api/v1/lotteries/<slug:slug>/proof.json", api.Proof.as_view(), name="proof"),
    path("api/v1/lotteries/<slug:slug>/notices/", api.Notices.as_view()),
    path("api/v1/lotteries/<slug:slug>/books/", api.Books.as_view()),
    path("api/v1/lotteries/<slug:slug>/weeks/<int:number>/", api.OneWeek.as_view()),
]
