"""Turning an order's money into tickets, in its own week or, with consent, in the next."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from lottery.accounts.actor import SYSTEM, Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import Conflict
from lottery.journal.store import board_of
from lottery.ledger.models import BY_STRIPE
from lottery.rules.house import WhenTaken
from lottery.sweeps import carrying_on
from lottery.web.commits import or_raise
from lottery.weeks.lock import locked
from lottery.weeks.models import UNSEALED, Lottery, Status, Week
from tickets.links.models import Via
from tickets.orders.details import keys_of
from tickets.orders.finding import find_order, orders_of, standing_payments
from tickets.orders.mail import tell_buyer
from tickets.orders.models import Order, OrderStatus
from tickets.orders.terms import check_may_hold, check_may_spend, purchase
from tickets.sales.models import Sale
from tickets.sales.pricing import week_on_sale
from tickets.sales.selling import SaleRequest, sell_many


def issue_if_paid(order: Order, by: Actor) -> None:
    issue_those_paid([(order, by)])


def issue_those_paid(orders: Sequence[tuple[Order, Actor]]) -> None:
    """Call it with the lottery locked. A suspended lottery issues nothing until it is resumed."""
    due = []
    for order, by in orders:
        if order.is_waiting and not order.to_pay:
            if order.lottery.status == Status.SUSPENDED:
                order.change(is_queued=True)
            else:
                due.append((order, _sale_for(order, order.week, order.tickets, order.amount, by)))
    _issue(due)


def move_order(*, lottery: Lottery, reference: str, consent: bool, by: Actor) -> Order:
    """Put a refund due towards the next draw: now if that is on sale, or else once it is."""
    by.require(Role.SELLER, lottery)
    if not consent:
        raise Conflict("no_consent", _("Money is moved only if the buyer agrees."), field="consent")
    with locked(lottery, urgent=False):
        order = find_order(lottery, reference)
        if order.is_queued:
            return order
        if not order.refund_due:
            raise Conflict("nothing_due", _("This order has no money left over to move."))
        purchase(order, lottery.latest_week())
        order.change(is_queued=True, may_move=False)
        record(lottery, "order_moved", by=by, order=order.reference, amount=order.credit)
        _move(order, by)
        tell_buyer(order)
        return order


def go_on_with(order: Order, by: Actor) -> None:
    """Call it with the lottery locked. Money that can't be moved is a refund due again."""
    try:
        with transaction.atomic():
            issue_if_paid(order, by) if order.is_waiting else _move(order, by)
    except Conflict:
        order.change(is_queued=False)


def issue_held_orders(week: Week, by: Actor) -> None:
    """As a suspension ends, with the lottery locked. A seal before the sweep would expire them."""
    held = orders_of(week.lottery).filter(week=week, status=OrderStatus.WAITING, is_queued=True)
    for order in held.order_by("pk"):
        go_on_with(order, by)
        if not order.is_queued:
            tell_buyer(order)


def issue_queued_orders() -> None:
    """The sweep. It passes over lotteries that could sell nothing now."""
    queued = Order.objects.filter(is_queued=True).exclude(lottery__status=Status.SUSPENDED)
    for waiting in queued.select_related("lottery").order_by("pk"):
        lottery = waiting.lottery
        with carrying_on("Moving order", waiting.pk):
            latest = lottery.latest_week()
            is_next = latest.state in UNSEALED and latest.pk != waiting.week_id
            if not (is_next or lottery.has_ended or waiting.status != OrderStatus.PAID):
                continue
            with locked(lottery, urgent=False):
                order = find_order(lottery, waiting.reference)
                if order.is_queued:
                    go_on_with(order, SYSTEM)
                    if not order.is_queued:
                        tell_buyer(order)


def _move(order: Order, by: Actor) -> None:
    order.lottery.require_not_ended()
    try:
        week = week_on_sale(order.lottery)
    except Conflict:
        return
    if order.status == OrderStatus.PAID and week.pk == order.week_id:
        return
    price, quantity = purchase(order, week)
    amount = price.price * quantity
    check_may_spend(week, keys_of(order.buyer), amount)
    check_may_hold(week, order.buyer, price.tickets * quantity)
    if order.status == OrderStatus.PAID:
        _issue([(order, _sale_for(order, week, price.tickets * quantity, amount, by))])
        return
    bought = {"week": week, "bundle": price.tickets, "quantity": quantity, "amount": amount}
    order.change(status=OrderStatus.WAITING, is_queued=False, is_late=False, **bought)
    issue_if_paid(order, by)


def envelopes_for(order: Order | Sale, week: Week) -> tuple[int | None, int | None]:
    """An order that is moved to a later week, or repeated, may name envelopes since opened."""
    rules = week.rules
    if not (order.envelope and rules.pre_chosen):
        return None, None
    board, second = board_of(week), order.second_envelope if rules.second_choice else None
    if order.envelope in board.envelopes:
        return order.envelope, second
    # A blank stub would lose the number that these rules start from.
    starts_from_it = rules.envelope_taken in (WhenTaken.NEXT_HIGHER, WhenTaken.NEAREST)
    if starts_from_it or second in board.envelopes:
        return board.instead_of(order.envelope, second), None
    return None, None


def _sale_for(order: Order, week: Week, tickets: int, amount: int, by: Actor) -> SaleRequest:
    envelope, second = envelopes_for(order, week)
    ways = [payment.paid_by for payment in standing_payments(order)]
    # A sign-up that is paid some other way saves no card, and so begins nothing.
    is_weekly = BY_STRIPE in ways or order.via == Via.WEEKLY
    return SaleRequest(
        by=by,
        ordered_by=order.buyer,
        week=week.number,
        bundle=tickets,
        amount=amount,
        paid_by=ways[-1],
        envelope=envelope,
        second_envelope=second,
        weekly_url=order.weekly_url if is_weekly else "",
    )


def _issue(due: Sequence[tuple[Order, SaleRequest]]) -> None:
    if not due:
        return
    orders, requests = zip(*due, strict=True)
    issued = {"status": OrderStatus.PAID, "may_move": False, "is_queued": False}
    for order, outcome in zip(orders, sell_many(orders[0].lottery, requests), strict=True):
        amount = or_raise(outcome).amount
        vars(order).update(issued, spent=order.spent + amount, credit=order.credit - amount)
    Order.objects.filter(pk__in=[order.pk for order in orders]).update(**issued)
