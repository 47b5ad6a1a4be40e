"""Card money in the ledger. It waits in the clearing account until Stripe pays it out.

Each function makes the books agree with what Stripe said, so a repeat changes nothing.
"""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet, Sum

from lottery.accounts.actor import SYSTEM, Actor
from lottery.activity.log import record
from lottery.errors import Conflict
from lottery.ledger.models import BY_STRIPE, Account
from lottery.ledger.postings import move, post
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery
from tickets.cards.models import CardEntry, Charge, ChargeState, EntryKind, RefundState
from tickets.orders.finding import find_order, standing_payments
from tickets.orders.models import Refund
from tickets.orders.payments import confirm_payment
from tickets.orders.placing import cancel_order
from tickets.orders.refunds import pay_refund, undo_refund

# None of these is a prize's account.
DEBITS = {
    EntryKind.FEE: Account.EXPENSES,
    EntryKind.LOSS: Account.ORGANISER_COST,
    EntryKind.PAYOUT: Account.BANK,
}
UNSENT = (RefundState.FAILED, RefundState.RETRIED)


def receive(charge: Charge, intent_id: str, amount: int, paid_at: datetime | None) -> None:
    """The payment and its tickets are one commit, so a crash leaves both or neither."""
    lottery, reference = charge.order.lottery, charge.order.reference
    with held(lottery):
        unpaid = Charge.objects.filter(pk=charge.pk).exclude(state=ChargeState.PAID)
        if unpaid.update(state=ChargeState.PAID, intent_id=intent_id, amount=amount, failure=""):
            payment: dict[str, Any] = {
                "lottery": lottery,
                "reference": reference,
                "by": SYSTEM,
                "amount": amount,
                "paid_by": BY_STRIPE,
                "paid_at": paid_at,
                "payment_id": f"Stripe {intent_id}"[:100],
                "number": len(standing_payments(find_order(lottery, reference))) + 1,
            }
            try:
                with transaction.atomic():
                    order = confirm_payment(**payment)
            except Conflict:
                # Its tickets can't be sold after all, but the money has come, and must go back.
                cancel_order(lottery=lottery, reference=reference, by=SYSTEM)
                order = confirm_payment(**payment)
            Charge.objects.filter(pk=charge.pk).update(payment=standing_payments(order)[-1])
    charge.refresh_from_db(fields=["state", "intent_id", "amount", "failure", "payment"])


def gone_back(charge: Charge) -> int:
    """What the cardholder has had back, or is about to have, by refunds and disputes."""
    return _refunded(charge) + int(charge.disputes.aggregate(n=Sum("withdrawn", default=0))["n"])


def _refunded(charge: Charge) -> int:
    sent = charge.card_refunds.exclude(state__in=UNSENT)
    return int(sent.aggregate(n=Sum("amount", default=0))["n"])


def book_fees(charge: Charge) -> None:
    """Call it with the lottery held."""
    fees = (charge.fee or 0) + charge.disputes.aggregate(n=Sum("fee", default=0))["n"]
    _restate_for(charge, EntryKind.FEE, fees)


def book_what_went_back(charge: Charge) -> None:
    """Call it with the lottery held. It counts first against what the order is owed, so nobody is
    paid back twice. The rest had bought tickets, and is the organiser's loss."""
    lottery, reference, gone = charge.order.lottery, charge.order.reference, gone_back(charge)
    refunds = list(charge.refunds.filter(undoing=None).order_by("pk"))
    while _sum(refunds) > gone:
        reason = "Stripe didn't send it."
        undo_refund(lottery=lottery, refund_id=refunds.pop().pk, reason=reason, by=SYSTEM)
    order = find_order(lottery, reference)
    spare = order.credit
    if order.is_waiting and not order.to_pay and gone > _sum(refunds):
        # It waits only for the lottery to go on. After a restore, its tickets may have been drawn.
        if _refunded(charge) >= charge.amount and order.credit - charge.amount < order.amount:
            cancel_order(lottery=lottery, reference=reference, by=SYSTEM)
        else:
            spare -= order.amount
    if (more := min(gone - _sum(refunds), spare)) > 0:
        refunds.append(
            pay_refund(lottery=lottery, order=reference, amount=more, paid_by=BY_STRIPE, by=SYSTEM)
        )
        charge.refunds.add(refunds[-1])
    lost = gone - _sum(refunds)
    if change := _restate_for(charge, EntryKind.LOSS, lost):
        charge.change(lost=lost, **{"holds_prize": True} if change > 0 else {})
        kind = "lost" if change > 0 else "regained"
        record(lottery, "card_loss", by=SYSTEM, kind=kind, order=reference, amount=abs(change))


def _sum(refunds: list[Refund]) -> int:
    return sum(refund.amount for refund in refunds)


def _restate_for(charge: Charge, kind: EntryKind, total: int) -> int:
    order = charge.order
    return restate(order.lottery, kind, charge.intent_id, total, subject=f"order {order}")


def entries_of(lottery: Lottery, kind: EntryKind) -> QuerySet[CardEntry]:
    return CardEntry.objects.filter(kind=kind, posting__lottery=lottery)


def restate(
    lottery: Lottery,
    kind: EntryKind,
    source: str,
    total: int,
    *,
    subject: str = "",
    memo: str = "",
    by: Actor = SYSTEM,
) -> int:
    """Call it with the lottery held. It posts, and returns, what this source's entries lack."""
    so_far = entries_of(lottery, kind).filter(source=source).aggregate(n=Sum("amount", default=0))
    if change := total - int(so_far["n"]):
        posting = post(
            lottery,
            kind,
            move(change, debit=DEBITS[kind], credit=Account.CLEARING),
            by=by,
            week=lottery.latest_week().number,
            subject=subject or source[:50],
            memo=memo,
            is_reversal=change < 0,
        )
        assert posting
        CardEntry.objects.create(kind=kind, source=source, amount=change, posting=posting)
    return change
