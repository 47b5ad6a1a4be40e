"""Confirming that money arrived for an order."""

from datetime import datetime

from django.utils.translation import gettext as _

from lottery import formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict
from lottery.ledger.models import Account, PaidBy
from lottery.ledger.postings import move, post
from lottery.lifecycle.calendar import sales_ended_at
from lottery.weeks.lock import held, locked
from lottery.weeks.models import UNSEALED, Lottery, Week
from tickets.orders.finding import find_order, payments_of
from tickets.orders.issuing import go_on_with, issue_if_paid
from tickets.orders.mail import tell_buyer
from tickets.orders.models import Order, OrderStatus, PayBy, Payment
from tickets.sales.pricing import LARGEST_SALE


def confirm_payment(
    *,
    lottery: Lottery,
    reference: str,
    by: Actor,
    amount: int | None = None,
    paid_by: str = "",
    paid_at: datetime | None = None,
    payment_id: str = "",
    number: int | None = None,
) -> Order:
    """Confirming twice records once. A further payment has a `number`, or its own `payment_id`.

    With no `paid_at`, the caller vouches that the money came before sales closed.
    """
    by.require(Role.SELLER, lottery)
    if amount is not None and not 0 < amount <= LARGEST_SALE:
        raise BadInput("amount", _("Give the amount that arrived, above zero."))
    with locked(lottery, urgent=False):
        order = find_order(lottery, reference)
        if _is_repeat(order, amount, payment_id, number):
            return order
        usual = PaidBy.TRANSFER if order.pay_by == PayBy.TRANSFER else PaidBy.CASH
        amount = amount or order.to_pay or order.amount
        _record(order, amount, paid_by or usual, by, payment_id)
        if order.is_waiting and paid_at and _had_closed(order.week, paid_at):
            order.change(status=OrderStatus.EXPIRED)
        if order.status == OrderStatus.EXPIRED and order.may_move:
            order.change(is_queued=True, may_move=False)
            go_on_with(order, by)
        else:
            issue_if_paid(order, by)
        tell_buyer(order)
        return order


def take_back_payment(*, lottery: Lottery, reference: str, reason: str, by: Actor) -> Order:
    """The last payment was confirmed by mistake, or it bounced. Void its tickets first."""
    by.require(Role.MANAGER, lottery)
    with held(lottery):
        order = find_order(lottery, reference)
        if not (standing := standing_payments(order)):
            raise Conflict("nothing_due", _("This order has no payment to take back."))
        if standing[-1].amount > order.credit:
            detail = _("That money has bought tickets or been refunded. Void the tickets first.")
            raise Conflict("already_issued", detail)
        _record(order, -standing[-1].amount, standing[-1].paid_by, by, reason=reason)
        # With its tickets void and its money gone, the buyer may still pay for it in time.
        reopens = order.status == OrderStatus.PAID and not order.spent
        status = OrderStatus.WAITING if order.week.state in UNSEALED else OrderStatus.EXPIRED
        order.change(is_queued=False, status=status if reopens else order.status)
        return order


def standing_payments(order: Order) -> list[Payment]:
    standing: list[Payment] = []
    for payment in payments_of(order):
        standing = [*standing, payment] if payment.amount > 0 else standing[:-1]
    return standing


def _is_repeat(order: Order, amount: int | None, payment_id: str, number: int | None) -> bool:
    earlier = standing_payments(order)
    if number and number > len(earlier) + 1:
        raise BadInput("number", _("The next payment is number %d.") % (len(earlier) + 1))
    same = [payment for payment in earlier if payment_id and payment.payment_id == payment_id]
    if not same and number:
        same = earlier[number - 1 : number]
    elif not same:
        # Staff may have confirmed by hand the very transfer that the bank now reports.
        same = [payment for payment in earlier if not (payment_id and payment.payment_id)]
    is_same_sum = amount in [payment.amount for payment in same] if amount else not order.to_pay
    if same and not is_same_sum:
        detail = _(
            "Order %(order)s already has a payment of %(amount)s. If more has arrived, confirm it"
            " as payment number %(number)d."
        ) % {
            "order": order,
            "amount": formats.money(same[-1].amount, order.lottery),
            "number": len(earlier) + 1,
        }
        raise Conflict("already_confirmed", detail)
    return bool(same)


def _record(
    order: Order, amount: int, paid_by: str, by: Actor, payment_id: str = "", reason: str = ""
) -> None:
    lottery, week = order.lottery, order.lottery.latest_week().number
    legs = move(amount, debit=PaidBy(paid_by).account, credit=Account.REFUNDS_DUE)
    posting = post(
        lottery,
        "order_payment",
        legs,
        by=by,
        week=week,
        subject=f"order {order}",
        memo=reason,
        is_reversal=amount < 0,
    )
    assert posting
    order.payments.create(
        amount=amount, paid_by=paid_by, payment_id=payment_id, posting=posting, user_id=by.user_id
    )
    order.received, order.credit = order.received + amount, order.credit + amount
    kind = "taken_back" if amount < 0 else "confirmed"
    record(
        lottery,
        "order_payment",
        by=by,
        week=week,
        kind=kind,
        order=order.reference,
        amount=abs(amount),
        reason=reason,
    )


def _had_closed(week: Week, moment: datetime) -> bool:
    ended = sales_ended_at(week)
    return ended is not None and ended <= moment
