"""Tickets, and the list of those in a draw."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

APP_SERIES = "E"
SLIP_SERIES = "slip"
LONGEST_NUMBER = 15


class Ticket(NamedTuple):
    series: str
    number: int

    def __str__(self) -> str:
        return f"{self.series} {self.number}"


class Range(NamedTuple):
    series: str
    first: int
    last: int

    @property
    def size(self) -> int:
        return self.last - self.first + 1


def series_name(text: str) -> str:
    """One spelling for a series, whatever its case or spacing."""
    before = None
    while text != before:
        before, folded = text, unicodedata.normalize("NFKC", text).casefold()
        text = "".join(c for c in folded if unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
        text = "".join(text.split())
    return APP_SERIES if text == "e" else text


def repeated_ticket(ranges: Iterable[Range]) -> Ticket | None:
    for earlier, later in pairwise(sorted(ranges)):
        if earlier.series == later.series and later.first <= earlier.last:
            return Ticket(later.series, later.first)
    return None


@dataclass(frozen=True)
class Entries:
    """Sorted ranges, with neighbours merged."""

    ranges: tuple[Range, ...] = ()

    @classmethod
    def merged(cls, ranges: Iterable[tuple[str, int, int]]) -> Self:
        joined: list[Range] = []
        for series, first, last in sorted(ranges):
            if joined and joined[-1].series == series and joined[-1].last + 1 == first:
                first = joined.pop().first
            joined.append(Range(series, first, last))
        return cls(tuple(joined))

    @property
    def total(self) -> int:
        return sum(run.size for run in self.ranges)

    @property
    def series(self) -> list[str]:
        return list(dict.fromkeys(run.series for run in self.ranges))

    def __contains__(self, ticket: Ticket) -> bool:
        after = bisect_right(self.ranges, ticket, key=lambda run: Ticket(run.series, run.first))
        run = self.ranges[after - 1] if after else None
        return run is not None and run.series == ticket.series and ticket.number <= run.last

    def at(self, position: int) -> Ticket:
        """Positions count from 1."""
        for run in self.ranges:
            if position <= run.size:
                return Ticket(run.series, run.first + position - 1)
            position -= run.size
        raise IndexError(position)

    def as_json(self) -> list[list[str | int]]:
        return [[run.series, run.first, run.last] for run in self.ranges]
