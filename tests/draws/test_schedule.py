from datetime import UTC, datetime

import pytest
from django.urls import reverse

from draws.schedule.sweep import run_schedules
from tests.support.lotteries import SOFTWARE, ok, refused, start_game
from tests.support.paper import SINGLES, enter, register
from tickets import closing

# Fridays at 20:00 in Toronto, which is 01:00 UTC on Saturday.
FRIDAYS = {"repeat": "weekly", "first_day": "2031-01-03", "time": "20:00", "close_minutes": 10}
UNATTENDED = FRIDAYS | {"unattended": True}
WHY = {"reason": "Snow"}


def at(day, hour=1, minute=0):
    return datetime(2031, 1, day, hour, minute, tzinfo=UTC)


@pytest.fixture(autouse=True)
def _new_year(clock):
    clock.set(at(1))


def test_with_no_schedule_nothing_happens_by_itself(game, clock):
    game.sell()
    clock.advance(days=30)
    run_schedules()
    assert game.get()["state"] == "on_sale"


def test_a_sale_after_the_deadline_is_refused_even_with_no_worker(manager, clock):
    game = start_game(manager, schedule=FRIDAYS)
    assert (game.get()["closes_at"], game.get()["draws_at"]) == (
        "2031-01-04T00:50:00Z",
        "2031-01-04T01:00:00Z",
    )
    clock.set(at(4, 0, 49))
    game.sell()
    clock.set(at(4, 0, 50))
    refused(game.post("sales", {"bundle": 1}), "sales_closed")
    run_schedules()
    run_schedules()
    assert (game.get()["state"], game.get()["tickets"]) == ("sealed", 1)


def test_an_empty_drum_is_left_for_staff_to_seal(manager, clock):
    game = start_game(manager, schedule=FRIDAYS)
    clock.set(at(4))
    run_schedules()
    assert game.get()["state"] == "closed"


def test_an_unattended_draw_takes_the_chosen_envelope_and_owes_the_prize(manager, clock):
    game = start_game(manager, rules=SOFTWARE, schedule=UNATTENDED)
    game.sell(2, name="Sample Buyer", envelope=17)
    clock.set(at(4, 0, 55))
    run_schedules()
    assert game.get()["state"] == "sealed"
    clock.set(at(4))
    run_schedules()

    assert game.get("weeks/1")["attempts"][0]["envelope"] == 17
    weekly = game.get("prizes")[0]
    assert (weekly["status"], weekly["owed"], weekly["payees"][0]["name"]) == (
        "owed",
        "2.00",
        "Sample Buyer",
    )


def test_after_an_outage_the_schedule_catches_up_once(manager, clock):
    game = start_game(manager, rules=SOFTWARE, schedule=UNATTENDED | {"repeat": "daily"})
    clock.set(at(9, 12))
    for _ in range(3):
        run_schedules()
    assert (game.get()["week"], game.get()["draws_at"]) == (2, "2031-01-10T01:00:00Z")


def test_an_unattended_draw_stops_for_an_ineligible_winner_and_says_why(manager, clock):
    game = start_game(manager, rules=SOFTWARE, schedule=UNATTENDED)
    ok(manager.api.post("/api/v1/ineligible/", {"name": "Sample Organiser"}), 201)
    game.sell(name="Sample Organiser")
    clock.set(at(4))
    run_schedules()
    assert game.get()["state"] == "drawn"
    assert "may not play" in manager.pages.get("/staff/legion/").text


@pytest.mark.parametrize(
    "rules", [{}, SOFTWARE | {"claim_minutes": 5}, SOFTWARE | {"envelope_taken": "phone"}]
)
def test_draws_that_need_people_cannot_be_unattended(game, rules):
    ok(game.post("rules", {"rules": rules}))
    problem = refused(game.post("settings", {"schedule": UNATTENDED}), "invalid", 400)
    assert "can't run unattended" in problem["detail"]


@pytest.mark.parametrize(("keep_selling", "state"), [(True, "on_sale"), (False, "sealed")])
def test_a_sealed_night_is_postponed_with_sales_open_or_frozen(manager, clock, keep_selling, state):
    game = start_game(manager, schedule=FRIDAYS)
    game.sell()
    clock.set(at(4))
    run_schedules()
    refused(game.try_step("postpone", until=at(3).isoformat(), **WHY), "invalid", 400)
    game.step("postpone", until=at(6).isoformat(), keep_selling=keep_selling, **WHY)
    run_schedules()
    assert (game.get()["state"], game.get()["draws_at"]) == (state, "2031-01-06T01:00:00Z")
    assert game.post("sales", {"bundle": 1}).status_code == (201 if keep_selling else 409)
    assert "Snow" in game.get("notices")[0]["summary"]


def test_after_the_draw_a_postponement_delays_only_the_claim(manager, clock):
    game = start_game(manager, preset="atlantic")
    game.sell(3)
    game.step("close")
    game.draw()
    later = {"until": at(2).isoformat(), **WHY}
    refused(game.try_step("postpone", keep_selling=True, **later), "draw_stands")
    assert game.step("postpone", **later)["claim_by"] == "2031-01-02T01:15:00Z"
    clock.advance(hours=2)
    refused(game.try_step("forfeit"), "claim_clock_running")


def test_a_skipped_night_keeps_its_tickets_for_the_next(manager, game):
    refused(game.try_step("skip", **WHY), "no_schedule")
    ok(game.post("settings", {"schedule": FRIDAYS}))
    game.sell()
    week = game.step("skip", **WHY)
    assert (week["draws_at"], week["tickets"]) == ("2031-01-11T01:00:00Z", 1)


def test_a_suspended_lottery_sells_and_draws_nothing_until_resumed(manager, clock):
    game = start_game(manager, rules=SOFTWARE, schedule=UNATTENDED)
    game.sell()
    assert ok(game.post("suspend", WHY))["status"] == "suspended"
    refused(game.post("sales", {"bundle": 1}), "suspended")
    clock.set(at(5))
    run_schedules()
    resumed = ok(game.post("resume"))
    assert (resumed["state"], resumed["draws_at"]) == ("on_sale", "2031-01-11T01:00:00Z")


@pytest.mark.parametrize(("fate", "amount"), [("beneficiary", "40.00"), ("reserve", "15.00")])
def test_cancelling_refunds_the_open_week_and_moves_the_jackpot(game, fate, amount):
    game.play_week("7H")
    sale = game.sell(4)
    game.step("close")
    assert ok(game.post("cancel", WHY | {"jackpot_to": fate}))["status"] == "cancelled"
    books = game.get("books")
    assert (books["sales"], books["jackpot"], books[fate]) == ("50.00", "0.00", amount)
    assert game.get(f"sales/{sale['id']}")["status"] == "refunded"
    assert "$20.00 in all, are refunded" in game.get("notices")[-1]["summary"]
    refused(game.post("sales", {"bundle": 1}), "lottery_ended")


def test_an_unattended_schedule_leaves_a_week_that_is_being_finished_by_hand(manager, clock):
    game = start_game(manager, rules=SOFTWARE, schedule=UNATTENDED)
    game.sell(3)
    game.step("close")
    game.step("depart", **WHY)
    clock.set(at(4))
    game.draw()
    run_schedules()
    assert game.get()["state"] == "drawn"
    game.step("claim", name="Sample Winner")
    run_schedules()
    assert game.step("pick", envelope=12)["attempts"][0]["envelope"] == 12


def test_an_unattended_schedule_replaces_a_withdrawn_seal_only_at_draw_time(manager, clock):
    game = start_game(manager, rules=SOFTWARE, schedule=UNATTENDED)
    game.sell(3)
    mistake = game.sell()
    clock.set(at(4, 0, 51))
    run_schedules()
    game.step("unseal", **WHY)
    run_schedules()
    ok(game.post(f"sales/{mistake['id']}/void", WHY))
    clock.set(at(4))
    run_schedules()
    assert (game.get("weeks/1")["state"], game.get("weeks/1")["tickets"]) == ("settled", 3)


def test_the_console_stops_asking_for_paper_once_it_is_entered(manager, clock):
    game = start_game(manager, prices=SINGLES, schedule=FRIDAYS)
    register(game, on_sale=True)
    game.sell()
    clock.set(at(4))
    run_schedules()
    assert manager.pages.get("/staff/legion/night/").text.count("Enter the paper tickets") == 1
    ok(enter(game, "4001", "4010", "20.00"), 201)
    assert "Enter the paper tickets" not in manager.pages.get("/staff/legion/night/").text


@pytest.mark.parametrize("more_selling", ["skip", "reopen", "resume", "reschedule"])
def test_a_roll_is_counted_again_if_sales_go_on_after_its_count(manager, clock, more_selling):
    game = start_game(manager, prices=SINGLES, schedule=FRIDAYS)
    register(game, on_sale=True)
    if more_selling not in ("resume", "reschedule"):
        game.step("close")
    ok(enter(game, "4001", "4010", "20.00"), 201)
    if more_selling == "resume":
        ok(game.post("suspend", WHY))
        clock.set(at(5))
        ok(game.post("resume"))
    elif more_selling == "reschedule":
        ok(game.post("settings", {"schedule": FRIDAYS | {"first_day": "2031-01-05"}}))
    else:
        game.step(more_selling, **WHY)

    assert [each["code"] for each in game.step("close")["blockers"]] == ["week_not_entered"]
    assert "No more were sold" in manager.pages.get(reverse("week-entry", args=["legion"])).text
    ok(enter(game, "4011", "4015", "10.00"), 201)
    assert game.step("seal")["tickets"] == 15


def test_a_count_in_mid_week_doesnt_let_the_schedule_seal(manager, clock):
    game = start_game(manager, prices=SINGLES, schedule=FRIDAYS)
    register(game, on_sale=True)
    ok(enter(game, "4001", "4010", "20.00"), 201)
    clock.set(at(4))
    run_schedules()
    assert "last counted on Tue" in refused(game.try_step("seal"), "cannot_seal")["detail"]
    ok(enter(game, "4011", "4015", "10.00"), 201)
    clock.advance(hours=1)
    assert game.step("seal")["tickets"] == 15


@pytest.mark.parametrize("stopped_by", ["hand", "deadline", "postponement"])
@pytest.mark.parametrize(("minutes", "blockers"), [(14, []), (16, ["week_not_entered"])])
def test_a_count_stands_if_sales_stop_soon_after_it(manager, clock, stopped_by, minutes, blockers):
    game = start_game(manager, prices=SINGLES, schedule=FRIDAYS)
    register(game, on_sale=True)
    # An earlier close, since undone, isn't when sales stopped.
    game.step("close")
    game.step("reopen", **WHY)
    clock.set(at(4 if stopped_by == "deadline" else 3, 0, 50 - minutes))
    ok(enter(game, "4001", "4010", "20.00"), 201)
    clock.advance(minutes=minutes)
    if stopped_by == "hand":
        game.step("close")
    elif stopped_by == "postponement":
        game.step("postpone", until=at(9).isoformat(), keep_selling=False, **WHY)
    clock.advance(hours=2)
    assert [each.code for each in closing.blockers(game.lottery.week(1))] == blockers
