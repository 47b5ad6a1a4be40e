"""From a file as people save it to rows of cells."""

import codecs
import csv
import io
import pickle
import re
import subprocess
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import islice
from tempfile import TemporaryFile

import psutil
from charset_normalizer import from_bytes

from lottery.errors import BadInput
from lottery.phrases import gettext as _

LARGEST_FILE = 2**20
LARGEST_UNPACKED = 10 * 2**20
MOST_ROWS = 1_000
MOST_COLUMNS = 64
LONGEST_CELL = 200
# What reading a workbook may take: memory, and the processor's time.
MOST_MEGABYTES, MOST_SECONDS = 150, 10
SEPARATORS = ",;\t|"
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1", "utf_16_le", "utf_16_be"]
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
    """Its rows that aren't empty: one more than were asked for, if there are too many."""

    name: str
    rows: list[Row]


def refuse(detail: str) -> BadInput:
    return BadInput("file", detail)


def too_much(what: str) -> BadInput:
    return refuse(_("The workbook %(what)s. Save just its table, as CSV.") % {"what": what})


def read_sheets(data: bytes, most_rows: int = MOST_ROWS) -> list[Sheet]:
    """A workbook's sheets, or a text file under each likely encoding and separator, best first."""
    if len(data) > LARGEST_FILE:
        raise refuse(_("The file is larger than 1 MB. Save just the table, as CSV."))
    if data.startswith(b"PK"):
        return _workbook(data, most_rows)
    if data.startswith((b"\xd0\xcf\x11\xe0", b"%PDF", b"\x89PNG", b"\xff\xd8\xff")):
        raise not_a_workbook()
    return [
        Sheet("", filled(_split(text, mark), most_rows))
        for text in decoded(data)
        for mark in SEPARATORS
    ]


def decoded(data: bytes) -> list[str]:
    """Under each likely encoding, best first."""
    texts = from_bytes(data.removeprefix(codecs.BOM_UTF8), cp_isolation=_ENCODINGS, threshold=10)
    # The library's own ranking takes a short UTF-8 file with a few signs, such as €, for cp1252.
    ranked = sorted(texts, key=lambda text: ("\0" in str(text), _ENCODINGS.index(text.encoding)))
    return list(map(str, ranked))


def not_a_workbook() -> BadInput:
    return refuse(
        _(
            "This isn't a CSV or xlsx file that can be read. Open it in your spreadsheet "
            "program, and save it as CSV, or as xlsx with no password."
        )
    )


def _split(text: str, separator: str) -> Iterator[list[Cell]]:
    lines = io.StringIO(f"{text}\n{_END}".replace("\ufeff", ""), newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            # A quote that is left open swallows every row after it, and the end mark too.
            if cells != [_END] and cells and cells[-1].endswith(_END):
                yield [UNCLOSED]
            else:
                yield [tidy(cell) for cell in cells[: MOST_COLUMNS + 1]]
    except csv.Error:
        # Only an open quote makes a cell too long for the reader.
        yield [UNCLOSED]


def tidy(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text[:LONGEST_CELL])[:LONGEST_CELL].split())
    if not text.isprintable():
        text = "".join(c for c in text if c.isprintable()).strip()
    if not text.startswith(("=", "'")):
        return text
    # How a CSV file, or a person, asks a spreadsheet to keep leading zeros.
    return re.sub(r"""^(?:="(.*)"|'(.*))$""", r"\1\2", text)


def filled(rows: Iterator[list[Cell]], most_rows: int = MOST_ROWS) -> list[Row]:
    numbered = (Row(n, cells) for n, cells in enumerate(rows, 1) if any(c != "" for c in cells))
    return list(islice(numbered, most_rows + 1))


def _workbook(data: bytes, most_rows: int) -> list[Sheet]:
    """A few kilobytes of XML have many ways to take gigabytes, so a watched process reads them."""
    with TemporaryFile() as given, TemporaryFile() as answer:
        given.write(data)
        given.seek(0)
        program = [sys.executable, "-P", "-m", "office.sheets.workbook", str(most_rows)]
        with subprocess.Popen(program, stdin=given, stdout=answer) as reader:
            while reader.returncode is None:
                if _is_over_the_limits(reader.pid):
                    reader.kill()
                    limits = _("%(most_megabytes)s MB of memory or %(most_seconds)s seconds") % {
                        "most_megabytes": MOST_MEGABYTES,
                        "most_seconds": MOST_SECONDS,
                    }
                    raise too_much(_("takes more than %(limits)s to read") % {"limits": limits})
                with suppress(subprocess.TimeoutExpired):
                    reader.wait(0.02)
        if reader.returncode:
            raise subprocess.CalledProcessError(reader.returncode, program)
        if answer.tell() > LARGEST_UNPACKED:
            raise too_much(_("has more than 10 MB of text in its cells"))
        answer.seek(0)
        sheets: list[Sheet] | str = pickle.load(answer)
    if isinstance(sheets, str):
        raise refuse(_(sheets))
    return sheets


def _is_over_the_limits(pid: int) -> bool:
    with suppress(psutil.Error):
        used = psutil.Process(pid)
        return used.memory_info().rss >> 20 > MOST_MEGABYTES or used.cpu_times().user > MOST_SECONDS
    return False
