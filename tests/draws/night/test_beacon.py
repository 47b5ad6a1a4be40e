"""Draws on drand's published rounds, with the clock put back to 23 August 2023."""

import json

import pytest
from django.db import connection, transaction

from draws.proof.verifier import verify
from draws.schedule.sweep import run_schedules
from lottery.weeks.models import Lottery
from tests.support.drand import beacon_json
from tests.support.lotteries import refused, start_game
from tests.support.proofs import PACK, PUBLISHED, digest, sample

BEACON = {"ticket_method": "beacon", "card_method": "beacon"}


@pytest.fixture
def game(manager, at_round):
    """With 40 tickets sold, a minute before round 123."""
    at_round(123, -60)
    game = start_game(manager, preset="atlantic", rules=BEACON)
    game.sell(40)
    return game


def events(game, kind):
    return [event for event in game.proof()["events"] if event["type"] == kind]


def assert_follows_from_the_published_rounds(game):
    [sealed], [picked], [turn] = events(game, "sealed"), events(game, "picked"), attempts(game)
    assert (sealed["round"], picked["round"]) == (123, 1000)
    assert int(turn["number"]) == sample(f"{digest(sealed)}:{PUBLISHED[123]}", 1, 40)
    assert turn["card"] == PACK[sample(f"{digest(picked)}:{PUBLISHED[1000]}", 1, 52) - 1]
    assert verify(json.dumps(game.proof()).encode(), seal=digest(sealed)).holds


def attempts(game):
    return game.get("weeks/1")["attempts"]


def play_to_the_pick(game, at_round, relay):
    assert game.step("close")["round"] == 123
    at_round(1000, -60)
    relay.latest = 980
    game.step("draw")
    game.step("claim", name="Sample Winner")
    game.step("pick", envelope=5)


@pytest.mark.parametrize("too_early", [404, 425])
def test_the_ticket_and_the_card_follow_from_their_rounds(game, at_round, add_relay, too_early):
    play_to_the_pick(game, at_round, relay := add_relay(too_early=too_early))
    refused(game.try_step("reveal"), "beacon_not_due")
    at_round(1000)
    refused(game.try_step("reveal"), "beacon_unreachable")
    relay.latest = 1000
    assert game.step("reveal")["state"] == "settled"
    assert_follows_from_the_published_rounds(game)


def test_a_round_that_is_not_due_says_when_to_try_again(game, at_round):
    game.step("close")
    at_round(123, -20)
    for body in ({}, {"signature": PUBLISHED[123]}):
        refused(answer := game.try_step("draw", **body), "beacon_not_due")
        assert answer["Retry-After"] == "20"


def test_with_no_true_answer_the_draw_waits_and_never_falls_back(game, at_round, add_relay):
    add_relay(instead=lambda asked: asked.answer(200, beacon_json(123, PUBLISHED[1000])))
    head = game.step("close")["seal"]
    at_round(123, 86400)
    problem = refused(answer := game.try_step("draw"), "beacon_unreachable")
    assert "/public/123" in problem["detail"]
    assert int(answer["Retry-After"]) > 0
    for other in ({"dice": "1" * 20}, {"series": "E", "number": "1"}):
        refused(game.try_step("draw", **other), "invalid", 400)
    assert game.get()["head"] == head


@pytest.mark.parametrize(
    "pasted",
    [
        PUBLISHED[123],
        f" {PUBLISHED[123].upper()}\n",
        f"{PUBLISHED[123][:40]}\r\n{PUBLISHED[123][40:]}",
        beacon_json(123),
        f"round 123\nrandomness {'ab' * 32}\nsignature {PUBLISHED[123]}",
    ],
    ids=["alone", "capitals", "wrapped", "the whole answer", "as a browser shows it"],
)
def test_a_pasted_signature_is_recorded_in_its_one_spelling(game, at_round, pasted):
    game.step("close")
    at_round(123)
    game.step("draw", signature=pasted)
    assert events(game, "drawn")[0]["entropy"] == PUBLISHED[123]


def test_a_wrong_signature_is_refused_and_changes_nothing(game, at_round, add_relay):
    play_to_the_pick(game, at_round, add_relay())
    at_round(1000)
    for wrong in (PUBLISHED[123], PUBLISHED[1000][:-1], "0" * 96, "é"):
        assert (
            "signature"
            in refused(game.try_step("reveal", signature=wrong), "invalid", 400)["detail"]
        )
    game.step("reveal", signature=PUBLISHED[1000])
    assert_follows_from_the_published_rounds(game)


def test_a_redraw_needs_no_relay(game, at_round, add_relay):
    relay, seal = add_relay(), game.step("close")["seal"]
    at_round(123)
    game.step("draw", signature=PUBLISHED[123])
    at_round(123, 900)
    game.step("forfeit")
    game.step("draw")
    picks = dict.fromkeys(sample(f"{seal}:{PUBLISHED[123]}", i, 40) for i in range(1, 30))
    assert [int(turn["number"]) for turn in attempts(game)] == list(picks)[:2]
    assert relay.asked == [123]


def test_a_slow_clock_closes_sales_but_seals_nothing(game, at_round, add_relay):
    add_relay(latest=500)
    closed = game.step("close")
    assert (closed["state"], closed["blockers"][0]["code"]) == ("closed", "clock_slow")
    refused(game.try_step("seal"), "clock_slow")
    at_round(500)
    assert game.step("seal")["round"] == 520


def test_a_slow_clock_seals_no_pick(game, at_round, add_relay):
    game.step("close")
    add_relay(latest=1000)
    at_round(1000, -60)
    game.step("draw")
    game.step("claim", name="Sample Winner")
    refused(game.try_step("pick", envelope=5), "clock_slow")
    assert events(game, "picked") == []


def test_the_seal_stands_once_its_round_is_due(game, at_round):
    game.step("close")
    game.step("unseal", reason="A roll was missed.")
    assert game.step("seal")["round"] == 124
    at_round(124)
    refused(game.try_step("unseal", reason="Second thoughts."), "draw_stands")


def unattended(manager, at_round, time, close_minutes=0):
    at_round(1)
    schedule = {"repeat": "weekly", "first_day": "2023-08-23", "time": time, "unattended": True}
    schedule["close_minutes"] = close_minutes
    game = start_game(manager, rules=BEACON, time_zone="UTC", schedule=schedule)
    game.sell(40)
    return game


def test_a_scheduled_draw_takes_the_first_round_from_its_advertised_time(manager, at_round):
    game = unattended(manager, at_round, "16:00", close_minutes=30)
    at_round(500)
    run_schedules()
    # Round 1000 is due at 15:59:24.
    assert (game.get()["state"], game.get()["round"]) == ("sealed", 1012)


@pytest.fixture
def watchful(add_relay):
    """An honest relay that notes, each time that it is asked, whether the lottery is free."""

    def probe(asked):
        with transaction.atomic():
            relay.free.append(
                bool(Lottery.objects.select_for_update(no_key=True, skip_locked=True))
            )
        connection.close()
        asked.answer_honestly()

    relay = add_relay(instead=probe)
    relay.free = []
    return relay


@pytest.mark.django_db(transaction=True)
def test_the_sweep_waits_for_each_round_and_asks_for_none_under_the_lock(
    manager, at_round, watchful
):
    game = unattended(manager, at_round, "15:14")

    def sweep(number, seconds, latest):
        at_round(number, seconds)
        watchful.latest = latest
        run_schedules()
        week = game.lottery.week(1)
        return week.state, week.waiting_for[:21]

    assert sweep(123, -60, latest=103) == ("sealed", "")
    assert sweep(123, 0, latest=0) == ("sealed", "No relay has answered")
    assert sweep(1000, -60, latest=980) == ("picked", "")
    assert sweep(1000, 0, latest=0) == ("picked", "No relay has answered")
    assert sweep(1000, 5, latest=1000) == ("settled", "")
    assert_follows_from_the_published_rounds(game)
    assert watchful.free == [True] * 6


@pytest.mark.django_db(transaction=True)
def test_the_api_asks_no_relay_under_the_lock(game, at_round, watchful):
    play_to_the_pick(game, at_round, watchful)
    at_round(1000)
    watchful.latest = 1000
    game.step("reveal")
    assert watchful.free == [True] * 4
