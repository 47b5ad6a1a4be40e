"""Money for an order: confirming that it arrived, passing on what is spare, and taking it back."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial
from typing import Any

from django.utils.translation import gettext as _

from lottery import clock, formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict, Refusal
from lottery.ledger.models import BY_STRIPE, Account, PaidBy, Posting, account_for
from lottery.ledger.postings import move, post_many
from lottery.lifecycle.calendar import sales_ended_at
from lottery.web.commits import Asked, Repeat, accepted, commit_together, each_or_refused, or_raise
from lottery.weeks.lock import held
from lottery.weeks.models import UNSEALED, Lottery, Week
from tickets.cash.restating import count_holding, redo_payment, restate_count, restated_for_orders
from tickets.orders.finding import card_money, find_order, squeezed, standing_payments
from tickets.orders.issuing import go_on_with, issue_if_paid, issue_those_paid
from tickets.orders.mail import tell_buyer
from tickets.orders.models import Order, OrderStatus, PayBy, Payment, PaymentName
from tickets.orders.repeats import already_used, named_elsewhere, repeated
from tickets.orders.terms import check_may_hold
from tickets.sales.models import Channel, Sale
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
    # Off for a payment that is being entered again, whose buyer has heard of it.
    tells_buyer: bool = True

    def touches(self) -> list[Hashable]:
        named = [("payment", self.payment_id)] if self.payment_id else []
        return [*super().touches(), squeezed(self.reference), *named]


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
    _name(week.lottery, {asked.payment_id: payment for asked, payment in new if asked.payment_id})
    for asked, payment in new:
        order = payment.order
        came_late = asked.paid_at and _had_closed(order.week, asked.paid_at)
        if came_late and order.status != OrderStatus.PAID:
            status = OrderStatus.EXPIRED if order.is_waiting else order.status
            order.change(status=status, is_late=True)
        if order.status == OrderStatus.EXPIRED and order.may_move:
            order.change(is_queued=True, may_move=False)
            go_on_with(order, asked.by)
    issue_those_paid([(payment.order, asked.by) for asked, payment in new])
    for asked, payment in new:
        if asked.tells_buyer:
            tell_buyer(payment.order)
    return [each if isinstance(each, Refusal) else each.order for each in outcomes]


def _decide(lottery: Lottery, asked: PaymentRequest) -> Payment:
    """The payment to record, which is of nothing if the money has been recorded already."""
    asked.by.require(Role.SELLER, lottery)
    if asked.amount is not None and not 0 < asked.amount <= LARGEST_SALE:
        raise BadInput("amount", _("Give the amount that arrived, above zero."))
    order = find_order(lottery, asked.reference)
    if earlier := named_elsewhere(order, asked.payment_id):
        _share(earlier, order, asked)
    elif same := repeated(order, asked.amount, asked.payment_id, asked.number, asked.paid_by):
        if asked.payment_id and not same.payment_id:
            _name(lottery, {asked.payment_id: same})
    else:
        usual = PaidBy.CASH if order.pay_by == PayBy.BAR else PaidBy.TRANSFER
        amount = asked.amount or order.to_pay or order.amount
        return Payment(
            order=order, amount=amount, paid_by=asked.paid_by or usual, payment_id=asked.payment_id
        )
    return Payment(order=order, amount=0)


def _share(earlier: Payment, order: Order, asked: PaymentRequest) -> None:
    """One transfer for two of a buyer's orders: the second is paid from what the first left."""
    source = earlier.order
    amount = min(source.refund_due, order.to_pay, earlier.amount)
    is_same_buyer = set(source.buyer.keys) & set(order.buyer.keys)
    if not (amount and is_same_buyer and asked.amount in (None, amount, earlier.amount)):
        raise already_used(earlier, asked.payment_id)
    _pass_on(source, order, amount, asked.by, asked.payment_id)


def pay_another_order(
    *, lottery: Lottery, reference: str, order: str, consent: bool, by: Actor
) -> Order:
    """Put the refund due on `reference` towards the unpaid `order`, which is returned."""
    by.require(Role.SELLER, lottery)
    if not consent:
        raise Conflict("no_consent", _("Money is moved only if the buyer agrees."), field="consent")
    with held(lottery):
        source, unpaid = find_order(lottery, reference), find_order(lottery, order)
        if not source.refund_due:
            raise Conflict("nothing_due", _("This order has no money left over to move."))
        if not unpaid.to_pay:
            detail = _("Order %s isn't waiting for a payment.") % unpaid
            raise Conflict("nothing_due", detail, field="order")
        _pass_on(source, unpaid, min(source.refund_due, unpaid.to_pay), by)
        return unpaid


def _pass_on(source: Order, order: Order, amount: int, by: Actor, payment_id: str = "") -> None:
    """The money stays a refund due, so both rows cite the posting by which it arrived."""
    is_late = source.is_late and source.week_id == order.week_id
    if is_late and not order.week.is_selling(clock.now()):
        raise Conflict("sales_closed", _("That money arrived after sales closed."))
    if card_money(source):
        # Its refund, and any dispute, follow the order that the card paid for.
        detail = _("That money came by card, so it can be refunded, but can't pay another order.")
        raise Conflict("paid_by_card", detail)
    arrived = [each for each in standing_payments(source) if each.paid_by != BY_STRIPE][-1]
    both = {"paid_by": arrived.paid_by, "posting_id": arrived.posting_id, "user_id": by.user_id}
    _save(
        Payment(order=source, other_order=order, amount=-amount, **both),
        Payment(order=order, other_order=source, amount=amount, payment_id=payment_id, **both),
    )
    record(
        order.lottery,
        "order_passed_on",
        by=by,
        order=source.reference,
        to=order.reference,
        amount=amount,
    )
    issue_if_paid(order, by)
    tell_buyer(order)


def take_back_payment(
    *, lottery: Lottery, reference: str, reason: str, by: Actor, number: int | None = None
) -> Order:
    """A payment was confirmed by mistake, or it bounced: the last, or the one with this `number`.

    Money that came from another order goes back to it.
    """
    by.require(Role.MANAGER, lottery)
    with held(lottery):
        order = find_order(lottery, reference)
        if not (standing := standing_payments(order)):
            raise Conflict("nothing_due", _("This order has no payment to take back."))
        if number is not None and not 0 < number <= len(standing):
            raise BadInput("number", _("This order's last payment is number %d.") % len(standing))
        mistaken = standing[number - 1 if number else -1]
        if mistaken.paid_by == BY_STRIPE and not mistaken.other_order_id:
            detail = _("Stripe took that payment. Void its tickets, and it goes back to the card.")
            raise Conflict("paid_by_card", detail)
        if mistaken.amount > order.credit:
            raise Conflict("already_issued", _what_stands_on(order))
        if mistaken.other_order_id:
            _pass_back(order, mistaken, reason, by)
        else:
            undoing = Payment(
                order=order, amount=-mistaken.amount, paid_by=mistaken.paid_by, undoes=mistaken
            )
            _record(lottery.latest_week(), [(undoing, by)], reason)
            if mistaken.paid_by == PaidBy.CASH:
                redo_payment(mistaken.posting, undoing.posting, mistaken.amount, by)
        # With its tickets void and its money gone, the buyer may still pay for it in time.
        reopens = order.status == OrderStatus.PAID and not order.spent
        is_late = order.is_late and order.credit >= order.amount
        status = _reopened(order) if reopens else order.status
        order.change(is_queued=False, is_late=is_late, status=status)
        issue_if_paid(order, by)
        return order


def _reopened(order: Order) -> OrderStatus:
    if order.week.state not in UNSEALED:
        return OrderStatus.EXPIRED
    try:
        check_may_hold(order.week, order.buyer, order.tickets)
    except Conflict:
        # The void made room, which has since been taken.
        return OrderStatus.CANCELLED
    return OrderStatus.WAITING


def _what_stands_on(order: Order) -> str:
    passed = order.payments.filter(amount__lt=0, undoes=None, undoing=None)
    if other := passed.exclude(other_order=None).last():
        return _("Some of that money paid order %s. Take it back there first.") % other.other_order
    if order.refunded:
        return _("That money has been refunded. If that was a mistake too, undo the refund first.")
    return _("That money has bought tickets. Void them first.")


def _pass_back(order: Order, came: Payment, reason: str, by: Actor) -> None:
    went = Payment.objects.filter(
        order=came.other_order, other_order=order, amount=-came.amount, undoes=None, undoing=None
    ).latest("pk")
    source = find_order(order.lottery, went.order.reference)
    both = {"paid_by": came.paid_by, "posting_id": came.posting_id, "user_id": by.user_id}
    _save(
        Payment(order=order, other_order=source, amount=-came.amount, undoes=came, **both),
        Payment(order=source, other_order=order, amount=came.amount, undoes=went, **both),
    )
    record(
        order.lottery,
        "order_passed_back",
        by=by,
        order=order.reference,
        to=source.reference,
        amount=came.amount,
        reason=reason,
    )
    issue_if_paid(source, by)


def check_paid_for(sale: Sale, amount: int) -> None:
    """Before a sale's amount is corrected. An online one can't cost more than its order holds."""
    if sale.channel != Channel.ONLINE or amount <= sale.amount:
        return
    order = sale.lottery.orders.with_money().filter(buyer=sale.buyer_id).first()
    if order and amount > (most := sale.amount + order.credit):
        detail = _(
            "Order %(order)s has paid %(most)s for these tickets. If more arrived, confirm that"
            " payment on the order first."
        ) % {"order": order, "most": formats.money(most, sale.lottery)}
        raise Conflict("not_paid", detail, field="amount")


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
            move(payment.amount, debit=account_for(payment.paid_by), credit=Account.REFUNDS_DUE),
        )
        for payment, by in payments
    ]
    # Asked once for the group, since the lock is held and the answer is nearly always no.
    may_be_counted = cache(lambda: restated_for_orders(week).exists())
    for (payment, by), posting in zip(payments, post_many(week.lottery, drafts), strict=True):
        assert posting
        payment.posting, payment.user_id = posting, by.user_id
        if payment.undoes and payment.paid_by == PaidBy.CASH:
            # It comes off the cash of whoever confirmed it.
            payment.user_id = payment.undoes.user_id
        elif (
            payment.paid_by == PaidBy.CASH
            and may_be_counted()
            and (count := count_holding(week, payment.amount))
        ):
            # It has been counted already, so it isn't due from anyone again.
            payment.user_id = count.seller_id
            restate_count(count, {posting.pk: payment.amount}, reason="", by=by)
        record(
            week.lottery,
            "order_payment",
            by=by,
            week=week.number,
            kind="taken_back" if payment.amount < 0 else "confirmed",
            order=payment.order.reference,
            amount=abs(payment.amount),
            reason=reason,
        )
    _save(*(payment for payment, _by in payments))


def _save(*payments: Payment) -> None:
    for payment in Payment.objects.bulk_create(payments):
        payment.order.has_payments = True
        payment.order.received += payment.amount
        payment.order.credit += payment.amount


def _name(lottery: Lottery, payments: dict[str, Payment]) -> None:
    """A name that was taken back from the wrong order now stands for its new payment."""
    PaymentName.objects.bulk_create(
        [PaymentName(lottery=lottery, name=name, payment=one) for name, one in payments.items()],
        update_conflicts=True,
        unique_fields=["lottery", "name"],
        update_fields=["payment"],
    )


def _had_closed(week: Week, moment: datetime) -> bool:
    ended = sales_ended_at(week)
    return ended is not None and ended <= moment
