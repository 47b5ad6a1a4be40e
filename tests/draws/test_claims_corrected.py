"""Who won, and whether they were there, can be put right, and the prizes follow."""

import pytest

from draws.night.models import Claim
from tests.access.crawl import Page
from tests.draws.night.test_console import NIGHT, press
from tests.support.books import audit_lottery
from tests.support.doubts import sure
from tests.support.lotteries import WITNESSES, ok, refused, start_game

CLAIM = "/staff/legion/corrections/1/claims/1/"
TWO = {"witnesses_0": "Sample Three", "witnesses_1": "Sample Four"}


def correct(game, what, **body):
    return game.try_step(f"corrections/{what}", 1, attempt=1, **{"reason": "Mistyped"} | body)


def parts(game):
    return [
        (each["name"], each["amount"], each["owed"]) for each in game.get("prizes")[0]["payees"]
    ]


def corrections(game):
    return [event for event in game.proof()["events"] if event["type"] == "corrected"]


@pytest.fixture
def claimed(game):
    """Ann holds E 1 to 5 and has claimed, and Bob holds E 6 to 10."""
    game.sell(5, name="Sample Ann", contact="ann@x.example")
    game.sell(5, name="Sample Bob")
    game.step("close")
    game.draw()
    game.step("claim", name="Sample Ann", age_proof="passport", may_publish=True)
    yield game
    assert audit_lottery(game.lottery) == []


def turn(game, card):
    game.step("pick", envelope=1)
    game.step("reveal", card=card, witnesses=WITNESSES)


def test_a_corrected_ticket_moves_the_prize_to_its_holder_and_back(claimed, manager, client):
    turn(claimed, "7H")
    prize = claimed.get("prizes")[0]["id"]
    ok(claimed.post(f"prizes/{prize}/pay", {"paid_by": "cash"}))
    page, typed = "/staff/legion/corrections/1/tickets/1/", {"ticket": "6", "reason": "Misread"}
    asked = manager.pages.post(page, typed).text
    assert "$10.00 that has been paid becomes an overpayment" in asked
    assert corrections(claimed) == []

    manager.pages.post(page, typed | sure(asked))
    assert parts(claimed) == [("Sample Ann", "0.00", "0.00"), ("Sample Bob", "10.00", "10.00")]
    assert Claim.objects.values_list("contact", "age_proof").get() == ("", "")
    receipt = manager.pages.get(f"/staff/legion/prizes/{prize}/receipt/").text
    assert "Sample Bob" in receipt and "Sample Ann" not in receipt
    results = client.get("/l/legion/results/").text
    assert "Sample Ann" not in results and "Sample Bob" not in results

    ok(correct(claimed, "ticket", number="2"))
    assert parts(claimed) == [("Sample Ann", "10.00", "0.00")]
    ok(correct(claimed, "ticket", number="7", same_holder=True))
    assert parts(claimed) == [("Sample Ann", "10.00", "0.00")]


def test_before_the_pick_the_true_holder_is_called(claimed):
    assert ok(correct(claimed, "ticket", number="2"))["state"] == "claimed"
    assert ok(correct(claimed, "ticket", number="6"))["state"] == "drawn"
    claimed.step("claim", name="Sample Bob")


def test_a_stub_may_be_typed_with_its_series(claimed):
    for typed in ("red 2", "E 2-3"):
        refused(correct(claimed, "ticket", number=typed), "invalid", 400)
    refused(correct(claimed, "ticket", series="red", number="E 2"), "invalid", 400)
    for typed, number in (("E 2", "2"), ("no. 3 e", "3")):
        assert ok(correct(claimed, "ticket", number=typed))["attempts"][0]["number"] == number


def test_a_winner_is_named_before_being_paid(game, manager, host):
    game.sell(10)
    night = {"reason": "No laptop", "witnesses": WITNESSES}
    game.step("paper-night", turns=[{"number": "1", "envelope": 1, "card": "7H"}], **night)
    page, cash = f"/staff/legion/prizes/{game.get('prizes')[0]['id']}/", {"paid_by": "cash"}
    assert "Name the winner before you pay" in host.pages.post(page, cash).text

    manager.membership.organisation.ineligible.create(name="Sample Ann")
    named = {"name": "Sample Ann", "age_proof": "passport"}
    assert "may not play" in host.pages.post(CLAIM, named).text
    assert host.pages.post(CLAIM, named | {"namesake": "on"}).url == page
    assert "Passport" in host.pages.post(page, cash, follow=True).text
    assert parts(game) == [("Sample Ann", "10.00", "0.00")]

    rename = f"{game.url}weeks/1/corrections/claim/", {"attempt": 1, "name": "Sample Anne"}
    assert (host.api.post(*rename).status_code, manager.api.post(*rename).status_code) == (403, 200)
    assert "Sample Ann" not in str(list(game.lottery.activity.values_list("facts")))


@pytest.fixture
def absent(manager):
    """A jackpot of $15, of which an absent winner gets half."""
    game = start_game(manager, rules={"absent_percent": "50"})
    game.sell(10)
    game.step("close")
    game.draw()
    game.step("claim", name="Sample Winner", absent=True)
    yield game
    assert audit_lottery(game.lottery) == []


def test_absence_shows_before_the_card_is_announced_and_can_still_be_undone(absent, host):
    halved = "the jackpot pays $7.50, not $15.00"
    assert halved in host.pages.get(NIGHT).text
    absent.step("pick", envelope=1)
    assert halved in press(host, "reveal", card="AS", **TWO).text
    host.pages.post(CLAIM, {"name": "Sample Winner"})
    assert "wins the jackpot of $15.00" in press(host, "reveal", card="AS", **TWO).text
    press(host, "reveal", card="AS", confirmed="", **TWO)
    assert (absent.get()["jackpot"], corrections(absent)[0]["absent"]) == ("15.00", False)


def test_a_manager_restores_a_halved_jackpot_in_public(absent, host):
    turn(absent, "AS")
    there = {"attempt": 1, "absent": False, "reason": "Ticked by mistake"}
    assert host.api.post(f"{absent.url}weeks/1/corrections/claim/", there).status_code == 403
    refused(correct(absent, "claim", absent=False, reason=""), "invalid", 400)
    assert ok(correct(absent, "claim", absent=False))["jackpot"] == "15.00"
    assert (absent.get("prizes")[1]["owed"], absent.get("books")["reserve"]) == ("15.00", "0.00")
    assert "was there, and the prize is paid in full" in absent.get("notices")[0]["summary"]


def test_absence_stays_out_of_the_proof_until_it_changes_a_prize(absent):
    turn(absent, "AC")
    ok(correct(absent, "claim", absent=False))
    assert corrections(absent) == []
    assert ok(correct(absent, "card", card="AS", witnesses=WITNESSES))["jackpot"] == "15.00"


def test_correcting_a_card_to_the_ace_is_questioned_and_keeps_the_nights_witnesses(game, manager):
    game.play_week("AC")
    game.sell(3)
    page, typed = "/staff/legion/corrections/1/cards/1/", {"card": "AS", "reason": "Misread"} | TWO
    asked = manager.pages.post(page, typed).text
    assert "ends the lottery, and this ticket wins the jackpot of $15.00" in asked
    assert "Week 2 is called off, and its sales of $15.00" in asked
    assert game.get()["status"] == "running"

    manager.pages.post(page, typed | sure(asked))
    assert (game.get()["status"], Claim.objects.get().witnesses) == ("won", WITNESSES)
    assert [(r["kind"], r["witnesses"]) for r in game.get("deck")] == [
        ("corrected", [*TWO.values()])
    ]
    assert "takes the jackpot of $15.00" in manager.pages.post(page, typed | {"card": "AC"}).text
    assert audit_lottery(game.lottery) == []


def test_a_page_drawn_for_the_mistaken_ticket_neither_names_nor_pays_its_holder(game, host):
    game.sell(1, name="Sample Winner")
    game.sell(1, name="Sample Other")
    game.play_week("7H")
    pay = f"/staff/legion/prizes/{game.get('prizes')[0]['id']}/"
    shown = {
        path: next(f for f in Page(path, host.pages.get(path).text).forms if "seen" in f.values)
        for path in (CLAIM, pay)
    }
    ok(correct(game, "ticket", number="2", same_holder=False))
    for path, form in shown.items():
        assert "Sample Other." in host.pages.post(path, form.values).text
    assert Claim.objects.get().name == "Sample Other"
    assert game.get("prizes")[0]["owed"] == "12.00"


def test_a_forfeit_isnt_passed_to_another_ticket_unasked(manager, clock):
    game = start_game(manager, preset="atlantic")
    game.sell(3)
    game.step("close")
    game.draw()
    clock.advance(minutes=16)
    game.step("forfeit")
    page, new = "/staff/legion/corrections/1/tickets/1/", {"ticket": "2", "reason": "Mistyped"}
    assert "The forfeit passes to the right ticket" in manager.pages.post(page, new).text
    assert game.get("weeks/1")["attempts"][0]["number"] == "1"


def test_a_new_holder_isnt_marked_absent_unasked(absent, manager):
    turn(absent, "AS")
    page, new = "/staff/legion/corrections/1/tickets/1/", {"ticket": "2", "reason": "Mistyped"}
    asked = manager.pages.post(page, new | {"same_holder": "no"}).text
    assert "will be recorded as not here" in asked
    assert manager.pages.post(page, new | {"same_holder": "yes"}).status_code == 302
