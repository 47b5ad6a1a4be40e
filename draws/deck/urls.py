from django.urls import path

from draws.deck import api, pages

urlpatterns = [
    path("staff/<slug:slug>/envelopes/", pages.deck, name="deck"),
    path("api/v1/lotteries/<slug:slug>/deck/", api.Custody.as_view()),
]
