"""CSV that a spreadsheet opens as it was written: UTF-8, with nothing taken for a formula."""

import re
from functools import partial
from typing import IO

from lottery.money import Currency
from office.files.sheet import Kind, Sheet, Speller, spelt_rows

# Where commas are decimal points, a spreadsheet also starts a cell after a semicolon or a tab.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[-=+@＝＋－＠])")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
_PLAIN = re.compile(r"[\w .–]*").fullmatch


def _texts(texts: list[str]) -> list[str]:
    if not _PLAIN("".join(texts)):
        texts = [_FORMULA.sub(r"\1'", _CONTROLS.sub("\ufffd", text)) for text in texts]
        texts = [text.replace('"', '""') for text in texts]
    return [f'"{text}"' for text in texts]


def write_csv(out: IO[bytes], sheet: Sheet, currency: Currency) -> None:
    spell: dict[Kind, Speller] = {kind: partial(map, str) for kind in Kind}
    spell |= {Kind.TEXT: _texts, Kind.MONEY: partial(map, currency.text)}
    spell[Kind.TIME] = lambda moments: [moment.isoformat(" ", "seconds") for moment in moments]
    top = ",".join(_texts([heading.label for heading in sheet.headings]))
    # Without the byte order mark, Excel misreads accents.
    out.write(f"{top}\r\n".encode("utf-8-sig"))
    for rows in spelt_rows(sheet, spell, blank="", between=","):
        out.write(("\r\n".join(rows) + "\r\n").encode())
