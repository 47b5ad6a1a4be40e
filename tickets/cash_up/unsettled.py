"""What may explain a count's difference, or change it later."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from lottery.ledger.models import PaidBy
from lottery.weeks.models import UNSEALED, Lottery
from tickets.cash.models import IN_TURN, CashUp
from tickets.rolls.models import Tally
from tickets.sales.models import Channel, SaleStatus
from tickets.till.models import Flag


def unsettled(
    lottery: Lottery, seller: int | None, *, after: CashUp | None, count: CashUp | None = None
) -> dict[str, Any]:
    """Among the seller's sales since the count `after`, and up to `count`."""
    within = Q(posting__gt=after.through if after else 0)
    if count:
        within &= Q(posting__lte=count.through)
    sales = lottery.sales.filter(within, seller=seller).order_by("pk")
    flags = Flag.objects.filter(sale__lottery=lottery).values_list("sale", flat=True)
    tallies = Tally.objects.filter(
        week__lottery=lottery, week__state__in=UNSEALED, undone=False, is_declared=True
    )
    return {
        "flagged": sales.filter(pk__in=list(flags), status=SaleStatus.SOLD).select_related("flag"),
        "card_voids": sales.filter(
            status=SaleStatus.VOID, paid_by=PaidBy.CARD, channel=Channel.TILL
        ),
        "declared": tallies.filter(sales__in=sales.filter(channel=Channel.ROLL)).distinct(),
    }


def with_declared(counts: QuerySet[CashUp]) -> QuerySet[CashUp]:
    """`is_declared` where takings were read from the money itself, so a match proves nothing."""
    this = {name: OuterRef(OuterRef(name)) for name in ("lottery", "who", *IN_TURN)}
    earlier = CashUp.objects.alias(who=Coalesce("seller", 0)).filter(
        Q(through__lt=this["through"]) | Q(through=this["through"], pk__lt=this["pk"]),
        lottery=this["lottery"],
        who=this["who"],
        undone=False,
    )
    last = earlier.order_by(*IN_TURN).reverse().values("counted_at")[:1]
    since = Coalesce(Subquery(last), "week__opened_at")
    not_counted = Q(cash_up=None) | Q(cash_up__undone=True)
    between = Q(at__gte=since, at__lte=OuterRef("counted_at"))
    tallies = Tally.objects.alias(who=Coalesce("issue__seller", 0)).filter(
        Q(cash_up=OuterRef("pk")) | (not_counted & between),
        week__lottery=OuterRef("lottery"),
        who=OuterRef("who"),
        is_declared=True,
        undone=False,
    )
    return counts.annotate(who=Coalesce("seller", 0), is_declared=Exists(tallies))
