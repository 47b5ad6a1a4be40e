import re

import pytest

from draws.schedule.sweep import run_schedules
from tests.draws.test_schedule import FRIDAYS, WHY, at
from tests.support.lotteries import ok, refused, start_game

CONSOLE, HOME = "/staff/legion/night/", "/staff/legion/"
POSTPONE = "/staff/legion/weeks/1/postpone/"


@pytest.fixture
def game(manager, clock):
    clock.set(at(1))
    game = start_game(manager, schedule=FRIDAYS)
    game.sell(3)
    return game


def test_a_frozen_postponement_isnt_drawn_early(game, host, clock):
    clock.set(at(4))
    run_schedules()
    game.step("postpone", until=at(8).isoformat(), **WHY)
    home = host.pages.get(HOME).text
    assert "postponed to Tue" in home
    assert "It is time" not in home
    assert "Announce this ticket" not in host.pages.get(CONSOLE).text
    draw = {"step": "draw", "screen": "1-1-sealed", "number": "2"}
    host.pages.post(CONSOLE, draw)
    assert "postponed to Tue" in refused(game.try_step("draw", number="2"), "postponed")["detail"]
    assert game.get()["state"] == "sealed"

    clock.set(at(8, 0, 30))
    assert "It is time" in host.pages.get(HOME).text
    host.pages.post(CONSOLE, draw)
    assert game.get()["state"] == "drawn"


@pytest.mark.parametrize("postponed", [False, True])
def test_the_api_draws_early_if_sales_stayed_open(game, host, postponed):
    if postponed:
        game.step("postpone", until=at(15).isoformat(), keep_selling=True, **WHY)
    game.step("close")
    assert ('id="postponed"' in host.pages.get(CONSOLE).text) == postponed
    assert game.step("draw", number="2")["state"] == "drawn"


def test_a_new_schedule_leaves_a_postponed_week_its_night(game):
    game.step("postpone", until=at(15).isoformat(), keep_selling=True, **WHY)
    ok(game.post("settings", {"schedule": FRIDAYS | {"time": "21:00"}}))
    assert game.get()["draws_at"] == "2031-01-15T01:00:00Z"
    game.step("close")
    game.turn("7H")
    assert game.get()["draws_at"] == "2031-01-18T02:00:00Z"


def test_an_earlier_or_far_later_time_is_questioned_and_announced_for_what_it_is(game, host):
    assert "59 days after" in host.pages.post(POSTPONE, {"until": "2031-03-03T20:00", **WHY}).text
    earlier = {"until": "2031-01-02T20:00", **WHY}
    asked = host.pages.post(POSTPONE, earlier).text
    assert "it brings the draw forward" in asked
    assert game.get()["draws_at"] == "2031-01-04T01:00:00Z"
    host.pages.post(POSTPONE, earlier | {"sure": re.search(r'"sure" value="(\w+)', asked)[1]})
    assert "is brought forward to Thu" in game.get("notices")[0]["summary"]


@pytest.mark.parametrize("then", ["draw", "skip"])
def test_a_night_moved_to_an_earlier_hour_isnt_followed_by_another_that_night(game, clock, then):
    game.step("postpone", until=at(11, 0).isoformat(), keep_selling=True, **WHY)
    clock.set(at(11, 0))
    if then == "skip":
        game.step("skip", **WHY)
    else:
        game.step("close")
        game.turn("7H")
    assert game.get()["draws_at"] == "2031-01-18T01:00:00Z"
    ok(game.post("settings", {"schedule": FRIDAYS | {"close_minutes": 5}}))
    assert game.get()["draws_at"] == "2031-01-18T01:00:00Z"


def test_after_a_draw_skipping_and_cancelling_give_the_way_forward(game, manager):
    game.step("close")
    game.draw()
    console = manager.pages.get(CONSOLE).text
    assert "To cancel the lottery, finish this night first" in console
    assert "/skip/" not in console
    assert "keep_selling" not in manager.pages.get(POSTPONE).text
    cancel = WHY | {"jackpot_to": "beneficiary"}
    for path, way in {"weeks/1/skip": "Finish it, or postpone", "cancel": "Finish this"}.items():
        assert way in refused(game.post(path, cancel), "draw_stands")["detail"]
        assert way in manager.pages.get(f"{HOME}{path}/", follow=True).text


def test_two_people_who_skip_the_same_night_skip_only_one(game, manager, host):
    path = "/staff/legion/weeks/1/skip/"
    seen = {"seen": re.search(r'name="seen" value="(.*?)"', host.pages.get(path).text)[1]}
    manager.pages.post(path, WHY | seen)
    assert "has just been moved to Fri" in host.pages.post(path, WHY | seen).text
    assert game.get()["draws_at"] == "2031-01-11T01:00:00Z"
