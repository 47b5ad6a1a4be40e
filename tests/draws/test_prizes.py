import re

import pytest

from lottery.ledger.models import Account
from lottery.ledger.postings import balances
from tests.access.crawl import Page
from tests.support.books import audit_lottery
from tests.support.doubts import sure
from tests.support.lotteries import ok, refused, start_game


@pytest.fixture
def won(manager):
    """Margaree's jackpot."""
    game = start_game(manager, rules={"guarantee": "1222639.00"})
    game.play_week("AS")
    (prize,) = [prize for prize in game.get("prizes") if prize["kind"] == "jackpot"]
    yield lambda action, **body: game.post(f"prizes/{prize['id']}/{action}", body), game, prize
    assert audit_lottery(game.lottery) == []


def test_a_disputed_prize_is_held_and_then_split_exactly(won):
    act, _game, _prize = won
    ok(act("mark", status="disputed", note="Two names on the stub"))
    refused(act("pay", paid_by="cash"), "prize_held")
    split = ok(act("split", payees=[{"name": "Sample A"}, {"name": "Sample B"}]))
    assert [payee["amount"] for payee in split["payees"]] == ["611319.50", "611319.50"]

    ok(act("mark", status="owed", note="Agreed"))
    refused(act("pay", paid_by="cheque"), "invalid", 400)
    half = ok(act("pay", paid_by="cheque", reference="0042", payee=split["payees"][0]["id"]))
    assert (half["status"], half["owed"]) == ("owed", "611319.50")
    refused(act("split", payees=[{"name": "Sample A"}]), "already_paid")
    assert ok(act("pay", paid_by="transfer", reference="T1"))["status"] == "paid"
    refused(act("pay", paid_by="cash"), "already_paid")


def test_a_split_three_ways_loses_no_cent(won):
    act, _game, _prize = won
    split = ok(act("split", payees=[{"name": f"Sample {n}"} for n in range(3)]))
    assert [payee["amount"] for payee in split["payees"]] == ["407546.34", "407546.33", "407546.33"]


def test_an_unclaimed_prize_is_held_for_six_months_and_then_goes_to_the_beneficiary(won, clock):
    act, game, _prize = won
    assert ok(act("mark", status="unclaimed", note="No answer"))["owed"] == "1222639.00"
    refused(act("mark", status="forfeited", note="No answer"), "prize_held")
    clock.advance(days=186)
    assert ok(act("mark", status="forfeited", note="No answer"))["owed"] == "0.00"
    assert balances(game.lottery, Account.FORFEITS_DUE) == {Account.FORFEITS_DUE: -122263900}
    assert ok(act("mark", status="owed", note="They rang"))["owed"] == "1222639.00"
    assert balances(game.lottery, Account.FORFEITS_DUE) == {Account.FORFEITS_DUE: 0}


def test_the_pages_split_and_pay_and_give_a_receipt(won, manager):
    _act, game, prize = won
    page = f"/staff/legion/prizes/{prize['id']}/"
    manager.pages.post(f"{page}split/", {"payees": "Sample A, 3\r\nSample, Jr\r\n"})
    payees = game.get("prizes")[1]["payees"]
    assert [(p["name"], p["amount"]) for p in payees] == [
        ("Sample A", "916979.25"),
        ("Sample, Jr", "305659.75"),
    ]
    manager.pages.post(page, {"payee": payees[1]["id"], "paid_by": "cheque", "reference": "0042"})
    receipt = manager.pages.get(f"{page}receipt/").text
    assert "Cheque 0042" in receipt
    assert "$1,222,649.00" in receipt


def test_the_list_of_prizes_takes_the_same_queries_however_long(
    game, manager, django_assert_num_queries
):
    pages = manager.pages
    for prizes, card in enumerate(("2H", "3H", "4H", "5H", "6H"), start=1):
        game.play_week(card)
        # Nine for the page, and two for the menu: are rolls or orders in use?
        with django_assert_num_queries(9 + 2):
            assert pages.get("/staff/legion/prizes/").text.count("Sample Winner") == prizes


@pytest.fixture
def weekly(game):
    """A prize of $10, from $50 in cash."""
    game.play_week("7H")
    (prize,) = game.get("prizes")
    yield lambda action, **body: game.post(f"prizes/{prize['id']}/{action}", body)
    assert audit_lottery(game.lottery) == []


def cash_and_cost(game):
    return tuple(balances(game.lottery, Account.CASH, Account.ORGANISER_COST).values())


def test_a_mistyped_payment_is_reversed_once_and_the_prize_can_then_be_split(weekly, game):
    (payout,) = ok(weekly("pay", paid_by="cash", amount="900.00"))["payees"][0]["payouts"]
    prize = ok(weekly("reverse", payout=payout["id"], reason="Mistyped"))
    assert (prize["status"], prize["owed"], prize["overpaid"]) == ("owed", "10.00", "0.00")
    assert cash_and_cost(game) == (5000, 0)
    refused(weekly("reverse", payout=payout["id"], reason="Again"), "already_reversed")
    split = ok(weekly("split", payees=[{"name": "Sample A"}, {"name": "Sample B"}]))
    assert [payee["amount"] for payee in split["payees"]] == ["0.00", "5.00", "5.00"]
    assert ok(weekly("pay", paid_by="cash"))["status"] == "paid"
    assert cash_and_cost(game) == (4000, 0)


def test_an_overpayment_comes_back_or_is_written_off(weekly, game):
    refused(weekly("recover", paid_by="cash"), "not_overpaid")
    (payout,) = ok(weekly("pay", paid_by="cash", amount="40.00"))["payees"][0]["payouts"]
    refused(weekly("recover", paid_by="cash", amount="30.01"), "invalid", 400)
    assert ok(weekly("recover", paid_by="cash", amount="20.00"))["overpaid"] == "10.00"
    refused(weekly("reverse", payout=payout["id"], reason="Mistyped"), "money_came_back")
    assert ok(weekly("write-off", reason="Moved away"))["written_off"] == "10.00"
    refused(weekly("write-off", reason="Again"), "not_overpaid")
    assert cash_and_cost(game) == (3000, 1000)
    prize = ok(weekly("recover", paid_by="cash"))
    assert (prize["status"], prize["overpaid"], prize["written_off"]) == ("paid", "0.00", "0.00")
    assert cash_and_cost(game) == (4000, 0)


def test_the_page_questions_an_overpayment_and_the_receipt_says_what_was_paid(
    weekly, game, manager
):
    pages, page = manager.pages, f"/staff/legion/prizes/{game.get('prizes')[0]['id']}/"
    assert "I have received" not in pages.get(f"{page}receipt/").text
    typed = {"paid_by": "cash", "amount": "900"}
    asked = pages.post(page, typed).text
    assert "$900.00 is $890.00 more than the $10.00" in asked and "only $50.00 of cash" in asked
    assert cash_and_cost(game) == (5000, 0)

    shown = pages.post(page, typed | sure(asked), follow=True).text
    assert "overpaid by $890.00" in pages.get("/staff/legion/").text
    pages.post(f"{page}write-off/", {"reason": "Gone"})
    assert "overpaid by" not in pages.get("/staff/legion/").text
    pages.post(re.search(r'href="([^"]*/reverse/)"', shown)[1], {"reason": "Mistyped"})
    pages.post(page, typed | {"amount": "4"})
    receipt = pages.get(f"{page}receipt/").text
    assert "I have received $4.00." in receipt and "$6.00 is still owed" in receipt
    assert "900" not in receipt.partition("<table>")[2]

    ok(weekly("pay", paid_by="cash", amount="7.00"))
    pages.post(f"{page}recover/", {"paid_by": "cash"})
    assert cash_and_cost(game) == (4000, 0)


def test_a_split_is_read_in_percentages_or_money_and_never_guessed(weekly, game, manager):
    page = f"/staff/legion/prizes/{game.get('prizes')[0]['id']}/split/"
    for typed in ("Eve, 75%\nGus, 25%", "Eve $7.50\nGus: 2,50 $", "Eve - 75 %\nGus,25"):
        ok(weekly("split", payees=[{"name": "Sample"}]))
        manager.pages.post(page, {"payees": typed})
        payees = [(payee["name"], payee["amount"]) for payee in game.get("prizes")[0]["payees"]]
        assert payees == [("Eve", "7.50"), ("Gus", "2.50")], typed
    for typed, said in {
        "Eve, 75%\nGus, 15%": "come to 90%",
        "Eve, $75\nGus, $25": "come to $100.00",
        "Eve, 75%\nGus": "Give everyone a percentage",
        "Eve, 75%\nGus, $2.50": "Give everyone a percentage",
        "Eve, 0\nGus, 0": "gets nothing",
        "Eve 75\nGus 25": "“Eve 75” is read as a name, and gets $5.00",
    }.items():
        assert said in manager.pages.post(page, {"payees": typed}).text, typed


def test_a_payment_is_not_recorded_at_a_figure_that_its_page_never_showed(game, host):
    game.play_week("7H")
    prize = game.get("prizes")[0]["id"]
    path, paid = f"/staff/legion/prizes/{prize}/", {"paid_by": "cash"}
    (form,) = (f for f in Page(path, host.pages.get(path).text).forms if "paid_by" in f.values)
    ok(game.post(f"prizes/{prize}/pay", paid | {"amount": "4.00"}))
    refusal = host.pages.post(path, form.values | paid).text
    assert "It is now $6.00, owed to Sample Winner" in refusal
    assert game.get("prizes")[0]["owed"] == "6.00"
    (form,) = (f for f in Page(path, refusal).forms if "paid_by" in f.values)
    host.pages.post(path, form.values | paid)
    assert game.get("prizes")[0]["owed"] == "0.00"
