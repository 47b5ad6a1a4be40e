"""A week's standing sales, added up by bundle, channel, seller and link.

A sale never changes but to be withdrawn, and the lock gives a lottery's sales their ids in order.
So a stored count and the sales after it are the whole week, unless one that it counted has been
withdrawn, and then their tickets no longer come to the week's. Nothing has to tell it of a change.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from lottery.rules.house import Price
from lottery.weeks.models import Week
from office.books.reading import fetch
from office.counts.models import WeekCount
from tickets.sales.models import Channel, Sale

# For each way of dividing sales, and each key in it: the sales, tickets and amount.
Cells = dict[str, dict[str, list[int]]]

# The keys that stand for no seller, and for no bundle.
ONLINE, BAR = "online", "bar"
FREE, PAPER, OTHER = "free", "paper", "other"

_GROUPS = """
    SELECT channel, CASE WHEN channel <> 'online' THEN seller_id END, last - first + 1, amount,
        CASE WHEN channel = 'online' THEN
            (SELECT bundle || ' ' || via FROM tickets_order WHERE buyer_id = sale.buyer_id)
        END, count(*)
    FROM tickets_sale sale
    WHERE week_id = %(week)s AND id > %(after)s AND id <= %(through)s AND status = 'sold'
    GROUP BY 1, 2, 3, 4, 5
"""
# The same, of all that has been stored. For so many, a join is quicker than finding each order.
_STORED_GROUPS = """
    SELECT sale.week_id, channel, CASE WHEN channel <> 'online' THEN seller_id END,
        last - first + 1, sale.amount, bundle || ' ' || via, count(*)
    FROM tickets_sale sale JOIN office_weekcount kept USING (week_id)
    LEFT JOIN tickets_order placed ON placed.buyer_id = sale.buyer_id AND channel = 'online'
    WHERE sale.week_id = ANY(%(weeks)s) AND sale.id <= through AND sale.status = 'sold'
    GROUP BY 1, 2, 3, 4, 5, bundle, via
"""


def with_counts(weeks: QuerySet[Week]) -> QuerySet[Any]:
    """In order. Each has the id of its `last_sale`, and whatever was stored."""
    # Given "equals", PostgreSQL may walk back through every later week's sales to find it.
    own = Sale.objects.filter(week__gte=OuterRef("pk"), week__lte=OuterRef("pk"))
    last = own.order_by("-week_id", "-pk").values("pk")[:1]
    found = weeks.select_related("counted", "rule_set").order_by("pk")
    return found.annotate(last_sale=Coalesce(Subquery(last), 0, output_field=Sale._meta.pk))


def stored(week: Week) -> WeekCount | None:
    return getattr(week, "counted", None)


def is_current(week: Any) -> bool:
    kept = stored(week)
    return kept is not None and (kept.through, kept.tickets) == (week.last_sale, week.tickets)


def cells_of(week: Any) -> Cells:
    """Of a week from `with_counts`. Call it on one snapshot."""
    if kept := stored(week):
        since = count_sales(week, kept.through, week.last_sale)
        if kept.tickets + tickets_in(since) == week.tickets:
            return added([kept.cells, since])
    return count_sales(week, 0, week.last_sale)


def count_sales(week: Week, after: int, through: int) -> Cells:
    if through <= after:
        return {}
    return _cells(week, fetch(_GROUPS, week=week.pk, after=after, through=through))


def recount(weeks: Sequence[Week]) -> dict[Week, Cells]:
    """What each one's stored count should be, from one pass over the sales."""
    groups = defaultdict(list)
    for week_id, *group in fetch(_STORED_GROUPS, weeks=[week.pk for week in weeks]):
        groups[week_id].append(group)
    return {week: _cells(week, groups[week.pk]) for week in weeks if stored(week)}


def _cells(week: Week, groups: Iterable[Sequence[Any]]) -> Cells:
    parts = []
    for channel, seller, tickets, amount, order, sales in groups:
        size, _space, via = (order or "0 ").partition(" ")
        keys = {
            "channel": channel,
            "seller": ONLINE if channel == Channel.ONLINE else str(seller or BAR),
            "bundle": _bundle(week, channel, tickets, amount, int(size)),
            **({"link": via} if channel == Channel.ONLINE else {}),
        }
        figures = [sales, sales * tickets, sales * amount]
        parts.append({way: {key: figures} for way, key in keys.items()})
    return added(parts)


def added(parts: Iterable[Cells]) -> Cells:
    total: Cells = {}
    for cells in parts:
        for way, keyed in cells.items():
            sums = total.setdefault(way, {})
            for key, figures in keyed.items():
                sums[key] = [a + b for a, b in zip(sums.get(key, (0, 0, 0)), figures, strict=True)]
    return total


def tickets_in(cells: Cells) -> int:
    return sum(tickets for _sales, tickets, _amount in cells.get("channel", {}).values())


def _bundle(week: Week, channel: str, tickets: int, amount: int, ordered: int) -> str:
    """Its size and price. Only an order records it, but a sale's figures nearly always tell."""
    if not amount:
        return FREE
    prices: Iterable[Price] = week.rules.prices
    if channel == Channel.ONLINE:
        prices = week.rules.prices_online
    paying = [each for each in prices if each.price]
    if channel == Channel.ROLL and len(paying) > 1:
        return PAPER
    fitting = [
        (each.tickets == ordered, each.tickets, each.price)
        for each in paying
        if not tickets % each.tickets and tickets // each.tickets * each.price == amount
    ]
    return "{1} {2}".format(*max(fitting)) if fitting else OTHER
