"""Placing an order, and cancelling one. A buyer has no account, so their link is their key."""

import secrets

from django.db import transaction
from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict
from lottery.languages import offered
from lottery.web.limits import Limit
from lottery.weeks.lock import held, hold_latest_week
from lottery.weeks.models import Lottery
from tickets.buyers.contacts import contact_keys
from tickets.buyers.mail import check_plain_address
from tickets.orders.finding import find_order, new_reference
from tickets.orders.mail import tell_buyer
from tickets.orders.models import Order, OrderStatus
from tickets.orders.terms import check_may_spend, terms_of
from tickets.sales.models import Buyer
from tickets.sales.pricing import (
    if_on_sale,
    priced,
)

# A whole hall may share one address. Each order also sends a mail, so one mailbox gets few.
ORDERS = Limit("orders", 600, minutes=10)
ORDERS_EACH = Limit("orders_of_one", 10, minutes=60)


def place_order(
    *,
    lottery: Lottery,
    bundle: int,
    name: str,
    email: str,
    of_age: bool,
    quantity: int = 1,
    pay_by: str = "",
    envelope: int | None = None,
    may_move: bool = False,
    language: str | None = None,
    week: int | None = None,
    amount: int | None = None,
) -> Order:
    """`week` and `amount` are what the buyer's screen showed."""
    if not of_age:
        raise BadInput(
            "of_age", _("You must be %(age)s or over to play.") % {"age": lottery.minimum_age}
        )
    check_plain_address(email)
    with transaction.atomic():
        open_week, now = hold_latest_week(lottery)
        require_orders(lottery)
        total = priced(if_on_sale(open_week, now), bundle, quantity, envelope, week, amount)
        if not total:
            raise BadInput("bundle", _("Free tickets are given out in person."))
        ways = terms_of(lottery).ways
        if pay_by and pay_by not in ways:
            raise BadInput("pay_by", _("This lottery isn't paid for that way."))
        keys = contact_keys(email)
        check_may_spend(open_week, keys, total)
        ORDERS_EACH.spend(lottery.pk, keys)
        language = offered(language, lottery.locale)
        order = lottery.orders.create(
            week=open_week,
            reference=new_reference(),
            token=secrets.token_urlsafe(16),
            buyer=Buyer.objects.create(name=name, contact=email, language=language),
            bundle=bundle,
            quantity=quantity,
            amount=total,
            envelope=envelope,
            pay_by=pay_by or ways[0],
            may_move=may_move,
        )
        order.received = order.refunded = order.spent = order.credit = 0
        tell_buyer(order)
        return order


def require_orders(lottery: Lottery) -> None:
    if not lottery.takes_orders:
        raise Conflict("orders_off", _("This lottery doesn't take orders online."))


def cancel_order(*, lottery: Lottery, reference: str, by: Actor) -> Order:
    """It also withdraws consent to a move. Whatever was paid becomes a refund due."""
    by.require(Role.SELLER, lottery)
    with held(lottery):
        order = find_order(lottery, reference)
        if order.status == OrderStatus.PAID and not order.is_queued:
            detail = _("This order's tickets are issued. Only a manager can void them.")
            raise Conflict("already_issued", detail)
        if order.is_waiting or order.is_queued:
            record(lottery, "order_cancelled", by=by, order=order.reference)
        status = OrderStatus.CANCELLED if order.is_waiting else order.status
        order.change(status=status, may_move=False, is_queued=False)
        return order
