from django.urls import path

from draws.check import api, pages

urlpatterns = [
    path("api/v1/lotteries/<slug:slug>/check/", api.Check.as_view()),
    path("l/<slug:slug>/check/", pages.check, name="check"),
    path("l/<slug:slug>/check/live/", pages.news, name="ticket-news"),
]
