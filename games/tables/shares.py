"""Whose money a carried pot is, so that it can go back to them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from lottery.money import allocate


@dataclass(frozen=True)
class Share:
    person: str
    name: str
    amount: int
    # The game that left it. What one game leaves always travels together.
    game: int


def total(shares: Iterable[Share]) -> int:
    return sum(share.amount for share in shares)


def left_behind(amount: int, staked: Iterable[Share], game: int) -> list[Share]:
    """`amount`, which no person won, in proportion to what each had put in."""
    weights: Counter[tuple[str, str]] = Counter()
    for share in staked:
        weights[share.person, share.name] += share.amount
    parts = allocate(amount, list(weights.values())) if amount else []
    return [Share(*who, part, game) for who, part in zip(weights, parts, strict=False) if part]
