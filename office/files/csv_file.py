"""CSV that a spreadsheet opens as it was written: UTF-8, with nothing taken for a formula."""

import csv
import re
from codecs import BOM_UTF8
from functools import partial
from io import StringIO
from itertools import chain
from typing import IO

from lottery.money import Currency
from office.files.sheet import CONTROL_RANGES, CONTROLS, Kind, Sheet, Speller, spelt_rows

_SIGNS = "-=+@＝＋－＠"
# Where commas are decimal points, a spreadsheet also starts a cell after a semicolon or a tab.
_FORMULA = re.compile(rf"(^|[;\t\r\n])(?=[\s\"]*[{_SIGNS}])")
# Looking for one of these characters is far quicker, and most texts have none.
_SUSPECT = re.compile(f"[{_SIGNS}{CONTROL_RANGES}]").search


def as_text(texts: list[str]) -> list[str]:
    if not _SUSPECT("".join(texts)):
        return texts
    return [_FORMULA.sub(r"\1'", CONTROLS.sub("\ufffd", t)) if _SUSPECT(t) else t for t in texts]


def write_csv(out: IO[bytes], sheet: Sheet, currency: Currency) -> None:
    spell: dict[Kind, Speller] = {
        Kind.TEXT: as_text,
        Kind.MONEY: partial(map, currency.decimal),
        Kind.TIME: lambda moments: [str(moment)[:19] for moment in moments],
    }
    # Without the byte order mark, Excel misreads accents.
    out.write(BOM_UTF8)
    top = as_text([heading.label for heading in sheet.headings])
    for rows in chain([[top]], spelt_rows(sheet, spell)):
        csv.writer(text := StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
        out.write(text.getvalue().encode())
