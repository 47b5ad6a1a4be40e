import re
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command

from draws.schedule.changes import resume_lottery, suspend_lottery
from lottery.errors import Conflict
from lottery.outbox.models import Mail
from office.recovery.services import hold_after_restore
from tests.support.log import logged
from tests.support.lotteries import SOFTWARE, WITNESSES, ok, refused, start_game
from tests.support.mail import text_of
from tests.support.orders import Shop
from tests.support.paper import issue, money_held, register
from tickets.cash.due import cash_due
from tickets.orders.issuing import issue_queued_orders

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


def missed(game, first, last, amount, week=1, **more):
    body = {"week": week, "first": str(first), "last": str(last), "amount": amount}
    return game.post("catch-up/sales", body | more)


def undo(game, position, tickets):
    [entry] = [each["id"] for each in position["entered"] if each["tickets"] == tickets]
    return game.post(f"catch-up/sales/{entry}/undo", {"reason": "Mistyped."})


def sealed_entries(game):
    return game.state().week(1).entries.as_json()


def test_runs_go_back_in_any_order_and_only_what_is_never_found_is_published_as_lost(game):
    restore()
    assert ok(missed(game, 10, 12, "10"))["gaps"] == ["E 1–9"]
    assert ok(missed(game, 3, 5, "10"))["gaps"] == ["E 1–2", "E 6–9"]
    ok(missed(game, 6, 9, "20"))
    assert (
        "E 3–5 is already on record" in refused(missed(game, 1, 3, "10"), "invalid", 400)["detail"]
    )
    ok(finish(game, 12, 0))
    assert notices(game).count("may have been issued") == 1
    assert "Tickets E 1–2 may have been issued" in notices(game)

    ok(game.post("catch-up/reopen"))
    refused(game.post("sales", {"bundle": 1}), "suspended")
    ok(missed(game, 1, 2, "10"))
    ok(finish(game, 12, 0))
    assert (game.step("close")["sales"], sealed_entries(game)) == ("50.00", [["E", 1, 12]])


def test_a_mistyped_entry_is_undone_and_its_numbers_can_be_entered_again(held):
    ok(missed(held, 11, 13, "10"))
    position = ok(missed(held, 140, 160, "70"))
    assert ok(undo(held, position, "E 140–160"))["highest_ticket"] == "13"
    refused(undo(held, position, "E 140–160"), "not_found", 404)
    ok(missed(held, 14, 16, "10"))
    assert ok(undo(held, position, "E 11–13"))["gaps"] == ["E 11–13"]
    ok(missed(held, 11, 13, "15", paid_by="card"))
    ok(finish(held, 16, 0))
    assert (held.step("close")["sales"], sealed_entries(held)) == ("75.00", [["E", 1, 16]])
    assert money_held(held) == (6000, 1500, 0)


def test_tickets_found_after_their_draw_was_entered_are_a_public_correction(game):
    restore()
    ok(missed(game, 10, 12, "10"))
    ok(game.post("catch-up/draws", {"week": 1, "number": "11", "card": "7H", **CARD}))
    position = ok(missed(game, 1, 9, "45"))
    refused(undo(game, position, "E 10–12"), "cannot_correct")
    ok(undo(game, position, "E 1–9"))
    ok(missed(game, 1, 9, "30"))
    assert (sealed_entries(game), game.get("weeks/1")["weekly_prize"]) == ([["E", 1, 12]], "8.00")


def test_an_impossible_amount_or_a_series_that_is_on_no_roll_is_refused(held):
    register(held)
    problem = refused(missed(held, 11, 20, "4000"), "invalid", 400)
    assert "10 tickets take from $33.33 to $50.00, not $4,000.00" in problem["detail"]
    assert "amount" in refused(missed(held, 11, 20, "4"), "invalid", 400)["errors"]
    assert "series" in refused(missed(held, 1, 10, "50", series="rde"), "invalid", 400)["errors"]
    assert (held.get()["sales"], held.lottery.next_ticket) == ("50.00", 11)


def test_paper_that_is_entered_again_is_the_weeks_count(game, clock):
    issue(game, register(game, on_sale=True), "4901", "5000")
    restore()
    ok(undo(game, ok(missed(game, 4001, 4020, "100", series="red")), "red 4001–4020"))
    ok(missed(game, 4001, 4010, "50", series="red"))
    ok(missed(game, 4901, 4903, "10", series="red"))
    clock.advance(hours=1)
    ok(game.post("catch-up/draws", {"week": 1, "number": "4902", "card": "7H", **CARD}))
    assert sealed_entries(game) == [["red", 4001, 4010], ["red", 4901, 4903]]
    assert game.get("weeks/1")["sales"] == "60.00"


def test_a_buyer_who_was_promised_a_refund_hears_that_the_tickets_stood(game, smtp):
    shop = Shop(game)
    game.sell(3)
    reference = shop.order()
    restore()
    shop.confirm(reference)
    ok(game.post("catch-up/draws", {"week": 1, "number": "2", "card": "7H", **CARD}))
    assert any("we owe you" in mail["Subject"] for mail in smtp.deliver())
    ok(missed(game, 4, 6, "10", order=reference))
    assert any("did buy tickets E 4–6" in text_of(mail) for mail in smtp.deliver())


def test_an_order_that_was_paid_since_keeps_the_numbers_that_its_buyer_has(game, settings):
    shop = Shop(game)
    reference = shop.order()
    restore()
    settings.MAIL_CONFIGURED = True
    assert "order" in refused(missed(game, 4, 5, "10", order=reference), "invalid", 400)["errors"]
    position = ok(missed(game, 7, 9, "10", order=reference, paid_by="transfer"))
    ok(undo(game, position, "E 7–9"))
    ok(missed(game, 4, 6, "10", order=reference, paid_by="transfer"))
    ok(finish(game, 6, 0))
    issue_queued_orders()
    assert (shop.get(reference)["status"], shop.held()) == ("paid", 0)
    assert not Mail.objects.filter(subject__contains="we owe you").exists()
    assert (game.step("close")["sales"], sealed_entries(game)) == ("10.00", [["E", 4, 6]])
    assert money_held(game) == (0, 1000, 0)


def test_the_code_on_a_receipt_from_after_the_backup_does_not_stop_its_claim(game):
    restore()
    ok(missed(game, 1, 3, "10"))
    ok(finish(game, 3, 0))
    game.step("close")
    game.draw()
    game.step("claim", name="Sample Winner", code="ABC123")
    assert not game.lottery.week(1).claims.get().code_checked


def test_a_prize_that_may_have_been_paid_is_asked_about_even_after_the_jackpot(game, manager):
    game.play_week("AS")
    restore()
    to_check = game.get("catch-up")["to_check"]
    assert [each["code"] for each in to_check] == [
        *("prize_owed", "prize_owed", "cash_ups", "deposits", "entries", "reports")
    ]
    assert "$10.00 is owed for week 1" in manager.pages.get("/staff/legion/catch-up/").text
    assert "/staff/legion/catch-up/" in manager.pages.get("/staff/legion/").text
    ok(finish(game, 10, 1))
    assert "Look for a signed receipt" in manager.pages.get(to_check[0]["path"]).text
    assert game.get()["status"] == "won"


def test_correcting_a_winning_card_that_was_entered_wrongly_keeps_the_hold(game):
    game.sell(10)
    restore()
    ok(game.post("catch-up/draws", {"week": 1, "number": "4", "card": "AS", **CARD}))
    game.step("corrections/card", 1, attempt=1, card="AH", witnesses=WITNESSES, reason="Misread.")
    refused(game.post("sales", {"bundle": 1}), "suspended")


def test_the_page_questions_a_draw_that_would_leave_tickets_out(game, manager):
    restore()
    ok(missed(game, 10, 12, "10"))
    typed = {"week": 1, "outcome": "card", "number": "11", "name": "Sample Winner", "envelope": 9}
    typed |= {"card": "7H", "witness": "Ann", "other_witness": "Bo"}
    sent = {"form": "draw"} | {f"draw-{name}": value for name, value in typed.items()}
    page = manager.pages.post("/staff/legion/catch-up/", sent).text
    assert "Tickets E 1–9 haven’t been entered. Week 1 will be sealed without them" in page
    assert game.get()["state"] == "on_sale"
    sent["sure"] = re.search(r'name="sure" value="(\w+)"', page)[1]
    assert manager.pages.post("/staff/legion/catch-up/", sent).status_code == 302


def test_a_won_nights_runners_up_are_entered_after_its_card(manager):
    game = start_game(manager, rules={"prize_table": [{"for": "runner_up", "amount": "10.00"}]})
    game.sell(10)
    restore()
    second = {"week": 1, "number": "4", "outcome": "runner_up", "name": "Sample Runner-up"}
    assert "plays for a card" in ok(game.post("catch-up/draws", second), 400)["detail"]
    ok(game.post("catch-up/draws", {"week": 1, "number": "8", "card": "AS", **CARD}))
    forms = manager.pages.get("/staff/legion/catch-up/").context["forms"]
    assert forms["draw"]["outcome"].value() == "runner_up"
    ok(game.post("catch-up/draws", second | {"number": "3", "outcome": "ineligible"}))
    ok(game.post("catch-up/draws", second))
    ok(finish(game, 10, 1))
    assert (game.get()["status"], game.get("books")["other_prizes"]) == ("won", "10.00")


def test_cash_that_is_caught_up_is_due_from_whoever_took_it(game, manager, seller, outsider):
    register(game)
    restore()
    assert manager.pages.get("/staff/legion/").text.count("restored from a backup") == 1
    refused(missed(game, 1, 3, "10", seller=outsider.user.pk), "invalid", 400)
    typed = {"week": 1, "first": 1, "last": 3, "amount": "10", "paid_by": "cash"}
    sent = {f"sales-{name}": v for name, v in (typed | {"seller": seller.user.pk}).items()}
    manager.pages.post("/staff/legion/catch-up/", sent | {"form": "sales"})
    ok(missed(game, 4001, 4001, "5", series="red"))
    due = {who: each.takings for who, each in cash_due(game.lottery).items()}
    assert due == {seller.user.pk: 1000, None: 500}


def test_a_hold_is_refused_a_time_in_the_future(game):
    with pytest.raises(CommandError, match="future"):
        call_command("hold_after_restore", "2999-01-01T00:00Z")
    assert game.get()["status"] == "running"


def test_a_cash_up_follows_tickets_that_are_undone_and_entered_again(game, host, seller):
    restore()
    position = ok(missed(game, 1, 3, "15", seller=seller.user.pk))
    count = ok(game.post("cash-ups", {"seller": seller.user.pk, "counted": "10"}), 201)
    ok(host.api.post(f"{game.url}cash-ups/{count['id']}/sign/"))
    ok(undo(game, position, "E 1–3"))
    ok(missed(game, 1, 3, "10", seller=seller.user.pk))
    assert money_held(game) == (1000, 0, 0)
    assert not any(due.takings for due in cash_due(game.lottery).values())
