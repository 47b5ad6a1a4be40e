import csv
import io
import json
import tempfile
from datetime import UTC, date, datetime
from zipfile import ZipFile

import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from draws.corrections.services import correct_sale
from lottery.money import Currency
from office.files import workbook
from office.files.csv_file import write_csv
from office.files.sheet import Heading, Kind, Sheet
from office.tables.catalogue import TABLES
from tests.support.books import content, rows_of, spend
from tests.support.lotteries import ok

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\r=1", "＝1"]
AWKWARD = [*FORMULAS, "004001", 'a "b", <c> & d\ne', "a;=1", "Zoë 🂡", "_x0041_", "#N/A"]


def as_csv(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def as_workbook(data):
    return openpyxl.load_workbook(io.BytesIO(data))


def written(write, sheet):
    out = io.BytesIO()
    write(out, sheet if write is write_csv else [sheet], Currency("CAD"))
    return out.getvalue()


def texts(values):
    return Sheet("Text", [Heading("Text")], [[value] for value in values])


def test_csv_defuses_formulas_and_keeps_other_text():
    cells = [row[0] for row in as_csv(written(write_csv, texts(AWKWARD)))[1:]]
    assert all(cell.startswith("'") for cell in cells[: len(FORMULAS)])
    assert cells[len(FORMULAS) :] == [t.replace(";=", ";'=") for t in AWKWARD[len(FORMULAS) :]]


def test_a_workbook_keeps_text_as_text():
    data = written(workbook.write_workbook, texts([*AWKWARD, "bell\x07\uffff", "x" * 40_000]))
    cells = [row[0] for row in as_workbook(data).active.iter_rows(min_row=2)]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    sheet = CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0)
    assert [row[0] for row in sheet.to_python()[1:]] == [
        *AWKWARD,
        "bell\ufffd\ufffd",
        "x" * workbook.LONGEST_CELL,
    ]


def test_a_workbook_is_in_no_file_that_a_killed_process_would_leave_behind(monkeypatch, tmp_path):
    def rows():
        yield ["Pat"]
        assert not list(tmp_path.iterdir())

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    sheet = Sheet("Buyers", [Heading("Name")], rows(), length=1)
    assert as_workbook(written(workbook.write_workbook, sheet)).active["A2"].value == "Pat"


def test_money_and_times_are_numbers_that_a_spreadsheet_can_use():
    headings = [Heading("A", kind) for kind in (Kind.MONEY, Kind.TIME, Kind.DAY, Kind.COUNT)]
    row = [-122263901, datetime.fromisoformat("2025-06-30 22:30:05"), date(2025, 7, 1), 0]
    sheet = Sheet("A/B", headings, [row, [None] * 4])
    assert as_csv(written(write_csv, sheet))[1:] == [
        ["-1222639.01", "2025-06-30 22:30:05", "2025-07-01", "0"],
        [""] * 4,
    ]
    money, time, day, count = as_workbook(written(workbook.write_workbook, sheet)).active[2]
    assert (money.value, money.number_format, count.value) == (-1222639.01, "#,##0.00", 0)
    assert (str(time.value), day.value.date()) == ("2025-06-30 22:30:05", date(2025, 7, 1))


@pytest.mark.parametrize(("rows", "sheets"), [(0, 1), (3, 1), (4, 2), (7, 3)])
def test_more_rows_than_a_sheet_holds_go_on_in_the_next(monkeypatch, rows, sheets):
    monkeypatch.setattr(workbook, "MOST_ROWS", 3)
    book = as_workbook(written(workbook.write_workbook, texts(map(str, range(rows)))))
    assert book.sheetnames == ["Text", "Text 2", "Text 3"][:sheets]
    assert all(sheet["A1"].value == "Text" for sheet in book)
    values = [row[0] for sheet in book for row in sheet.iter_rows(min_row=2, values_only=True)]
    assert values == list(map(str, range(rows)))


@pytest.mark.parametrize(("sales", "sheets"), [(2, [3]), (3, [3, 2]), (4, [3, 3])])
def test_a_streamed_table_goes_on_in_the_next_sheet(monkeypatch, game, auditor, sales, sheets):
    monkeypatch.setattr(workbook, "MOST_ROWS", 2)
    for _ in range(sales):
        game.sell()
    book = as_workbook(content(auditor.api.get(f"{game.url}export.xlsx")))
    sales = [each for each in book if each.title.startswith("Sales") and " by " not in each.title]
    assert [sheet.max_row for sheet in sales] == sheets


def test_every_table_exports_the_rows_that_it_shows(played, auditor):
    spend(played, "5.00")
    for table in TABLES:
        path, count = f"{played.url}tables/{table.name}", len(rows_of(played, table.name))
        lines = as_csv(content(auditor.api.get(f"{path}.csv")))
        sheet = as_workbook(content(auditor.api.get(f"{path}.xlsx"))).active
        assert (len(lines), sheet.max_row) == (count + 1, count + 1), table.name
        assert lines[0] == [cell.value for cell in sheet[1]] == [c.label for c in table.columns]
    log = as_csv(content(auditor.api.get(f"{played.url}tables/log.csv?q=E+3")))
    assert [row[5] for row in log[1:]][:2] == ["Sold E 3–5", "Voided E 3–5: Rung up twice"]


def test_exported_sales_keep_their_zeros_and_run_no_formula(played, manager):
    paper = {"series": "red", "first": "0098", "last": "10001", "amount": 1000}
    correct_sale(lottery=played.lottery, number=2, reason="Found", by=manager.actor, **paper)
    token = played.sell(name="=cmd|' /C calc'!A0")["receipt_url"].split("/")[-2]
    data = content(manager.pages.get("/staff/legion/books/tables/sales.csv"))
    heads, *_, roll, till = as_csv(data)
    assert roll[3:7] == ["red 0098–10001", "red", "0098", "10001"]
    assert till[heads.index("Buyer")] == "'=cmd|' /C calc'!A0"
    assert token.encode() not in data
    sheet = as_workbook(content(manager.api.get(f"{played.url}tables/sales.xlsx?week=2"))).active
    assert [cell.value for cell in sheet[3]][5:9] == ["0098", "10001", 9904, 10]


def test_the_full_export_holds_every_table_and_the_proof(played, auditor):
    ok(played.post("reports"), 201)
    bundle = ZipFile(io.BytesIO(content(auditor.api.get(f"{played.url}export.zip"))))
    assert json.loads(bundle.read("proof.json")) == played.proof()
    assert {f"{t.name}.csv" for t in TABLES} - set(bundle.namelist()) == {"log.csv"}
    assert as_workbook(bundle.read("reports/legion-licence-report-1.xlsx"))["Summary"].max_row > 5
    lines = as_csv(bundle.read("ledger.csv"))
    assert len(lines) - 1 == played.lottery.lines.count()
    book = as_workbook(content(auditor.pages.get("/staff/legion/books/export.xlsx")))
    assert (len(book.sheetnames), book["Ledger"].max_row) == (len(TABLES) - 1, len(lines))


def test_times_are_on_the_venues_clock(game, clock):
    clock.set(datetime(2030, 7, 1, 1, 0, tzinfo=UTC))
    ok(game.post(f"sales/{game.sell()['id']}/void", {"reason": "Twice"}))
    for table, column in (("sales", 1), ("exceptions", 0)):
        rows = as_csv(content(game.manager.api.get(f"{game.url}tables/{table}.csv")))
        assert rows[1][column].startswith("2030-06-30 21:0")
