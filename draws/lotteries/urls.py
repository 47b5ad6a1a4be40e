from django.urls import path

from draws.lotteries import api, pages
from draws.routes import LOTTERY

urlpatterns = [
    path("o/<slug:org>/new/", pages.choose_preset, name="presets"),
    path("o/<slug:org>/new/rules/", pages.new_lottery, name="new-lottery"),
    path("staff/<slug:slug>/settings/", pages.lottery_settings, name="settings"),
    path("staff/<slug:slug>/next-game/", pages.next_game, name="next-game"),
    path("api/v1/lotteries/", api.Lotteries.as_view()),
    path(f"{LOTTERY}/settings/", api.Settings.as_view()),
    path(f"{LOTTERY}/next-game/", api.NextGame.as_view()),
]
