"""A file that is wrong or truly ambiguous is refused, with its row and its cause."""

import io
import re
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lottery.cards import ALL_CARDS, parse_card
from lottery.errors import BadInput
from office.sheets.sheet import LARGEST_FILE
from tests.office.history.files import (
    HEADER,
    ROWS,
    WEEKS,
    as_csv,
    as_xlsx,
    read,
    refusal,
    with_cell,
    with_column,
)


@pytest.mark.parametrize(
    ("column", "text", "cause"),
    [
        ("Card", "7♥", "The seven of hearts already left the deck in row 2"),
        ("Card", "1H", "“1H” isn't a card"),
        ("Card", "7?", "save the file as UTF-8"),
        ("Card", "Joker", "isn't in this lottery's deck"),
        ("Card", "", "Week 3 has no card"),
        ("Envelope", "#7", "Envelope 7 was already opened in row 2"),
        ("Envelope", "53", "The envelopes run from 1 to 52"),
        ("Envelope", "0", "The envelopes run from 1 to 52"),
        ("Envelope", "4.5", "isn't a whole number"),
        ("Week", "2", "Week 2 is also in row 3"),
        ("Week", "", "has no week number"),
        ("Sales", "", "has no sales"),
        ("Sales", "1.465", "could be thousands or decimals"),
        ("Sales", "405.0051", "more than 2 decimal places"),
        *(("Sales", text, "isn't an amount") for text in ("-5", "(5.00)", "n/a", "#REF!", "NaN")),
        *(("Sales", text, "isn't an amount") for text in ("4,05.00", "1e99", "9" * 40, "TBD 5")),
        ("Date", "2025-02-30", "isn't a date"),
        ("Date", "7 March", "isn't a date"),
        ("Date", "2024-03-07", "before week 2 in row 3"),
        ("Ticket", "1.2E+11", "isn't a ticket"),
    ],
)
def test_a_wrong_cell_is_named_with_its_row(column, text, cause):
    detail = refusal(with_cell(3, column, text))
    assert detail.startswith("Row 4")
    assert cause in detail


def second_table(book):
    book.copy_worksheet(book.active).title = "Last year"


def repacked(name, change):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(as_xlsx())) as old:
        parts = {part: old.read(part) for part in old.namelist()}
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for part, data in (parts | {name: change(parts[name])}).items():
            new.writestr(part, data)
    return out.getvalue()


SHEET = "xl/worksheets/sheet1.xml"
MIXED_DATES = ["21/02/2025", "28/02/2025", "07/03/2025", "03/14/2025", "21/03/2025"]
FILES = [
    (b"", "The file is empty"),
    ([HEADER], "No week with a card follows"),
    ([row[:5] for row in ROWS], "No column is headed “Card”. Row 1 has: Week, Date"),
    (WEEKS, "No column is headed “Sales” or “Card”"),
    (with_column("Takings", "12345"), "“Sales” and “Takings” could both be the sales"),
    ([*ROWS, ["Total", "", "3005.51"]], "Row 7, Sales: the total is 3005.51, but the weeks add up"),
    ([*ROWS, ["", "", "320"]], "Row 7, Sales: the total is 320.00"),
    ([*ROWS[:3], *ROWS[4:]], "Row 4: This is week 4, but week 3 comes next"),
    ([HEADER, *WEEKS[1:]], "Row 2: This is week 2, but week 1 comes next"),
    (with_cell(2, "Card", "AS"), "Row 4: The jackpot was won in week 2"),
    ([*ROWS, ["6", "2025-03-28", "95"]], "Row 7: Week 6 has no card"),
    ([["Sales", "Card"], ["5", "7H"], ["five", "8 of hats"]], "Row 3, Sales"),
    ([["Sales", "Card"], ["5", "7H"], ["lots", "Ace of spdes"]], "Row 3, Sales"),
    (with_column("Weekly prize", "12345"), "Row 2: The weekly prize is 1.00, but the rules give"),
    (with_column("Date", MIXED_DATES), "Row 5: the dates are day first, but this one isn't"),
    ([["Date", "Sales", "Card"], ["1/2/2024", "5", "7H"]], "could be 2024-01-02 or 2024-02-01"),
    (b"Card,Sales\n7H,$1,465.00\n", "Row 2 has more cells than there are headings"),
    (b'Sales,Card,Note\n5,7H,"so\n6,8H,ok\n', "Row 2: A quote is opened and never closed"),
    (as_csv() + b"6;2025-03-28;95;1;2;Ace of Clubs", "Row 7"),
    (as_xlsx(change=second_table), "More than one sheet has a table of weeks: Sheet, Last year"),
    (b"\xd0\xcf\x11\xe0 an old workbook", "save it as CSV, or as xlsx with no password"),
    (as_xlsx()[:-200], "isn't a CSV or xlsx file that can be read"),
    (repacked(SHEET, lambda xml: b'<!DOCTYPE a [<!ENTITY a "a">]>' + xml), "can be read"),
    (
        repacked("xl/workbook.xml", lambda xml: re.sub(b"<sheet .*?>", rb"\g<0>" * 99, xml)),
        "CSV or",
    ),
    (b" " * (LARGEST_FILE + 1), "larger than 1 MB"),
    (repacked(SHEET, lambda xml: xml + b" " * 11 * 2**20), "unpacks to more than 10 MB"),
    (repacked(SHEET, lambda xml: xml.replace(b'row r="6"', b'row r="9999999999"')), "too many"),
    (b"Sales,Card\n" + b"0,none\n" * 1000, "more than 1,000 rows"),
]


@pytest.mark.parametrize(("data", "cause"), FILES, ids=[cause for _, cause in FILES])
def test_a_wrong_file_is_refused_with_its_cause(data, cause):
    assert cause in refusal(data)


def test_a_workbook_that_understates_its_size_loses_no_week():
    assert len(read(repacked(SHEET, lambda xml: xml.replace(b"A1:F6", b"A1:F3"))).weeks) == 5


def test_every_unreadable_cell_is_named_at_once():
    assert len(refusal(with_column("Sales", "abcde")).splitlines()) == 5


def test_the_order_of_ambiguous_dates_can_be_given():
    rows = [["Date", "Sales", "Card"], ["1/2/2024", "5", "7H"]]
    assert [read(rows, date_order=order).weeks[0].day.month for order in ("dmy", "mdy")] == [2, 1]


def test_a_cent_of_rounding_in_the_sheets_own_prizes_is_only_noted():
    [note] = read([["Sales", "Card", "Weekly prize"], ["100.04", "7H", "20.01"]]).notes
    assert "The weekly prize is 20.01, but the rules give 20.00" in note


def test_text_from_the_file_cannot_redraw_the_terminal():
    assert refusal(with_cell(1, "Card", "\x1b[2J\u202e")).isprintable()


PIECES = ["0", "7", "53", "2025", "000", *".,-/ #$e\"'\n\0?é♥", "Total", "none", "AS", "mar", "²"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=6).map("".join) | st.text(max_size=5)
VALUE = TEXT | st.floats() | st.integers() | st.datetimes() | st.times() | st.booleans()


def read_or_refuse(data):
    with suppress(BadInput):
        totals = read(data).totals
        assert totals["sales"] + totals["funded"] == sum(
            totals[n] for n in ("weekly_prizes", "jackpot", "beneficiary")
        )


def edits(values):
    return st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6), values), max_size=4)


def edited(changes):
    rows = [*with_column("Jackpot", [""] * 5), ["Total", "", "3005.50", "", "", "", ""]]
    for row, column, value in changes:
        rows[row][column] = value
    return rows


QUICK_AND_LONG = pytest.mark.parametrize("times", [1, pytest.param(15, marks=pytest.mark.slow)])


@QUICK_AND_LONG
def test_no_text_crashes_the_importer(times):
    @settings(max_examples=150 * times)
    @given(edits(TEXT), st.integers(0, 200), st.binary(max_size=3))
    def fuzz(changes, place, noise):
        data = as_csv(edited(changes), escapechar="\\")
        read_or_refuse(data[:place] + noise + data[place:])

    fuzz()


@QUICK_AND_LONG
def test_no_workbook_crashes_the_importer(times):
    @settings(max_examples=20 * times)
    @given(edits(VALUE.filter(lambda value: str(value).isprintable())))
    def fuzz(changes):
        read_or_refuse(as_xlsx(edited(changes)))

    fuzz()


@given(TEXT | st.text())
def test_any_text_is_a_card_or_a_clear_refusal(text):
    with suppress(BadInput):
        assert parse_card(text) in ALL_CARDS
