"""A buyer changes their own limits."""

from datetime import timedelta

from django.db import transaction
from django.utils.translation import gettext as _

from lottery.clock import Clock
from lottery.errors import BadInput, Conflict
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery
from tickets.buyers.contacts import contact_keys
from tickets.buyers.mail import in_language
from tickets.buyers.models import OwnLimit
from tickets.orders.mail import tell_buyer
from tickets.orders.models import Order, OrderStatus
from tickets.orders.own_limits import check_own_limits
from tickets.sales.pricing import LARGEST_SALE

# A limit falls at once, and rises only after this.
COOLING_OFF = timedelta(days=7)


@transaction.atomic
def set_own_limits(*, lottery: Lottery, email: str, **limits: int | None) -> list[str]:
    """`limits` are by `Period`, and None is no limit. Call it only for the mailbox's owner.

    The answer is a sentence for each unpaid order that had to be cancelled.
    """
    keys = contact_keys(email)
    mine = {"organisation_id": lottery.organisation_id, "currency": lottery.currency_code}
    with held(lottery):
        for period, amount in limits.items():
            if amount is not None and not 0 < amount <= LARGEST_SALE:
                detail = _("Give a limit above zero. To spend nothing, take a break from playing.")
                raise BadInput(period, detail)
            rows = OwnLimit.objects.filter(**mine, keys=keys, period=period)
            if amount is not None:
                rows.filter(amount__gte=amount).delete()
            rows.filter(until=None).update(until=Clock() + COOLING_OFF)
            if amount is not None:
                OwnLimit.objects.create(**mine, keys=keys, period=period, amount=amount)
        unpaid = Order.objects.with_money().filter(
            lottery__organisation=lottery.organisation_id,
            buyer__keys__overlap=keys,
            status=OrderStatus.WAITING,
        )
        return [_news(order) for order in unpaid.order_by("-pk") if _cancel_if_over(order, keys)]


def _cancel_if_over(order: Order, keys: list[str]) -> bool:
    """That ends its card session too, and money that still comes for it goes back."""
    try:
        check_own_limits(order.week, keys, 0)
    except Conflict:
        ended = {"status": OrderStatus.CANCELLED, "may_move": False, "is_queued": False}
        if Order.objects.filter(pk=order.pk, status=OrderStatus.WAITING).update(**ended):
            vars(order).update(ended)
            with in_language(order.buyer.language, order.lottery):
                tell_buyer(order, news=_news(order))
            return True
    return False


def _news(order: Order) -> str:
    return _("Order %s would pass your limit, so it is cancelled.") % order
