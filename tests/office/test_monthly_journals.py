import csv
from collections import Counter
from datetime import UTC, datetime
from decimal import Decimal

from lottery.ledger.models import Account
from lottery.ledger.postings import balances
from office.accounts.headings import HEADINGS
from tests.support.books import audit_lottery, content, rows_of, spend, tamper
from tests.support.lotteries import ok, refused, start_game

MONTHS = "/staff/legion/books/money/months/"


def nets(month):
    return {
        line["heading"]: Decimal(line["debit"]) - Decimal(line["credit"]) for line in month["lines"]
    }


def test_months_balance_agree_with_the_ledger_and_never_change(manager, auditor, clock):
    def file(number, program):
        text = content(auditor.api.get(f"{game.url}months/{number}/{program}.csv")).decode()
        return list(csv.reader(text.splitlines()))

    clock.set(datetime(2031, 1, 20, 12, tzinfo=UTC))
    game = start_game(manager)
    mistyped = game.sell(2)
    game.play_week("7H")
    # It is still January in Toronto.
    clock.set(datetime(2031, 2, 1, 4, 30, tzinfo=UTC))
    game.sell(1)
    refused(game.post("months", {"month": "2031-01"}), "month_not_over")
    clock.advance(days=2)
    game.sell(4)
    printing = spend(game, "7.00", day="2031-01-28")
    ok(game.post("deposits", {"amount": "30.00", "day": "2031-01-31"}), 201)
    assert "Close January 2031" in manager.pages.get(f"{MONTHS}open/").text
    assert manager.pages.post(f"{MONTHS}open/", {"month": "2031-01"}).url == f"{MONTHS}1/"
    refused(game.post("months", {"month": "2031-01"}), "month_closed")
    (january,) = game.get("months")
    due = {"sales": -65, "shared_out": 60, "cash": 28, "bank": 30, "expenses": 7}
    assert due.items() <= nets(january).items()

    problem = refused(manager.api.get(f"{game.url}months/1/xero.csv"), "codes_missing")
    assert "Ticket sales" in problem["detail"]
    codes = {heading: str(200 + n) for n, heading in enumerate(HEADINGS)}
    form = codes | {"tax_rate": "No VAT"}
    assert "formula" in manager.pages.post(f"{MONTHS}codes/xero/", form | {"cash": "=1"}).text
    assert manager.pages.post(f"{MONTHS}codes/xero/", form).status_code == 302
    refused(game.post("account-codes/xero", {"codes": {"nope": "1"}}), "invalid", 400)
    ok(game.post("account-codes/quickbooks", {"codes": codes | {"sales": 'Gaming:Ace, "é"'}}))
    xero, quickbooks = file(1, "xero"), file(1, "quickbooks")
    assert xero[0][:6] == [
        "*Narration",
        "*Date",
        "Description",
        "*AccountCode",
        "*TaxRate",
        "*Amount",
    ]
    assert xero[1][1:6] == ["31 Jan 2031", "Ticket sales", "200", "No VAT", "-65.00"]
    assert sum(Decimal(row[5]) for row in xero[1:]) == 0
    assert quickbooks[1][1:5] == ["31/01/2031", 'Gaming:Ace, "é"', "", "65.00"]
    assert sum(Decimal(row[3] or 0) - Decimal(row[4] or 0) for row in quickbooks[1:]) == 0
    assert "Neither has been tried" in auditor.pages.get(f"{MONTHS}1/").text

    ok(game.post(f"entries/{printing['id']}/reverse", {"reason": "Not ours"}), 201)
    correction = {"sale": mistyped["id"], "amount": "8.00", "reason": "Mistyped"}
    ok(game.post("weeks/1/corrections/sale", correction))
    clock.advance(days=60)
    assert ok(game.post("months", {"month": "2031-03"}), 201)["lines"] == []
    months = game.get("months")
    assert (months[0], file(1, "xero"), file(1, "quickbooks")) == (january, xero, quickbooks)
    assert {"sales": -18, "shared_out": -2, "expenses": -7}.items() <= nets(months[1]).items()
    total = Counter()
    for month in months:
        total.update(nets(month))
    total["takings"] = total.pop("sales") + total.pop("shared_out")
    assert {name: total[name] * 100 for name in Account} == balances(game.lottery, *Account)
    assert len(rows_of(game, "journals")) == sum(len(month["lines"]) for month in months)

    assert audit_lottery(game.lottery) == []
    tamper("""UPDATE office_month SET amounts = '{"cash": 1, "sales": -1}'""")
    assert any("differs from the ledger" in found for found in audit_lottery(game.lottery))


def test_a_night_entered_afterwards_is_in_the_month_when_it_was_held(manager, clock):
    clock.set(datetime(2031, 1, 20, 12, tzinfo=UTC))
    game = start_game(manager)
    clock.advance(days=13)
    game.play_week("7H")
    ok(game.post("weeks/1/corrections/day", {"day": "2031-01-31", "reason": "Entered late"}))
    clock.advance(days=30)
    ok(game.post("months", {"month": "2031-02"}), 201)
    january, february = game.get("months")
    assert {"sales": -50, "shared_out": 50}.items() <= nets(january).items()
    assert february["lines"] == []
