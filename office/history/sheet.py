"""From a file as people save it to rows of cells."""

import codecs
import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from itertools import islice
from typing import Any

from openpyxl import Workbook
from openpyxl.reader.excel import ExcelReader

from lottery.errors import BadInput

LARGEST_FILE = 2**20
LARGEST_UNPACKED = 10 * 2**20
MOST_ROWS = 1_000
MOST_COLUMNS = 64
LONGEST_CELL = 200
# Counting empty ones, of which a sheet with one stray format can have a million.
_MOST_SHEET_ROWS = 2**21
SEPARATORS = ",;\t|"
# Tidying removes both of these characters, so no real cell holds them.
_END, UNCLOSED = "\uffff", "\ufffe"

# A workbook's numbers and dates keep their types, so their spelling needn't be guessed.
Cell = str | Decimal | date


@dataclass(frozen=True)
class Row:
    # As a spreadsheet numbers it.
    number: int
    cells: list[Cell]


@dataclass(frozen=True)
class Sheet:
    """Its rows that aren't empty: one more than `MOST_ROWS` if there are too many."""

    name: str
    rows: list[Row]


def refuse(detail: str) -> BadInput:
    return BadInput("file", detail)


def read_sheets(data: bytes) -> list[Sheet]:
    """A workbook's sheets, or a text file as each separator would split it."""
    if len(data) > LARGEST_FILE:
        raise refuse("The file is larger than 1 MB. Save just the table of weeks, as CSV.")
    if data.startswith(b"PK"):
        return _workbook(data)
    if data.startswith((b"\xd0\xcf\x11\xe0", b"%PDF", b"\x89PNG", b"\xff\xd8\xff")):
        raise _not_a_workbook()
    text = _decode(data)
    return [Sheet("", _filled(_split(text, separator))) for separator in SEPARATORS]


def _not_a_workbook() -> BadInput:
    return refuse(
        "This isn't a CSV or xlsx file that can be read. Open it in your spreadsheet program,"
        " and save it as CSV, or as xlsx with no password."
    )


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if data.count(0) > len(data) / 4:
        order = "le" if data[1::2].count(0) > data[::2].count(0) else "be"
        return data.decode(f"utf-16-{order}", "replace")
    try:
        return data.decode()
    except UnicodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")


def _split(text: str, separator: str) -> Iterator[list[Cell]]:
    lines = io.StringIO(f"{text}\n{_END}".replace("\ufeff", ""), newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            # A quote that is left open swallows every week after it, and the end mark too.
            if cells != [_END] and cells and cells[-1].endswith(_END):
                yield [UNCLOSED]
            else:
                yield [_tidy(cell) for cell in cells[: MOST_COLUMNS + 1]]
    except csv.Error:
        raise refuse(f"Row {reader.line_num} is too long. Is a quote left open?") from None


def _tidy(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text[:LONGEST_CELL]).split())
    text = "".join(c for c in text if c.isprintable()).strip()
    # How a CSV file, or a person, asks a spreadsheet to keep leading zeros.
    return re.sub(r"""^(?:="(.*)"|'(.*))$""", r"\1\2", text)


def _filled(rows: Iterator[list[Cell]]) -> list[Row]:
    filled = (Row(n, cells) for n, cells in enumerate(rows, 1) if any(c != "" for c in cells))
    return list(islice(filled, MOST_ROWS + 1))


def _workbook(data: bytes) -> list[Sheet]:
    try:
        # Python stops unpacking a member at its stated size, so these can't understate.
        if (
            sum(m.file_size for m in zipfile.ZipFile(io.BytesIO(data)).infolist())
            > LARGEST_UNPACKED
        ):
            raise refuse("The workbook unpacks to more than 10 MB. Save just its weeks, as CSV.")
        with warnings.catch_warnings(action="ignore"):
            book = _open(data)
            budget = iter(range(_MOST_SHEET_ROWS))
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return [Sheet(_tidy(sheet.title), _filled(_rows(sheet, budget))) for sheet in shown]
    except BadInput:
        raise
    # A damaged workbook can fail in the zip, the XML or any of openpyxl's own types.
    except Exception:
        raise _not_a_workbook() from None


def _open(data: bytes) -> Workbook:
    reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    reader.read_manifest()
    reader.read_workbook()
    # Thousands of sheets that share one part would get round the limit on size.
    parts = [part.target for _sheet, part in reader.parser.find_sheets()]
    if len(set(parts)) < len(parts):
        raise _not_a_workbook()
    reader.read()
    return reader.wb


def _rows(sheet: Any, budget: Iterator[int]) -> Iterator[list[Cell]]:
    # Some programs understate a sheet's size, which would drop its last rows.
    sheet.reset_dimensions()
    blank = None
    for cells in sheet.iter_rows(max_col=MOST_COLUMNS):
        if next(budget, None) is None:
            raise refuse("The workbook has too many rows. Save just its weeks, as CSV.")
        if cells is blank or all(cell.value is None for cell in cells):
            blank = cells
            yield []
        else:
            yield [_typed(cell) for cell in cells]


def _typed(cell: Any) -> Cell:
    match value := cell.value:
        case None:
            return ""
        case datetime():
            return value.date()
        case date():
            return value
        case int() if re.fullmatch("0{2,15}", cell.number_format):
            return str(value).zfill(len(cell.number_format))
        case int() | float() if not isinstance(value, bool):
            # Spreadsheets show 15 digits. Any beyond them are binary noise.
            return Decimal(f"{value:.15g}")
    return _tidy(str(value))
