"""A table on its way into a file."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import islice
from typing import Any, NamedTuple

ROWS_AT_ONCE = 1000
CONTROL_RANGES = "\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
CONTROLS = re.compile(f"[{CONTROL_RANGES}]")


class Kind(StrEnum):
    TEXT = "text"
    # A whole number that only names something, such as a week or a posting.
    NUMBER = "number"
    COUNT = "count"
    MONEY = "money"
    DAY = "day"
    # In a sheet, it is on the venue's clock, and has no zone. For CSV it may be ISO text.
    TIME = "time"


class Heading(NamedTuple):
    label: str
    kind: Kind = Kind.TEXT
    # The words for each code.
    choices: dict[Any, str] = {}


class Sheet(NamedTuple):
    title: str
    headings: Sequence[Heading]
    rows: Iterable[Sequence[Any]]
    # How many rows there are. A workbook reads rows of unknown length into memory first.
    length: int | None = None


# Spells many values of one kind at once, since a call for each cell would take most of the time.
Speller = Callable[[list[Any]], Iterable[Any]]


def spelt_rows(
    sheet: Sheet,
    spell: dict[Kind, Speller],
    *,
    blank: str | None = None,
    between: str | None = None,
) -> Iterator[list[Any]]:
    """In batches. Most of a column's values repeat, and each is spelt once in a batch."""

    def cells(heading: Heading, column: tuple[Any, ...]) -> Iterable[Any]:
        if heading.kind not in spell:
            return column
        distinct, choices = set(column), heading.choices
        blanks = {None, "", *(code for code, words in choices.items() if not words)}
        if not choices and len(distinct) > len(column) / 3 and not distinct & blanks:
            return spell[heading.kind](list(column))
        values = list(distinct - blanks)
        words = spell[heading.kind]([choices.get(value, value) for value in values])
        spelt = dict(zip(values, words, strict=True)) | dict.fromkeys(blanks, blank)
        return map(spelt.__getitem__, column)

    rows = iter(sheet.rows)
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        lines = zip(*map(cells, sheet.headings, zip(*batch, strict=True)), strict=True)
        yield list(lines) if between is None else list(map(between.join, lines))
