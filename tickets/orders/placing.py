"""Placing an order, and cancelling one. A buyer has no account, so their link is their key."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from lottery import clock
from lottery.accounts.actor import SYSTEM, Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict, Refusal
from lottery.languages import offered
from lottery.web.commits import Asked, Repeat, commit_together, each_or_refused, or_raise
from lottery.web.limits import Limit
from lottery.weeks.lock import held
from lottery.weeks.models import UNSEALED, Lottery, Week
from tickets.buyers.contacts import contact_keys
from tickets.buyers.mail import check_plain_address
from tickets.links.models import Via
from tickets.links.services import known_code
from tickets.members.finding import recognise
from tickets.members.models import ClubMember
from tickets.orders.details import checked_details, keys_of
from tickets.orders.finding import find_order, new_reference
from tickets.orders.issuing import issue_if_paid
from tickets.orders.mail import tell_buyer
from tickets.orders.models import Order, OrderStatus, OrderTerms
from tickets.orders.terms import check_may_hold, check_may_spend, if_on_sale_online, terms_of
from tickets.orders.ticks import check_weekly
from tickets.sales.models import Buyer
from tickets.sales.pricing import (
    check_second_choice,
    if_on_sale,
    priced,
)

# A whole hall may share one address. Each order also sends a mail, so one mailbox gets few.
ORDERS = Limit("orders", 600, minutes=10)
ORDERS_EACH = Limit("orders_of_one", 10, minutes=60)


@dataclass(frozen=True, kw_only=True)
class OrderRequest(Asked):
    """`week` and `amount` are what the buyer's screen showed."""

    bundle: int
    name: str
    email: str
    of_age: bool
    # From `member_ordering`.
    member: ClubMember | None = None
    quantity: int = 1
    pay_by: str = ""
    envelope: int | None = None
    second_envelope: int | None = None
    may_move: bool = False
    wants_results: bool = False
    # The buyer agrees to the same order in every week, from the card that pays for this one.
    weekly: bool = False
    # Set by the weekly entry that places it, which pays for it too.
    renewal_token: str = ""
    hides_email: bool = False
    language: str | None = None
    week: int | None = None
    amount: int | None = None
    # Those of `DETAILS` that the lottery asks for. To repeat an order, pass its `details_of`.
    details: Mapping[str, Any] = field(default_factory=dict)
    # From `visitor`. A renewal has none.
    ip_address: str = ""
    # The code of the link that brought the buyer.
    via: str = ""


def member_ordering(lottery: Lottery, typed: Mapping[str, Any], visitor: str) -> ClubMember | None:
    """Call it before the order's transaction, which a refusal would roll back."""
    if not (typed.get("member") and lottery.latest_week().rules.members_only):
        return None
    return recognise(lottery, typed["member"], typed.get("name", ""), visitor)


def place_order(*, lottery: Lottery, **fields: Any) -> Order:
    """With the fields of an `OrderRequest`."""
    return or_raise(*place_many(lottery, [OrderRequest(**fields)]))


def place_many(
    lottery: Lottery, requests: Sequence[OrderRequest]
) -> list[Order | Repeat | Exception]:
    def place(week: Week, now: datetime, new: Sequence[OrderRequest]) -> list[Order | Refusal]:
        return each_or_refused(new, partial(_place, week, now, terms_of(lottery)))

    return commit_together(lottery, requests, place)


def _place(week: Week, now: datetime, terms: OrderTerms, asked: OrderRequest) -> Order:
    """It is written at once, since it counts towards the limits of the next in its group."""
    lottery = week.lottery
    if not asked.of_age:
        raise BadInput(
            "of_age", _("You must be %(age)s or over to play.") % {"age": lottery.minimum_age}
        )
    check_plain_address(asked.email)
    require_orders(lottery)
    if_on_sale_online(week, now)
    wanted = asked.bundle, asked.quantity, asked.envelope, asked.week, asked.amount
    total = priced(week, *wanted, online=True)
    check_second_choice(week, asked.envelope, asked.second_envelope)
    if not total:
        raise BadInput("bundle", _("Free tickets are given out in person."))
    if asked.pay_by and asked.pay_by not in terms.ways:
        raise BadInput("pay_by", _("This lottery isn't paid for that way."))
    if asked.weekly:
        check_weekly(terms, asked.pay_by or terms.ways[0])
    keys = contact_keys(asked.email)
    today = now.astimezone(lottery.zone).date()
    details = checked_details(lottery, terms, asked.details, asked.ip_address, today)
    check_may_spend(week, keys + (details.keys if details else []), total, terms)
    # The list may have changed while this waited for the lock.
    member = asked.member and ClubMember.objects.filter(pk=asked.member.pk).first()
    language = offered(asked.language, lottery.locale)
    buyer = Buyer(name=asked.name, contact=asked.email, keys=keys, language=language, member=member)
    check_may_hold(week, buyer, asked.bundle * asked.quantity)
    if not asked.renewal_token:
        ORDERS_EACH.spend(lottery.pk, keys)
    buyer.save()
    if details:
        details.buyer = buyer
        details.save(force_insert=True)
    order = Order.objects.create(
        lottery=lottery,
        week=week,
        reference=new_reference(),
        token=secrets.token_urlsafe(16),
        buyer=buyer,
        bundle=asked.bundle,
        quantity=asked.quantity,
        amount=total,
        envelope=asked.envelope,
        second_envelope=asked.second_envelope,
        pay_by=asked.pay_by or terms.ways[0],
        may_move=asked.may_move,
        wants_results=asked.wants_results,
        via=Via.WEEKLY if asked.renewal_token else known_code(lottery, asked.via),
        saves_card=asked.weekly,
        hides_email=asked.hides_email,
        renewal_token=secrets.token_urlsafe(16) if asked.weekly else asked.renewal_token,
    )
    order.received = order.refunded = order.spent = order.credit = 0
    order.has_payments = False
    if not asked.renewal_token:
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


def reinstate_order(*, lottery: Lottery, reference: str, by: Actor) -> Order:
    """Undo a cancellation or expiry: staff until the seal, and the buyer while sales go on."""
    by.require(Role.SELLER, lottery)
    with held(lottery):
        order = find_order(lottery, reference)
        if order.status not in (OrderStatus.CANCELLED, OrderStatus.EXPIRED):
            return order
        if order.week.state not in UNSEALED:
            detail = _("This order's draw takes no more tickets. Place a new order instead.")
            raise Conflict("week_sealed", detail)
        if by is SYSTEM:
            if_on_sale_online(order.week, clock.now())
        elif order.is_late:
            if_on_sale(order.week, clock.now())
        if not order.buyer.keys:
            raise Conflict("cannot_order", _("This order's buyer has been erased."))
        check_may_spend(order.week, keys_of(order.buyer), order.amount)
        check_may_hold(order.week, order.buyer, order.tickets)
        order.change(status=OrderStatus.WAITING, is_queued=False, is_late=False)
        record(lottery, "order_reinstated", by=by, order=order.reference)
        issue_if_paid(order, by)
        return order
