"""Who pays whom, so that balances that sum to zero are settled in few payments."""

from collections.abc import Iterator, Mapping
from itertools import combinations

# Among more people than this, only pairs who cancel out are looked for.
SEARCHED = 14


def payments(balances: Mapping[str, int]) -> list[tuple[str, str, int]]:
    """Payer, payee and amount. Each group that can settle among itself saves one payment."""
    owed = {who: amount for who, amount in balances.items() if amount}
    return [payment for group in _groups(owed) for payment in _largest_first(group)]


def _groups(owed: dict[str, int]) -> Iterator[dict[str, int]]:
    size = 2
    while 2 * size <= len(owed) and (size == 2 or len(owed) <= SEARCHED):
        level = (some for some in combinations(owed, size) if not sum(map(owed.__getitem__, some)))
        if group := next(level, None):
            yield {who: owed.pop(who) for who in group}
        else:
            size += 1
    yield owed


def _largest_first(owed: dict[str, int]) -> Iterator[tuple[str, str, int]]:
    while any(owed.values()):
        payer, payee = min(owed, key=owed.__getitem__), max(owed, key=owed.__getitem__)
        amount = min(-owed[payer], owed[payee])
        assert amount > 0, "The balances don't sum to zero."
        owed[payer] += amount
        owed[payee] -= amount
        yield payer, payee, amount
