"""Confirming that money arrived for an order."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from lottery import formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict, Refusal
from lottery.ledger.models import Account, PaidBy, Posting
from lottery.ledger.postings import move, post_many
from lottery.lifecycle.calendar import sales_ended_at
from lottery.web.commits import Asked, Repeat, accepted, commit_together, each_or_refused, or_raise
from lottery.weeks.lock import held
from lottery.weeks.models import UNSEALED, Lottery, Week
from tickets.orders.finding import find_order, payments_of, squeezed
from tickets.orders.issuing import go_on_with, issue_those_paid
from tickets.orders.mail import tell_buyer
from tickets.orders.models import Order, OrderStatus, PayBy, Payment
from tickets.sales.pricing import LARGEST_SALE


@dataclass(frozen=True, kw_only=True)
class PaymentRequest(Asked):
    """Confirming twice records once. A further payment has a `number`, or its own `payment_id`.

    With no `paid_at`, the caller vouches that the money came before sales closed.
    """

    reference: str
    by: Actor
    amount: int | None = None
    paid_by: str = ""
    paid_at: datetime | None = None
    payment_id: str = ""
    number: int | None = None

    def touches(self) -> list[Hashable]:
        return [*super().touches(), squeezed(self.reference)]


def confirm_payment(*, lottery: Lottery, **fields: Any) -> Order:
    """With the fields of a `PaymentRequest`."""
    return or_raise(*confirm_many(lottery, [PaymentRequest(**fields)]))


def confirm_many(
    lottery: Lottery, requests: Sequence[PaymentRequest]
) -> list[Order | Repeat | Exception]:
    return commit_together(lottery, requests, _confirm)


def _confirm(
    week: Week, now: datetime, requests: Sequence[PaymentRequest]
) -> list[Order | Refusal]:
    outcomes = each_or_refused(requests, partial(_decide, week.lottery))
    new = [(asked, payment) for asked, payment in accepted(requests, outcomes) if payment.amount]
    _record(week, [(payment, asked.by) for asked, payment in new])
    for asked, payment in new:
        order = payment.order
        if order.is_waiting and asked.paid_at and _had_closed(order.week, asked.paid_at):
            order.change(status=OrderStatus.EXPIRED)
        if order.status == OrderStatus.EXPIRED and order.may_move:
            order.change(is_queued=True, may_move=False)
            go_on_with(order, asked.by)
    issue_those_paid([(payment.order, asked.by) for asked, payment in new])
    for _asked, payment in new:
        tell_buyer(payment.order)
    return [each if isinstance(each, Refusal) else each.order for each in outcomes]


def _decide(lottery: Lottery, asked: PaymentRequest) -> Payment:
    """The payment to record, which is of nothing if it has been recorded already."""
    asked.by.require(Role.SELLER, lottery)
    if asked.amount is not None and not 0 < asked.amount <= LARGEST_SALE:
        raise BadInput("amount", _("Give the amount that arrived, above zero."))
    order = find_order(lottery, asked.reference)
    if _is_repeat(order, asked.amount, asked.payment_id, asked.number):
        return Payment(order=order, amount=0)
    usual = PaidBy.TRANSFER if order.pay_by == PayBy.TRANSFER else PaidBy.CASH
    amount = asked.amount or order.to_pay or order.amount
    return Payment(
        order=order, amount=amount, paid_by=asked.paid_by or usual, payment_id=asked.payment_id
    )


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
        undoing = Payment(order=order, amount=-standing[-1].amount, paid_by=standing[-1].paid_by)
        _record(lottery.latest_week(), [(undoing, by)], reason)
        # With its tickets void and its money gone, the buyer may still pay for it in time.
        reopens = order.status == OrderStatus.PAID and not order.spent
        status = OrderStatus.WAITING if order.week.state in UNSEALED else OrderStatus.EXPIRED
        order.change(is_queued=False, status=status if reopens else order.status)
        return order


def standing_payments(order: Order) -> list[Payment]:
    standing: list[Payment] = []
    for payment in payments_of(order) if order.received else ():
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


def _record(week: Week, payments: Sequence[tuple[Payment, Actor]], reason: str = "") -> None:
    """Unsaved payments, each with whoever confirmed it."""
    drafts = [
        (
            Posting(
                kind="order_payment",
                week=week.number,
                subject=f"order {payment.order}",
                memo=reason,
                is_reversal=payment.amount < 0,
                user_id=by.user_id,
            ),
            move(payment.amount, debit=PaidBy(payment.paid_by).account, credit=Account.REFUNDS_DUE),
        )
        for payment, by in payments
    ]
    for (payment, by), posting in zip(payments, post_many(week.lottery, drafts), strict=True):
        assert posting
        order, amount = payment.order, payment.amount
        payment.posting, payment.user_id = posting, by.user_id
        order.received, order.credit = order.received + amount, order.credit + amount
        kind = "taken_back" if amount < 0 else "confirmed"
        record(
            week.lottery,
            "order_payment",
            by=by,
            week=week.number,
            kind=kind,
            order=order.reference,
            amount=abs(amount),
            reason=reason,
        )
    Payment.objects.bulk_create(payment for payment, _by in payments)


def _had_closed(week: Week, moment: datetime) -> bool:
    ended = sales_ended_at(week)
    return ended is not None and ended <= moment
