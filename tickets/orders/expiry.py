"""Unpaid orders, as their week is sealed or called off."""

from django.utils.translation import ngettext

from lottery.accounts.actor import Actor
from lottery.activity.log import record
from lottery.weeks.models import Week
from tickets.orders.finding import orders_of
from tickets.orders.mail import tell_buyer
from tickets.orders.models import OrderStatus


def unpaid_orders(week: Week) -> int:
    return week.orders.filter(status=OrderStatus.WAITING).count()


def expire_orders(week: Week, by: Actor) -> None:
    """Call it with the lottery locked. A short payment becomes a refund due."""
    unpaid = week.orders.filter(status=OrderStatus.WAITING)
    if not (ids := list(unpaid.values_list("pk", flat=True))):
        return
    unpaid.update(status=OrderStatus.EXPIRED, is_queued=False)
    for order in orders_of(week.lottery).in_credit().filter(pk__in=ids):
        tell_buyer(order)
    summary = ngettext("%d unpaid order expired.", "%d unpaid orders expired.", len(ids))
    record(week.lottery, "orders_expired", summary % len(ids), by=by, week=week.number)
