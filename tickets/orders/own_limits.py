"""What a buyer lets themselves spend online, in all of an organisation's lotteries."""

from datetime import timedelta

from django.db.models import Q, QuerySet, Sum
from django.utils.translation import gettext as _

from lottery.clock import Clock
from lottery.errors import Conflict
from lottery.prepared import Query, given
from lottery.weeks.models import Lottery, Week
from tickets.buyers.models import OwnLimit, Period
from tickets.orders.models import Order, OrderStatus
from tickets.sales.models import Buyer, Channel, Sale

MONTH = timedelta(days=30)

_IN_FORCE = Query(
    lambda: (
        OwnLimit.objects.in_force()
        .filter(
            organisation=given("owner"), currency=given("currency"), keys__overlap=given("keys")
        )
        .order_by("amount")
    )
)


def own_limits(lottery: Lottery, keys: list[str]) -> list[OwnLimit]:
    """Lowest first. Each but the last of its period is waiting to give way to a higher one."""
    return _IN_FORCE.all(owner=lottery.organisation_id, currency=lottery.currency_code, keys=keys)


def forget_lapsed_limits() -> None:
    OwnLimit.objects.filter(until__lt=Clock()).delete()


def spent_online(week: Week, keys: list[str], period: str) -> int:
    """Unpaid orders count, since any of them may yet be paid."""
    lottery = week.lottery
    # Fetched first, or PostgreSQL expects thousands and reads the week's sales instead.
    buyers = list(Buyer.objects.filter(keys__overlap=keys).values_list("pk", flat=True))
    ours = Q(
        buyer__in=buyers,
        lottery__organisation=lottery.organisation_id,
        lottery__currency_code=lottery.currency_code,
    )
    unpaid = Order.objects.filter(ours, status=OrderStatus.WAITING)
    bought = Sale.objects.sold().filter(ours, channel=Channel.ONLINE)
    if period == Period.DRAW:
        return _total(unpaid.filter(week=week)) + _total(bought.filter(week=week))
    return _total(unpaid) + _total(bought.filter(sold_at__gt=Clock() - MONTH))


def _total(rows: QuerySet[Order] | QuerySet[Sale]) -> int:
    return int(rows.aggregate(n=Sum("amount", default=0))["n"])


def check_own_limits(week: Week, keys: list[str], amount: int) -> None:
    for limit in own_limits(week.lottery, keys):
        if spent_online(week, keys, limit.period) + amount > limit.amount:
            # Anyone can type any address, so this gives no figure.
            detail = _(
                "This order would pass the limit for this address, counting any that are still"
                " unpaid. “My tickets” shows your limits."
            )
            raise Conflict("over_limit", detail, field="quantity")
