"""Unpaid orders, as their week is sealed or called off, and if its seal is withdrawn."""

from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from lottery import clock
from lottery.accounts.actor import Actor
from lottery.activity.log import record
from lottery.weeks.models import UNSEALED, Week
from tickets.buyers.excluded import excluded_among
from tickets.orders.details import keys_of
from tickets.orders.finding import orders_of
from tickets.orders.issuing import issue_those_paid
from tickets.orders.mail import tell_buyer
from tickets.orders.models import OrderStatus, PayBy
from tickets.outstanding import Outstanding


def unpaid_orders(week: Week) -> int:
    return week.orders.filter(status=OrderStatus.WAITING).count()


def awaited_payments(week: Week) -> Iterator[Outstanding]:
    """A card order that was left unpaid has no payment for anyone to look for."""
    if unpaid := week.orders.filter(status=OrderStatus.WAITING).exclude(pay_by=PayBy.CARD).count():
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


def revive_orders(week: Week, by: Actor) -> None:
    """Call it with the lottery locked, once a seal is withdrawn or sales go on again.

    An order stays expired if it was refunded, or its buyer was erased or has since been excluded.
    """
    if week.state not in UNSEALED:
        return
    lottery = week.lottery
    expired = orders_of(lottery).filter(week=week, status=OrderStatus.EXPIRED).order_by("pk")
    if not week.is_selling(clock.now()):
        expired = expired.filter(is_late=False)
    orders = [order for order in expired if order.buyer.keys and not order.refunded]
    keys = {order: keys_of(order.buyer) for order in orders}
    excluded = excluded_among(lottery, [key for theirs in keys.values() for key in theirs])
    if not (orders := [order for order in orders if excluded.isdisjoint(keys[order])]):
        return
    for order in orders:
        # Consent to a move still holds, should it miss this draw after all.
        may_move = order.may_move or order.is_queued
        order.change(status=OrderStatus.WAITING, is_queued=False, is_late=False, may_move=may_move)
    record(lottery, "orders_revived", by=by, week=week.number, count=len(orders))
    issue_those_paid([(order, by) for order in orders])
    week.refresh_from_db(fields=["sales", "tickets"])
