"""A table on its way into a file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

ROWS_AT_ONCE = 1000


class Kind(StrEnum):
    TEXT = "text"
    # A whole number that only names something, such as a week or a posting.
    NUMBER = "number"
    COUNT = "count"
    MONEY = "money"
    DAY = "day"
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


def spelt_rows(
    sheet: Sheet, spell: dict[Kind, Callable[[Any], str]], *, blank: str, between: str
) -> Iterator[list[str]]:
    """Batches of rows. Most values repeat, so each column is spelt at once, through a cache."""

    def speller(heading: Heading) -> Callable[[Any], str]:
        in_words, choices = spell[heading.kind], heading.choices

        def cell(value: Any) -> str:
            value = choices.get(value, value) if choices else value
            return blank if value is None or value == "" else in_words(value)

        return lru_cache(ROWS_AT_ONCE)(cell)

    spellers, rows = [speller(heading) for heading in sheet.headings], iter(sheet.rows)
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        columns = map(map, spellers, zip(*batch, strict=True))
        yield list(map(between.join, zip(*columns, strict=True)))
