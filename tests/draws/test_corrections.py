import re
from datetime import UTC, datetime

import pytest

from lottery.ledger.models import Account
from lottery.ledger.postings import balances
from tests.support.books import audit_lottery
from tests.support.doubts import sure
from tests.support.lotteries import SOFTWARE, WITNESSES, ok, refused, start_game
from tests.support.paper import enter, register


def correct(game, what, week=1, **body):
    extra = {"witnesses": WITNESSES} if what == "card" else {}
    return game.try_step(f"corrections/{what}", week, reason="Mistyped", **extra, **body)


def test_a_mistyped_ticket_is_put_right_in_public(game):
    game.play_week("7H")
    refused(correct(game, "ticket", attempt=1, number="11"), "ticket_not_in_draw")
    refused(correct(game, "ticket", attempt=1, number="1"), "cannot_correct")
    assert ok(correct(game, "ticket", attempt=1, number="9"))["attempts"][0]["number"] == "9"
    assert "was E 9, not E 1" in game.get("notices")[0]["summary"]
    assert "Mistyped" not in str(game.proof())


def test_a_ticket_of_the_wrong_colour_is_named_with_it(game, manager):
    for colour in ("red", "blue"):
        register(game, colour)
        ok(enter(game, "4001", "4002", "10", series=colour), 201)
    game.step("close")
    game.turn("7H")
    ok(correct(game, "ticket", attempt=1, series="red", number="4001"))
    assert "was red 004001, not blue 004001" in game.get("notices")[0]["summary"]
    assert "ticket red 004001" in manager.pages.get("/staff/legion/corrections/1/claims/1/").text


def test_a_mistyped_card_goes_back_into_the_deck(game):
    game.play_week("7H")
    game.play_week("8H")
    refused(correct(game, "card", attempt=1, card="8H"), "card_gone")
    refused(correct(game, "card", attempt=1, card="AS"), "cannot_correct")
    ok(correct(game, "card", attempt=1, card="7D", envelope=40))
    assert (game.get()["cards_gone"], game.get()["envelopes_opened"]) == (["7D", "8H"], [40, 2])
    assert game.play_week("7H")["attempts"][0]["envelope"] == 1
    assert audit_lottery(game.lottery) == []


def test_a_wrong_sum_is_reversed_and_an_overpaid_prize_is_the_organisers_cost(game):
    sale = game.sell(100)
    game.step("close")
    game.turn("7H")
    (prize,) = game.get("prizes")
    ok(game.post(f"prizes/{prize['id']}/pay", {"paid_by": "cash"}))
    game.play_week("8H")

    week = ok(correct(game, "sale", sale=sale["id"], amount="50.00"))

    assert (week["sales"], week["weekly_prize"], game.get()["jackpot"]) == (
        "50.00",
        "10.00",
        "30.00",
    )
    assert game.get("prizes")[-1]["overpaid"] == "90.00"
    assert balances(game.lottery, Account.ORGANISER_COST) == {Account.ORGANISER_COST: 9000}
    assert game.lottery.postings.filter(kind="split", week=1, is_reversal=True).count() == 1
    assert [week["week"] for week in game.proof()["events"][-1]["restated"]] == [1, 2]
    assert audit_lottery(game.lottery) == []


def test_an_ace_that_was_not_one_reopens_the_lottery(game):
    game.play_week("AS")
    ok(correct(game, "card", attempt=1, card="AC"))
    now = game.get()
    assert (now["status"], now["week"], now["state"]) == ("running", 2, "on_sale")
    assert [prize["kind"] for prize in game.get("prizes")] == ["weekly"]
    assert audit_lottery(game.lottery) == []


def test_an_ace_that_was_missed_ends_it_and_refunds_the_next_week(game):
    game.play_week("AC")
    game.sell(3)
    ok(correct(game, "card", attempt=1, card="AS"))
    now = game.get()
    assert (now["status"], now["week"], now["jackpot"]) == ("won", 1, "15.00")
    assert game.get("books")["sales"] == "50.00"
    assert balances(game.lottery, Account.REFUNDS_DUE) == {Account.REFUNDS_DUE: -1500}
    assert audit_lottery(game.lottery) == []


def test_a_must_go_night_goes_on_if_its_ace_was_a_mistake(manager):
    game = start_game(manager, rules={"must_go_week": 1})
    game.play_week("AS")
    assert ok(correct(game, "card", attempt=1, card="AC"))["state"] == "sealed"
    assert game.get("prizes") == []
    assert game.turn("AS")["won"] is True
    assert audit_lottery(game.lottery) == []


def test_a_range_left_out_of_the_seal_is_added_and_can_then_be_drawn(game):
    ok(game.post("rolls", {"series": "Red", "first": "004001", "last": "005000"}), 201)
    game.sell(2)
    game.step("close")
    refused(game.try_step("draw", series="red", number="004010"), "ticket_not_in_draw")
    week = ok(correct(game, "sale", series="RED", first="004001", last="004020", amount="100.00"))
    assert (week["tickets"], week["sales"]) == (22, "110.00")
    assert game.step("draw", number="4010")["attempts"][0]["number"] == "004010"
    assert audit_lottery(game.lottery) == []


@pytest.mark.parametrize("what", ["ticket", "card", "entries"])
def test_a_software_draw_is_never_corrected(manager, what):
    game = start_game(manager, rules=SOFTWARE)
    spare = game.sell()
    game.play_week()
    bodies = {
        "ticket": ("ticket", {"attempt": 1, "number": "5"}),
        "card": ("card", {"attempt": 1, "card": "2C"}),
        "entries": ("sale", {"sale": spare["id"], "remove": True}),
    }
    before = game.proof()
    refused(correct(game, bodies[what][0], **bodies[what][1]), "cannot_correct")
    assert game.proof() == before


def test_the_correction_pages_call_the_same_services(game, manager):
    sale = game.sell(10)
    game.step("close")
    game.turn("7H")
    page, reason = "/staff/legion/corrections/1/", {"reason": "Mistyped"}
    manager.pages.post(f"{page}tickets/1/", reason | {"ticket": "6"})
    manager.pages.post(
        f"{page}cards/1/", reason | {"card": "7D", "witnesses_0": "A", "witnesses_1": "B"}
    )
    path, typed = f"{page}sales/{sale['id']}/", reason | {"amount": "$1,000.00"}
    manager.pages.post(path, typed | sure(manager.pages.post(path, typed).text))
    week = game.get("weeks/1")
    assert (week["attempts"][0]["number"], week["attempts"][0]["card"]) == ("6", "7D")
    assert week["sales"] == "1000.00"


@pytest.mark.parametrize(("chosen", "played"), [(20, 20), (None, 1)])
def test_a_corrected_ticket_plays_its_own_stubs_envelope(game, chosen, played):
    game.sell(envelope=10)
    game.sell(envelope=chosen)
    game.step("close")
    game.step("draw", number="1")
    game.step("claim", name="Sample Winner")
    ok(correct(game, "ticket", attempt=1, number="2"))
    assert game.step("pick")["attempts"][0]["envelope"] == played


def test_correcting_a_ticket_keeps_its_claim_postponed(manager, clock):
    clock.set(datetime(2031, 1, 1, tzinfo=UTC))
    game = start_game(manager, preset="atlantic")
    game.sell(2)
    game.step("close")
    game.draw()
    game.step("postpone", until="2031-01-02T01:00:00Z", reason="Snow")
    assert ok(correct(game, "ticket", attempt=1, number="2"))["claim_by"] == "2031-01-02T01:15:00Z"


def test_money_that_the_corrected_tickets_cannot_have_taken_is_questioned(game, manager):
    register(game)
    ok(enter(game, "4001", "4120", "450.00"), 201)
    game.step("close")
    sale, run = game.lottery.sales.get().pk, {"series": "red", "reason": "Left out"}
    for path, typed, doubt in (
        (f"{sale}/", ("4001", "4130", "4900"), "130 tickets take from $433.33 to $650.00"),
        (f"{sale}/", ("4001", "4310", "490"), "310 tickets take from $1,033.33"),
        ("", ("4121", "4123", "100"), "to $15.00, not $100.00"),
    ):
        fields = run | dict(zip(("first", "last", "amount"), typed, strict=True))
        assert doubt in manager.pages.post(f"/staff/legion/corrections/1/sales/{path}", fields).text
    usual = run | {"first": "4001", "last": "4130", "amount": "490"}
    manager.pages.post(f"/staff/legion/corrections/1/sales/{sale}/", usual)
    assert game.lottery.week(1).sales == 49000


def test_ending_the_lottery_says_truly_what_becomes_of_the_live_week(manager):
    game = start_game(manager, rules={"cards_each_week": 2})
    ace = {"card": "AS", "witnesses_0": "Sample A", "witnesses_1": "Sample B", "reason": "Misread"}
    game.play_week("7H")
    asked = manager.pages.post("/staff/legion/corrections/1/cards/1/", ace).text
    assert "This ends the lottery" in asked
    assert "called off" not in asked

    game.turn("8H")
    register(game, on_sale=True)
    cancel = {"jackpot_to": "reserve", "reason": "Closing down"}
    for path, typed in (("corrections/1/cards/2", ace), ("cancel", cancel)):
        asked = manager.pages.post(f"/staff/legion/{path}/", typed).text
        assert "paper tickets haven&#x27;t all been counted in" in asked
    assert game.get()["status"] == "running"


@pytest.mark.parametrize(
    ("what", "first", "second", "now"),
    [
        ("card", {"card": "8H"}, {"card": "7H", "envelope": 9}, "The 8 of hearts, in envelope 1"),
        ("ticket", {"number": "2"}, {"ticket": "3", "same_holder": "yes"}, "E 2"),
    ],
)
def test_a_page_left_open_doesnt_undo_another_correction(game, manager, what, first, second, now):
    game.play_week("7H")
    page = f"/staff/legion/corrections/1/{what}s/1/"
    seen = re.search(r'name="seen" value="([^"]*)"', manager.pages.get(page).text)[1]
    ok(correct(game, what, attempt=1, **first))
    sent = {"seen": seen, "reason": "Slip", "witnesses_0": "Sample A", "witnesses_1": "Sample B"}
    assert f"It now says: {now}." in manager.pages.post(page, sent | second).text
    assert len(game.get("notices")) == 1


def test_a_prize_paid_on_a_night_that_reopens_is_overpaid_only_for_now(manager):
    game = start_game(manager, rules={"must_go_week": 1})
    game.play_week("7H")
    game.turn("AS")
    weekly = game.get("prizes")[0]["id"]
    ok(game.post(f"prizes/{weekly}/pay", {"paid_by": "cash"}))
    for_now = "counts as overpaid until its night is finished"
    clubs = {"card": "AC", "reason": "Slip", "witnesses_0": "Sample A", "witnesses_1": "Sample B"}
    assert for_now in manager.pages.post("/staff/legion/corrections/1/cards/2/", clubs).text
    ok(correct(game, "card", attempt=2, card="AC"))
    for page in ("", f"prizes/{weekly}/"):
        assert for_now in manager.pages.get(f"/staff/legion/{page}").text
    game.turn("AS")
    prize = game.get("prizes")[0]
    assert (prize["amount"], prize["owed"], prize["overpaid"]) == ("10.00", "0.00", "0.00")


def test_a_notice_calls_a_joker_by_its_colour(manager):
    game = start_game(manager, rules={"deck": 54})
    game.play_week("X2")
    ok(correct(game, "card", attempt=1, card="7H"))
    assert "not the black joker" in manager.pages.get("/l/legion/results/").text
