from base64 import b64encode
from datetime import UTC, datetime

import pytest
from django.urls import reverse

from tests.support.bank import Treasurer
from tests.support.books import audit_lottery, spend
from tests.support.lotteries import Game, ok, refused, start_game

BALANCED = "Date,Description,Amount,Balance"


@pytest.fixture
def on(clock):
    def set_day(day):
        clock.set(datetime(2030, 5, day, 16, tzinfo=UTC))

    set_day(1)
    return set_day


def amounts(rows):
    return [row["amount"] for row in rows]


def by_code(rows):
    return {row["code"]: row["amount"] for row in rows}


def test_every_shape_of_match_is_suggested_and_the_month_ends_at_zero(on, game, treasurer):
    for day, tickets in ((1, 20), (8, 7), (9, 5), (15, 11)):
        on(day)
        game.sell(tickets, paid_by="card")
    game.sell(40)
    ok(game.post(f"sales/{game.sell(paid_by='card')['id']}/void", {"reason": "Twice"}))
    ok(game.post("deposits", {"amount": "200.00"}), 201)
    for number in ("101", "102"):
        spend(game, "30.00", paid_by="cheque", reference=number)
    wrong = spend(game, "9.00", paid_by="cheque")
    ok(game.post(f"entries/{wrong['id']}/reverse", {"reason": "Slip"}), 201)
    on(31)
    treasurer.upload(
        "2030-05-02,MERCHANT,97.35,97.35",
        "2030-05-10,MERCHANT,60.00,157.35",
        "2030-05-16,VISA,40.00,197.35",
        "2030-05-16,DEBIT,15.00,212.35",
        "2030-05-17,BRANCH DEPOSIT,200.00,412.35",
        "2030-05-28,CHQ#00102,-30.00,382.35",
        "2030-05-31,MONTHLY FEE,-4.00,378.35",
        "2030-05-31,INTEREST,0.12,378.47",
        heading=BALANCED,
    )
    suggested = treasurer.desk()["suggestions"]
    assert [(amounts(s["lines"]), amounts(s["items"]), s["rest"]) for s in suggested] == [
        (["97.35"], ["100.00"], "fee"),
        (["60.00"], ["35.00", "25.00"], ""),
        (["40.00", "15.00"], ["55.00"], ""),
        (["200.00"], ["200.00"], ""),
        (["-30.00"], ["-30.00"], ""),
        (["-4.00"], [], "fee"),
        (["0.12"], [], "interest"),
    ]
    assert not treasurer.reconciled()["is_reconciled"]
    net, *_ = treasurer.accept()
    refused(treasurer.try_match(**suggested[0]), "already_matched")
    now = ok(game.post("bank/reconciliation"), 201)
    assert (now["day"], now["difference"], now["is_reconciled"]) == ("2030-05-31", "0.00", True)
    assert [(item["reference"], item["amount"]) for item in now["items"]] == [("101", "-30.00")]
    assert game.get("reconciliation")["bank"] == by_code(now["figures"])["books"] == "348.47"
    # On any earlier day too, with what was then on its way.
    for day in range(1, 31, 3):
        assert treasurer.reconciled(f"day=2030-05-{day:02}")["is_reconciled"], day
    assert amounts(treasurer.reconciled("day=2030-05-15")["items"]) == [
        *("200.00", "-30.00", "-30.00", "55.00")
    ]
    mistyped = treasurer.reconciled("balance=387.47")
    assert (mistyped["difference"], by_code(mistyped["causes"])) == ("9.00", {"missing": "9.00"})

    ok(game.post("reports"), 201)
    report = {section["key"]: section["rows"] for section in game.get("reports/1")["sections"]}
    assert report["bank"][-1] == ["Difference", "0.00"]
    assert report["not_at_bank"] == [["2030-05-15", "Expense 101", "-30.00"]]
    assert report["expenses"][-1][-1] == "66.53"

    assert game.post(f"bank/matches/{net['id']}/undo").status_code == 204
    assert game.get("reconciliation")["bank"] == "351.12"
    assert treasurer.desk()["suggestions"] == suggested[:1]
    assert audit_lottery(game.lottery) == []


def test_a_match_must_add_up_and_what_is_reversed_after_it_shows(on, game, treasurer):
    cheque = spend(game, "30.00", paid_by="cheque")
    statement = treasurer.upload(",Cheque,-30,-30", ",Odd,-7,-37", heading=BALANCED)
    desk = treasurer.desk()
    items, odd = desk["suggestions"][0]["items"], desk["lines"]
    problem = refused(treasurer.try_match(odd, items), "does_not_add_up")
    assert "has -$7.00 and the books have -$30.00" in problem["detail"]
    refused(treasurer.try_match(odd, rest="interest"), "invalid", 400)
    refused(treasurer.try_match(odd, rest="fee", difference="-6.00"), "stale")
    (match,) = treasurer.accept()
    ok(treasurer.try_match(odd, rest="fee"), 201)
    ok(game.post(f"entries/{cheque['id']}/reverse", {"reason": "Slip"}), 201)
    now = treasurer.reconciled()
    assert (now["is_reconciled"], by_code(now["causes"])) == (False, {"reversed": "-30.00"})
    assert (now["difference"], amounts(now["items"])) == ("-30.00", ["30.00"])
    pages, here = game.manager.pages, "/staff/legion/books/bank/"
    assert f"bank/matches/{match['id']}/" in pages.get(f"{here}reconciliation/").text
    undoing = pages.get(f"{here}statements/{statement['id']}/undo/").text
    assert "entries reversed <strong>1<" in undoing

    game.post(f"bank/statements/{statement['id']}/undo", {"reason": "Another account's"})
    assert (game.get("reconciliation")["bank"], treasurer.desk()["items"]) == ("0.00", [])


def test_sums_that_agree_still_say_what_is_missing(on, game, treasurer, manager):
    game.sell(20, paid_by="card")
    on(2)
    game.sell(4, paid_by="card")
    on(20)
    treasurer.upload("2030-05-01,Odd,15", "2030-05-20,Odd,1")
    desk = treasurer.desk()
    short, other, batch = *desk["lines"], desk["items"][1]
    asked = {"lines": short["id"], "items": batch["id"], "rest": "aside"}
    asked = manager.pages.post(f"/staff/legion/books/bank/match/?line={short['id']}", asked)
    assert "The bank has $5.00 less than the books" in asked.text
    ok(treasurer.try_match([short], [batch], rest="aside"), 201)
    ok(treasurer.try_match([other], rest="interest"), 201)
    now = ok(game.post("bank/reconciliation", {"balance": "16.00"}), 201)
    overdue, spent = now["warnings"]
    assert now["is_reconciled"] and "$100.00 was received" in overdue and "$5.00 more" in spent
    # No file has a balance, and the start has been shown to be right.
    assert by_code(treasurer.reconciled("balance=61")["causes"]) == {"missing": "45.00"}


def test_a_starting_point_accounts_for_what_came_before(on, game, treasurer):
    game.sell(20, paid_by="card")
    spend(game, "30.00", paid_by="cheque")
    on(20)
    treasurer.upload(",Hall rent,-50,550", heading=BALANCED)
    ok(treasurer.try_match(treasurer.desk()["lines"], rest="aside"), 201)
    now = treasurer.reconciled()
    assert by_code(now["causes"]) == {"start": "600.00"}
    cheque = [item["id"] for item in now["items"] if item["kind"] == "expense"]
    ok(game.post("bank/start", {"outstanding": cheque, "aside": "500.00"}), 201)
    now = treasurer.reconciled()
    assert (now["is_reconciled"], amounts(now["items"])) == (True, ["-30.00"])
    refused(game.post("bank/start"), "already_matched")
    refused(treasurer.try_upload("Date,Amount\n2030-05-03,1"), "before_start")


def test_one_account_serves_several_lotteries_and_the_next_game(on, game, treasurer, manager):
    other = Treasurer(start_game(manager, "other"))
    game.sell(15, paid_by="card")
    other.game.sell(5, paid_by="card")
    treasurer.upload(",MERCHANT,98,98", heading=BALANCED)
    refused(other.try_upload("Date,Amount\n2030-05-01,1"), "no_bank_account")
    ok(other.game.post("bank/account", {"account": game.get("bank/account")["account"]["id"]}))
    other.accept()
    assert [each.get("reconciliation")["bank"] for each in (game, other.game)] == ["73.50", "24.50"]
    refused(other.game.post("bank/account", {"name": "Its own"}), "already_matched")
    spend(other.game, "3.00", paid_by="cheque", reference="Z77")
    ok(game.post("reports"), 201)
    report = {each["key"]: each["rows"] for each in game.get("reports/1")["sections"]}
    assert ["The account's other lotteries", "21.50"] in report["bank"]
    assert report["not_at_bank"] == [["2030-05-01", "The account's other lotteries", "-3.00"]]
    game.play_week("AS")
    ok(game.post("next-game", {"slug": "again"}), 201)
    now = Treasurer(Game(manager, "again")).reconciled()
    assert (now["is_reconciled"], amounts(now["items"])) == (True, ["-3.00"])


def test_an_account_that_is_chosen_in_a_later_game_serves_the_earlier_one(on, game, manager):
    game.play_week("AS")
    spend(game, "3.00", paid_by="cheque", reference="101")
    ok(game.post("next-game", {"slug": "again"}), 201)
    treasurer = Treasurer(Game(manager, "again"))
    treasurer.upload(",CHEQUE 101,-3,-3", heading=BALANCED)
    treasurer.accept()
    now, name = treasurer.reconciled(), game.lottery.name
    assert now["is_reconciled"]
    names = [row["words"] for row in now["figures"] if row["code"] == "lottery"]
    assert names == [f"{name} (legion)"]


@pytest.mark.parametrize(
    "lines",
    [
        pytest.param(["02,MERCHANT,105", "08,MERCHANT,195"], id="refunded in a later batch"),
        pytest.param(["02,MERCHANT,105", "08,MERCHANT,-5", "08,MERCHANT,200"], id="refunded alone"),
        pytest.param(["02,MERCHANT,100", "08,MERCHANT,200"], id="never charged"),
    ],
)
def test_a_card_sale_that_is_voided_days_later_is_not_taken_for_a_fee(on, game, treasurer, lines):
    game.sell(20, paid_by="card")
    wrong = game.sell(paid_by="card")
    on(7)
    ok(game.post(f"sales/{wrong['id']}/void", {"reason": "Sample"}))
    game.sell(40, paid_by="card")
    on(9)
    treasurer.upload(*(f"2030-05-{line}" for line in lines))
    assert not any(match["entries"] for match in treasurer.accept())
    desk = treasurer.desk()
    assert (desk["open_lines"], desk["items"]) == (0, [])


def test_a_corrected_card_sale_stays_in_its_own_days_batch(on, game, treasurer):
    sale = game.sell(3, paid_by="card")
    game.play_week("7H")
    on(9)
    game.step("corrections/sale", 1, sale=sale["id"], amount="10.00", reason="A bundle")
    treasurer.upload("2030-05-02,MERCHANT,10")
    assert len(treasurer.accept()) == 1
    assert treasurer.desk()["items"] == []
    (right,) = game.lottery.sales.filter(status="sold", paid_by="card")
    ok(game.post(f"sales/{right.pk}/paid-by", {"paid_by": "cash", "reason": "It was cash"}))
    assert by_code(treasurer.reconciled("balance=10")["causes"]) == {"reversed": "10.00"}


def test_imported_weeks_reach_the_bank_on_their_own_nights(on, game, treasurer):
    on(20)
    weeks = b"Week,Date,Sales,Card\n1,2030-04-26,100,9C\n2,2030-05-03,200,8C"
    ok(game.post("history", {"file": b64encode(weeks).decode()}))
    treasurer.upload("2030-05-06,DEPOSIT,160,240", heading=BALANCED)
    treasurer.accept()
    ok(game.post("bank/start"), 201)
    now = treasurer.reconciled()
    assert (now["is_reconciled"], now["items"]) == (True, [])
    game.step("corrections/day", 1, day="2030-04-25", reason="It was the Thursday")
    game.step("corrections/imported", 1, amount="90.00", reason="Mistyped")
    assert by_code(treasurer.reconciled()["causes"]) == {"reversed": "8.00"}


def test_a_first_week_that_was_played_after_setting_up_keeps_its_day(on, game, treasurer):
    on(20)
    weeks = b"Week,Date,Sales,Card\n1,2030-05-10,100,9C\n2,,200,8C"
    ok(game.post("history", {"file": b64encode(weeks).decode()}))
    treasurer.upload(",Odd,1")
    assert [item["day"] for item in treasurer.desk()["items"]] == ["2030-05-10", "2030-05-19"]


def test_a_report_drops_a_balance_that_was_kept_from_the_wrong_statement(on, game, treasurer):
    on(9)
    wrong = treasurer.upload(",Another account,7,900", heading=BALANCED)
    ok(game.post("bank/reconciliation"), 201)
    game.post(f"bank/statements/{wrong['id']}/undo", {"reason": "Wrong account"})
    treasurer.upload("2030-05-08,INTEREST,1,1", heading=BALANCED)
    treasurer.accept()
    report = {each["key"]: each["rows"] for each in game.get("reports/draft")["sections"]}
    assert report["bank"][0] == ["Balance on the statement", "1.00"]
    assert treasurer.reconciled("day=2030-05-09")["is_reconciled"]


def test_a_kept_balance_goes_with_its_statement_though_none_replaces_it(on, game, treasurer):
    on(9)
    treasurer.upload("2030-05-02,INTEREST,1,1", heading=BALANCED)
    treasurer.accept()
    ok(game.post("bank/reconciliation"), 201)
    wrong = treasurer.upload(",Another account,7,8", heading=BALANCED)
    ok(game.post("bank/reconciliation"), 201)
    game.post(f"bank/statements/{wrong['id']}/undo", {"reason": "Wrong account"})
    report = {each["key"]: each["rows"] for each in game.get("reports/draft")["sections"]}
    assert report["bank"][0] == ["Balance on the statement", "1.00"]
    kept = game.get("tables/bank-reconciliations")["rows"]
    assert [(row["balance"], row["undone"]) for row in kept] == [("8.00", True), ("1.00", False)]
    listed = game.manager.pages.get(reverse("bank-reconciliation", args=[game.slug])).text
    assert listed.count(">Undone<") == 1


def test_a_cheque_is_not_called_a_bank_fee_unasked_and_next_weeks_lines_can_join(
    on, treasurer, manager
):
    on(9)
    treasurer.upload("2030-05-01,CHEQUE 101,-300", ",Next week,2")
    line = treasurer.desk()["lines"][0]["id"]
    asked = manager.pages.post(
        f"/staff/legion/books/bank/match/?line={line}", {"lines": line, "rest": "fee"}
    ).text
    assert "would list $300.00 as a bank fee" in asked and "Next week" in asked


def test_another_organisation_reaches_none_of_it(on, game, treasurer, outsider):
    statement = treasurer.upload(",Fee,-1", ",Odd,2")
    (match,), lines = treasurer.accept(), treasurer.desk()["lines"]
    theirs = Treasurer(start_game(outsider, "rivals"))
    ours = {"account": game.get("bank/account")["account"]["id"]}
    refused(theirs.game.post("bank/account", ours), "invalid", 400)
    theirs.upload(",Own,1")
    refused(theirs.try_match(lines, rest="aside"), "already_matched")
    for path in (f"statements/{statement['id']}/undo", f"matches/{match['id']}/undo"):
        refused(theirs.game.post(f"bank/{path}", {"reason": "No"}), "not_found", 404)
    assert (
        outsider.pages.get(f"/staff/rivals/books/bank/match/?line={lines[0]['id']}").status_code
        == 404
    )


def test_the_pages_question_what_would_count_twice_and_keep_what_was_typed(
    on, game, shop, treasurer, manager
):
    spend(game, "30.00", paid_by="cheque")
    shop.confirm(reference := shop.order())
    treasurer.upload(",Cheque,-30", f",{reference},12", ",Hall rent,-50", ",Raffle,5")
    desk, pages, here = treasurer.desk(), manager.pages, "/staff/legion/books/bank/"
    cheque, transfer = desk["suggestions"][0]["lines"][0]["id"], desk["apart"][0]["line"]["id"]
    asked = pages.post(
        f"{here}match/?line={cheque}", {"lines": cheque, "rest": "fee", "note": "Z9"}
    )
    assert "The books already have $30.00" in asked.text and 'value="Z9"' in asked.text
    offered = f'name="items" value="{desk["suggestions"][0]["items"][0]["id"]}"'
    assert offered in asked.text and f'name="lines" value="{cheque}"' in asked.text
    asked = pages.post(f"{here}match/?line={transfer}", {"order": reference})
    assert "a payment of $10.00 that no statement shows" in asked.text
    pages.post(here, {"set_aside": "", "aside": [line["id"] for line in desk["lines"]]})
    assert treasurer.desk()["open_lines"] == 2
    for odd in ({}, {"suggestion": "lines=x"}, {"set_aside": "", "aside": "9" * 30}):
        assert pages.post(here, odd).status_code == 400
    assert "Type the one for that day" in pages.get(f"{here}reconciliation/").text
    pages.post(f"{here}reconciliation/?balance=-63")
    assert treasurer.reconciled()["balance"] == "-63.00"
    assert pages.post(f"{here}start/", {"aside": ""}).status_code == 302
    assert "Before the first statement" in pages.get(f"{here}start/", follow=True).text
