"""CSV that a spreadsheet opens as it was written: UTF-8, with nothing taken for a formula."""

import re
from collections.abc import Callable
from typing import IO, Any

from draws.books.files.sheet import Kind, Sheet, spelt_rows
from lottery.formats import Venue

# Where commas are decimal points, a spreadsheet also starts a cell after a semicolon or a tab.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[-=+@＝＋－＠])")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
_HARMLESS = re.compile(r"\w[\w .–]*").fullmatch


def _text(value: object) -> str:
    if _HARMLESS(text := str(value)):
        return f'"{text}"'
    text = _FORMULA.sub(r"\1'", _CONTROLS.sub("\ufffd", text))
    return '"' + text.replace('"', '""') + '"'


def write_csv(out: IO[bytes], sheet: Sheet, venue: Venue) -> None:
    zone = venue.zone
    spell: dict[Kind, Callable[[Any], str]] = {
        Kind.TEXT: _text,
        Kind.NUMBER: str,
        Kind.COUNT: str,
        Kind.MONEY: venue.currency.text,
        Kind.DAY: str,
        Kind.TIME: lambda moment: moment.astimezone(zone).isoformat(" ")[:19],
    }
    # Without the byte order mark, Excel misreads accents.
    out.write((",".join(_text(each.label) for each in sheet.headings) + "\r\n").encode("utf-8-sig"))
    for rows in spelt_rows(sheet, spell, blank="", between=","):
        out.write(("\r\n".join(rows) + "\r\n").encode())
