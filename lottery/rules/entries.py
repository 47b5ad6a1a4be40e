"""Tickets, and the list of those in a draw."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

APP_SERIES = "E"
SLIP_SERIES = "slip"
# What an import records for a ticket that came with no series.
UNNAMED_SERIES = "paper"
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

    @cached_property
    def _tickets_before(self) -> list[int]:
        return list(accumulate((run.size for run in self.ranges), initial=0))

    @property
    def total(self) -> int:
        return self._tickets_before[-1]

    @property
    def series(self) -> list[str]:
        return list(dict.fromkeys(run.series for run in self.ranges))

    def __contains__(self, ticket: Ticket) -> bool:
        return _shared(self.ranges, Range(ticket.series, ticket.number, ticket.number)) is not None

    def at(self, position: int) -> Ticket:
        """Positions count from 1."""
        if not 1 <= position <= self.total:
            raise IndexError(position)
        index = bisect_left(self._tickets_before, position) - 1
        run = self.ranges[index]
        return Ticket(run.series, run.first + position - self._tickets_before[index] - 1)

    def as_json(self) -> list[list[str | int]]:
        return [[run.series, run.first, run.last] for run in self.ranges]


@dataclass(frozen=True)
class Entered:
    """Many weeks' ranges, in sorted layers of halving size, so adding a week re-sorts few."""

    layers: tuple[tuple[Range, ...], ...] = ()

    def plus(self, entries: Entries) -> "Entered":
        layers, added = list(self.layers), entries.ranges
        while layers and len(layers[-1]) <= 2 * len(added):
            added = tuple(sorted(layers.pop() + added))
        return Entered((*layers, added)) if added else self

    def shared_with(self, entries: Entries) -> Ticket | None:
        found = (_shared(layer, run) for layer in self.layers for run in entries.ranges)
        return next(filter(None, found), None)


def _shared(ranges: Sequence[Range], run: Range) -> Ticket | None:
    """A ticket of `run` that is in `ranges`, which are sorted and don't overlap."""
    after = bisect_right(ranges, (run.series, run.last + 1))
    near = ranges[after - 1] if after else None
    if near and near.series == run.series and near.last >= run.first:
        return Ticket(run.series, max(near.first, run.first))
    return None
