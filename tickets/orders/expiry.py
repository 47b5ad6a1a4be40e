"""Unpaid orders, as their week is sealed or called off."""

from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from lottery.accounts.actor import Actor
from lottery.activity.log import record
from lottery.weeks.models import Week
from tickets.orders.finding import orders_of
from tickets.orders.mail import tell_buyer
from tickets.orders.models import OrderStatus
from tickets.outstanding import Outstanding


def unpaid_orders(week: Week) -> int:
    return week.orders.filter(status=OrderStatus.WAITING).count()


def awaited_payments(week: Week) -> Iterator[Outstanding]:
    if unpaid := unpaid_orders(week):
        detail = ngettext(
            "%d online order is unpaid, and will expire at the seal. Look for its payment first.",
            "%d online orders are unpaid, and will expire at the seal."
            " Look for their payments first.",
            unpaid,
        )
        path = reverse("orders", args=[week.lottery.slug])
        yield Outstanding("unpaid_orders", detail % unpaid, path, _("See the orders"))


def expire_orders(week: Week, by: Actor) -> None:
    """Call it with the lottery locked. A short payment becomes a refund due."""
    unpaid = week.orders.filter(status=OrderStatus.WAITING)
    if not (ids := list(unpaid.values_list("pk", flat=True))):
        return
    unpaid.update(status=OrderStatus.EXPIRED, is_queued=False)
    for order in orders_of(week.lottery).in_credit().filter(pk__in=ids):
        tell_buyer(order)
    record(week.lottery, "orders_expired", by=by, week=week.number, count=len(ids))
