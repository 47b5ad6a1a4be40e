"""A move, and the chance that it meets. Together they replay a game exactly."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Protocol, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Move:
    action: str
    seat: int | None = None
    # Old Maid: which of the next player's cards to take.
    position: int | None = None
    # The scorekeeper: who lost the round, or who won the cut.
    seats: tuple[int, ...] = ()


class IllegalMove(Exception):
    pass


class Chance(Protocol):
    def shuffle(self, cards: Sequence[str]) -> tuple[str, ...]: ...
    def cut(self, size: int) -> int: ...


class Recorder:
    """Draws on a source of randomness, and notes each outcome."""

    def __init__(self, source: Random) -> None:
        self._source = source
        self.outcomes: list[Any] = []

    def shuffle(self, cards: Sequence[str]) -> tuple[str, ...]:
        order = self._source.sample(cards, len(cards))
        self.outcomes.append(order)
        return tuple(order)

    def cut(self, size: int) -> int:
        place = self._source.randrange(size)
        self.outcomes.append(place)
        return place


class Replay:
    """Gives a recorder's outcomes back, in order."""

    def __init__(self, outcomes: Iterable[Any]) -> None:
        self._outcomes = iter(outcomes)

    def shuffle(self, cards: Sequence[str]) -> tuple[str, ...]:
        order = tuple(next(self._outcomes))
        if sorted(order) != sorted(cards):
            raise IllegalMove("The recorded shuffle is of other cards.")
        return order

    def cut(self, size: int) -> int:
        return int(next(self._outcomes))


def put(items: tuple[T, ...], index: int, value: T) -> tuple[T, ...]:
    return (*items[:index], value, *items[index + 1 :])


def clockwise(after: int, seats: int) -> list[int]:
    """Every seat, from the left of `after` round to `after` itself."""
    return [(after + step) % seats for step in range(1, seats + 1)]
