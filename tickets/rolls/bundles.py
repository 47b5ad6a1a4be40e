"""What a number of tickets can have been sold for, when they are sold in bundles."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor

from lottery.rules.house import Price

# Beyond this many steps, the limits set by the price of one ticket are close enough.
_MOST_STEPS = 200_000


def possible_takings(prices: Sequence[Price], tickets: int) -> tuple[int, int] | None:
    """The least and the most, or None if no mix of bundles makes that many tickets."""
    least = _cheapest(prices, tickets)
    most = _cheapest([Price(each.tickets, -each.price) for each in prices], tickets)
    return None if least is None or most is None else (least, -most)


def rough_takings(prices: Sequence[Price], tickets: int) -> tuple[int, int]:
    """The least and the most, if a bundle could be split."""
    rates = [_rate(price) for price in prices]
    return floor(min(rates) * tickets), ceil(max(rates) * tickets)


def _rate(price: Price) -> Fraction:
    return Fraction(price.price, price.tickets)


def _cheapest(prices: Sequence[Price], tickets: int) -> int | None:
    best = min(prices, key=_rate)
    # Among any `best.tickets` other bundles, some add up to a whole number of the best one.
    others = best.tickets * max(price.tickets for price in prices)
    bulk = max(0, tickets - others) // best.tickets
    rest = tickets - bulk * best.tickets
    if rest * len(prices) > _MOST_STEPS:
        return floor(_rate(best) * tickets)
    costs = {0: 0}
    for count in range(1, rest + 1):
        if ways := [
            costs[count - p.tickets] + p.price for p in prices if count - p.tickets in costs
        ]:
            costs[count] = min(ways)
    return costs[rest] + bulk * best.price if rest in costs else None
