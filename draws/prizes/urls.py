from django.urls import path

from draws.prizes import api, pages
from draws.routes import LOTTERY, under

_PRIZE = "staff/<slug:slug>/prizes/<int:prize_id>"

urlpatterns = [
    path("staff/<slug:slug>/prizes/", pages.prizes, name="prizes"),
    path(f"{_PRIZE}/", pages.prize, name="prize"),
    path(f"{_PRIZE}/receipt/", pages.receipt, name="prize-receipt"),
    path(f"{_PRIZE}/split/", pages.split, name="prize-split"),
    path(f"{_PRIZE}/mark/", pages.mark, name="prize-mark"),
    path(f"{LOTTERY}/prizes/", api.Prizes.as_view()),
    *under(f"{LOTTERY}/prizes/<int:prize_id>", api.ACTIONS),
]
