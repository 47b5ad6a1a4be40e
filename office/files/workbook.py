"""xlsx by rust_xlsxwriter, since openpyxl and XlsxWriter need minutes for a million sales."""

import re
import shutil
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from tempfile import TemporaryFile
from typing import IO, Any

from rustpy_xlsxwriter import Format, write_worksheets

from lottery.money import Currency
from office.files.sheet import CONTROLS, Heading, Kind, Sheet, Speller, spelt_rows

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
# Excel's limits. One row of a sheet holds the headings.
MOST_ROWS = 2**20 - 1
LONGEST_CELL = 32_767
_WIDTHS = {Kind.TEXT: 22, Kind.MONEY: 14, Kind.DAY: 12, Kind.TIME: 20}


def write_workbook(out: IO[bytes], sheets: Iterable[Sheet], currency: Currency) -> None:
    """Text is never taken for a formula, a number or a link."""
    parts: dict[str, Sheet] = {}
    for sheet in sheets:
        for part in _parts(sheet):
            parts[_unused_title(sheet.title, list(parts))] = part
    styles = dict.fromkeys(Kind, "General") | {
        Kind.TEXT: "@",
        Kind.MONEY: ("#,##0." + "0" * currency.digits).rstrip("."),
        Kind.DAY: "yyyy-mm-dd",
        Kind.TIME: "yyyy-mm-dd hh:mm:ss",
    }
    # Given anything but a path, it builds the whole file in memory. A file with a name would
    # outlast a killed process, with people's names in it.
    with TemporaryFile() as book:
        write_worksheets(
            [(title, _records(part, currency)) for title, part in parts.items()],
            f"/dev/fd/{book.fileno()}",
            bold_headers=True,
            freeze_panes={"general": {"row": 1}},
            column_widths={
                title: [_width(*each) for each in enumerate(part.headings)]
                for title, part in parts.items()
            },
            column_formats={
                title: [Format().set_num_format(styles[each.kind]) for each in part.headings]
                for title, part in parts.items()
            },
        )
        book.seek(0)
        shutil.copyfileobj(book, out)


def _parts(sheet: Sheet) -> Iterator[Sheet]:
    """A table that is too long for one sheet goes on in the next."""
    if (length := sheet.length) is None:
        length = len(listed := list(sheet.rows))
        sheet = sheet._replace(rows=listed)
    rows = iter(sheet.rows)
    for _full in range(MOST_ROWS, length, MOST_ROWS):
        yield sheet._replace(rows=islice(rows, MOST_ROWS))
    yield sheet._replace(rows=rows)


def _unused_title(title: str, used: list[str]) -> str:
    title = re.sub(r"[\[\]:*?/\\]", " ", title)[:27].strip(" '")
    choices = [title, *(f"{title} {n}" for n in range(2, len(used) + 2))]
    return next(choice for choice in choices if choice not in used)


def _records(sheet: Sheet, currency: Currency) -> Iterator[dict[str, Any]]:
    """The first record's keys are the headings, so there must be one, and no two keys alike."""
    labels = [heading.label for heading in sheet.headings]
    keys = [label + " " * labels[:n].count(label) for n, label in enumerate(labels)]
    spell: dict[Kind, Speller] = {
        Kind.TEXT: lambda texts: [CONTROLS.sub("\ufffd", text[:LONGEST_CELL]) for text in texts],
        Kind.MONEY: lambda sums: [minor / 10**currency.digits for minor in sums],
    }
    rows = chain.from_iterable(spelt_rows(sheet, spell))
    yield dict(zip(keys, next(rows, [None] * len(keys)), strict=True))
    yield from map(dict, map(zip, repeat(keys), rows))


def _width(place: int, heading: Heading) -> float:
    # A first column of text names its rows, and such names are long.
    usual = 40 if (place, heading.kind) == (0, Kind.TEXT) else _WIDTHS.get(heading.kind, 9)
    return max(usual, len(heading.label) + 2)
