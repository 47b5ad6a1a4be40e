from datetime import UTC, datetime

import pytest

from office.bank.models import BankLine
from office.privacy.retention import end_retention
from tests.office.bank.test_reading import OFX_1, TD
from tests.support.books import content, rows_of
from tests.support.lotteries import ok, refused

BALANCED = "Date,Description,Amount,Balance"


@pytest.fixture(autouse=True)
def _in_june(clock):
    clock.set(datetime(2030, 6, 3, 16, tzinfo=UTC))


def texts():
    return list(BankLine.objects.order_by("day", "pk").values_list("description", flat=True))


def test_overlaps_bring_nothing_twice_and_twin_payments_both_count(treasurer, game):
    first = treasurer.upload("2030-05-01,A,5", "2030-05-02,Twin,10", "2030-05-02,Twin,10")
    rows = *["2030-05-02,Twin,10"] * 3, "2030-05-03,B,5"
    second = treasurer.upload(*rows)
    assert (first["added"], second["added"], second["repeated"]) == (3, 2, 2)
    assert treasurer.upload(*rows)["id"] == second["id"]
    # A download of "what is new" starts in the middle of a day.
    assert treasurer.upload("2030-05-03,C,5")["added"] == 1
    assert texts() == ["A", "Twin", "Twin", "Twin", "B", "C"]

    undo = f"bank/statements/{first['id']}/undo"
    assert game.post(undo, {"reason": "Wrong"}).status_code == 204
    assert texts() == ["Twin", "Twin", "Twin", "B", "C"]
    refused(game.post(undo, {"reason": "Again"}), "not_found", 404)


def test_another_format_or_new_ids_bring_nothing_twice(treasurer):
    ok(treasurer.try_upload(TD), 201)
    for file in (OFX_1, OFX_1.replace("<FITID>", "<FITID>9")):
        assert ok(treasurer.try_upload(file), 201)["added"] == 0


def test_balances_tell_a_twin_from_a_repeat_and_show_a_gap(treasurer):
    treasurer.upload("2030-05-02,Twin,10,10", heading=BALANCED)
    assert treasurer.upload("2030-05-02,Twin,10,20", heading=BALANCED)["added"] == 1
    assert treasurer.upload("2030-05-02,Twin,10,20", heading=BALANCED)["added"] == 0
    (note,) = treasurer.upload("2030-05-09,Later,10,45", heading=BALANCED)["notes"]
    assert "opens at $35.00, and the last statement closed at $20.00" in note
    causes = {each["code"]: each["amount"] for each in treasurer.reconciled()["causes"]}
    assert causes == {"unmatched": "30.00", "missing": "15.00"}
    in_the_gap = treasurer.game.manager.api.get(
        f"{treasurer.game.url}bank/reconciliation/?day=2030-05-05"
    )
    assert "balance" in refused(in_the_gap, "invalid", 400)["errors"]
    assert treasurer.reconciled("day=2030-05-01")["balance"] == "0.00"
    assert "end on May 9" in treasurer.reconciled("day=2030-05-31")["warnings"][0]


def test_columns_and_the_order_of_dates_are_remembered(treasurer, game):
    file = "01/02/2030,A,,1.00\n02/02/2030,B,2.00,"
    refused(treasurer.try_upload(file), "invalid", 400)
    columns = {"column 3": "out", "column 4": "in"}
    assert "dates" in refused(treasurer.try_upload(file, columns=columns), "invalid", 400)["errors"]
    assert ok(treasurer.try_upload(file, columns=columns, dates="dmy", dry_run=True))["id"] is None
    assert game.get("bank/account")["account"] is None
    ok(treasurer.try_upload(file, columns=columns, dates="dmy"), 201)
    later = ok(treasurer.try_upload("04/03/2030,C,7.00,"), 201)
    assert (later["first_day"], later["money_out"]) == ("2030-03-04", "7.00")


def test_money_out_is_never_read_as_money_in_without_a_word(treasurer):
    heading = "Date,Type,Description,Amount"
    treasurer.upload("2030-05-01,CREDIT,A,5", heading=heading)
    assert treasurer.upload("2030-05-02,DEBIT,B,4", heading=heading)["money_out"] == "4.00"
    (note,) = treasurer.upload("2030-05-03,Deposit,-9", "2030-05-04,Monthly fee,4")["notes"]
    assert "Row 3 looks like money out" in note


def test_a_bad_row_brings_in_nothing(treasurer, game):
    for row, said in (("2030-05-02,B,x", "Row 3: “x”"), ("2031-05-02,B,1", "is still to come")):
        answer = treasurer.try_upload(f"Date,Description,Amount\n2030-05-01,A,1\n{row}")
        assert said in refused(answer, "invalid", 400)["detail"]
    assert (texts(), game.get("bank/statements")) == ([], [])


def test_the_banks_text_stays_text_and_out_of_what_is_permanent(treasurer, game, manager, auditor):
    words = "=1+1 <b>zqx</b> fee"
    treasurer.upload(f"2030-05-02,{words},-4,6", f"2030-05-03,{words},9,15", heading=BALANCED)
    (match,), (line,) = treasurer.accept(), treasurer.desk()["lines"]
    paths = ["bank/", "bank/reconciliation/", "tables/bank-lines/", f"bank/matches/{match['id']}/"]
    for path in (*paths, f"bank/match/?line={line['id']}"):
        page = auditor.pages.get(f"/staff/legion/books/{path}").text
        assert "&lt;b&gt;zqx" in page and "<b>zqx" not in page, path
    assert f"'{words}".encode() in content(manager.api.get(f"{game.url}tables/bank-lines.csv"))
    ok(game.post("reports"), 201)
    report = game.get("reports/1")
    assert "not_in_books" in str(report)
    assert "zqx" not in str([report, *(rows_of(game, t) for t in ("log", "ledger", "entries"))])


def test_a_persons_lines_are_exported_and_erased_and_stay_erased(treasurer, shop, manager, clock):
    theirs = shop.order()
    other = shop.order(name="Sam Other", email="sam@example.org")
    rows = f",P SAMPLE {theirs},10", ",SAMPLE PAT gift,3", f",S OTHER {other},10", ",PAT'S SHOP,-1"
    treasurer.upload(*rows)
    who = {"contact": "pat@example.org"}
    found = ok(manager.api.post("/api/v1/personal-data/export/", who))["bank_lines"]
    assert [line["minor_units"] for line in found] == [1000, 300]
    assert ok(manager.api.post("/api/v1/personal-data/erase/", who))["erased"]["bank_lines"] == 2
    assert treasurer.upload(*rows)["added"] == 0
    assert texts() == ["", "", f"S OTHER {other}", "PAT'S SHOP"]
    treasurer.press()
    clock.advance(days=430)
    end_retention()
    assert texts() == ["", "", "", "PAT'S SHOP"]
