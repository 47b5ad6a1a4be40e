from datetime import UTC, datetime

import pytest
from django.core.management import call_command

from draws.schedule.changes import resume_lottery, suspend_lottery
from lottery.errors import Conflict
from office.recovery.services import hold_after_restore
from tests.support.log import logged
from tests.support.lotteries import SOFTWARE, WITNESSES, ok, refused, start_game

CARD = {"outcome": "card", "name": "Sample Winner", "envelope": 9, "witnesses": WITNESSES}


def restore():
    hold_after_restore(backed_up_at=datetime(2030, 5, 3, 23, tzinfo=UTC))


@pytest.fixture(autouse=True)
def _the_audit_always_passes(db):
    yield
    call_command("audit")


@pytest.fixture
def held(manager):
    """A software lottery whose backup has tickets 1 to 10, sold for $50."""
    game = start_game(manager, rules=SOFTWARE)
    game.sell(10)
    restore()
    return game


def finish(game, highest, weeks):
    return game.post("catch-up", {"highest_ticket": str(highest), "weeks_finished": weeks})


def notices(game):
    return " ".join(logged(game.lottery.activity.filter(is_public=True)))


def test_nothing_is_sold_drawn_or_resumed_until_the_manager_has_answered(held, manager, host):
    refused(held.post("sales", {"bundle": 1}), "suspended")
    held.try_step("close")
    refused(held.try_step("draw"), "suspended")
    with pytest.raises(Conflict, match="Finish catching up"):
        resume_lottery(lottery=held.lottery, by=manager.actor)
    body = {"highest_ticket": "10", "weeks_finished": 0}
    refused(host.api.post(f"{held.url}catch-up/", body), "forbidden", 403)
    assert "restored from a backup (Fri May 3, 2030" in notices(held)


def test_when_nothing_happened_the_lottery_carries_on_with_its_journal_as_it_was(held):
    head = held.get()["head"]
    assert ok(finish(held, 10, 0))["backed_up_at"] is None
    assert (held.get()["head"], held.sell()["first"]) == (head, "11")
    refused(finish(held, 11, 0), "not_restored")


def test_numbers_issued_since_the_backup_are_never_issued_again(held):
    assert "highest on record is 10" in refused(finish(held, 9, 0), "invalid", 400)["detail"]
    ok(finish(held, 40, 0))
    assert held.sell()["first"] == "41"
    assert "Tickets E 11–40 may have been issued" in notices(held)
    assert ok(held.manager.api.get(f"{held.url}check/?ticket=25"))["result"] == "void"


@pytest.mark.parametrize("steps", [["close"], ["close", "draw"]])
def test_lost_numbers_leave_a_sealed_week_as_it_was(manager, steps):
    game = start_game(manager, rules=SOFTWARE)
    game.sell(10)
    for step in steps:
        game.step(step)
    before = game.get()
    restore()
    ok(finish(game, 40, 0))
    assert game.get() == before


def test_paper_tickets_and_runs_with_gaps_go_back_into_the_draw(held):
    ok(held.post("catch-up/sales", {"week": 1, "first": "14", "last": "15", "amount": "10"}))
    paper = {"series": "Red", "first": "004001", "last": "004020", "amount": "100"}
    ok(held.post("catch-up/sales", {"week": 1} | paper))
    ok(finish(held, 15, 0))
    held.step("close")
    entries = [["E", 1, 10], ["E", 14, 15], ["red", 4001, 4020]]
    assert held.proof()["events"][-1]["entries"] == entries


def test_a_draw_already_made_is_entered_as_it_happened_and_not_made_again(held):
    refused(finish(held, 25, 1), "draws_missing")
    ok(held.post("catch-up/sales", {"week": 1, "last": "22", "amount": "40.00"}))
    ok(held.post("catch-up/draws", {"week": 1, "number": "17", "card": "7H", **CARD}))
    refused(held.post("sales", {"bundle": 1}), "suspended")
    ok(held.post("catch-up/sales", {"week": 2, "last": "25", "amount": "10.00"}))
    ok(finish(held, 25, 1))
    week = held.get("weeks/1")
    assert (week["sales"], week["weekly_prize"], week["jackpot"]) == ("90.00", "18.00", "27.00")
    assert [(a["number"], a["envelope"], a["card"]) for a in week["attempts"]] == [("17", 9, "7H")]
    refused(held.try_step("draw", week=1), "wrong_state")
    assert held.state().week(1).departed
    assert (held.sell()["first"], held.get()["sales"]) == ("26", "15.00")
    assert "Tickets E 11–22, sold for $40.00 after the backup" in notices(held)
    assert "in no draw" not in notices(held)


def test_a_night_that_is_still_going_on_keeps_its_ticket(held):
    ok(held.post("catch-up/draws", {"week": 1, "outcome": "unfinished", "number": "4"}))
    ok(finish(held, 10, 0))
    refused(held.try_step("draw"), "wrong_state")
    assert held.step("claim", name="Sample Winner")["attempts"][0]["number"] == "4"


def test_a_backup_from_the_middle_of_a_night_keeps_the_ticket_that_it_has(manager, clock):
    game = start_game(manager, preset="atlantic")
    game.sell(10)
    game.step("close")
    game.step("draw", number="3")
    clock.advance(hours=1)
    restore()
    ok(game.post("catch-up/draws", {"week": 1, "outcome": "unclaimed"}))
    ok(game.post("catch-up/draws", {"week": 1, "number": "5", "outcome": "ineligible"}))
    ok(game.post("catch-up/draws", {"week": 1, "number": "8", "card": "AS", **CARD}))
    ok(finish(game, 10, 1))
    assert [attempt["number"] for attempt in game.get()["attempts"]] == ["3", "5", "8"]
    assert game.get()["status"] == "won"


def test_a_week_that_sold_nothing_can_be_passed(game):
    restore()
    refused(game.post("catch-up/draws", {"week": 1, "outcome": "unclaimed"}), "no_tickets")
    assert ok(game.post("catch-up/draws", {"week": 1, "outcome": "no_tickets"}))["week"] == 2


def test_a_lottery_that_was_suspended_in_the_backup_stays_so(game, manager):
    suspend_lottery(lottery=game.lottery, reason="The licence has lapsed.", by=manager.actor)
    restore()
    restore()
    ok(finish(game, 0, 0))
    assert game.get()["suspended_because"] == "The licence has lapsed."


@pytest.mark.parametrize(
    ("route", "body", "field"),
    [
        ("sales", {"first": "10", "last": "12", "amount": "5"}, "first"),
        ("sales", {"last": "10", "amount": "5"}, "last"),
        ("sales", {"last": "9" * 15, "amount": "5"}, "last"),
        ("sales", {"first": "9" * 15, "last": "9" * 15, "amount": "5"}, "first"),
        ("sales", {"series": "red", "last": "12", "amount": "5"}, "first"),
        ("sales", {"last": "12", "amount": "9" * 12}, "amount"),
        ("draws", {"number": "4", **CARD}, "card"),
        ("draws", {"number": "4", **CARD, "card": "7H", "name": ""}, "name"),
        ("draws", {"number": "4", **CARD, "card": "7H", "witnesses": []}, "witnesses"),
        ("draws", {"outcome": "no_tickets"}, "outcome"),
    ],
)
def test_a_wrong_entry_names_its_field_and_changes_nothing(held, route, body, field):
    before = held.get()
    problem = refused(held.post(f"catch-up/{route}", {"week": 1} | body), "invalid", 400)
    assert list(problem["errors"]) == [field]
    assert (held.get(), held.lottery.next_ticket) == (before, 11)


def test_the_page_asks_only_for_the_steps_that_the_backup_lacks(game, manager):
    game.sell(10)
    game.step("close")
    game.draw()
    game.step("claim", name="Sample Winner")
    game.step("pick", envelope=9)
    restore()
    page = manager.pages.get("/staff/legion/catch-up/").text
    assert "Ticket 1 is on record as drawn" in page
    assert "draw-envelope" not in page
    typed = {"week": 1, "outcome": "card", "card": "7H", "witness": "Ann", "other_witness": "Bo"}
    sent = {"form": "draw"} | {f"draw-{name}": value for name, value in typed.items()}
    assert manager.pages.post("/staff/legion/catch-up/", sent).status_code == 302
    assert (game.get()["cards_gone"], game.get()["envelopes_opened"]) == (["7H"], [9])
