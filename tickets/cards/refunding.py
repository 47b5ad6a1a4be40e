"""Money that buys no ticket goes back to the card that it came from."""

from contextlib import suppress

from django.db.models import Exists, OuterRef, Sum
from django.utils.translation import gettext as _

from lottery.accounts.actor import SYSTEM, Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import Conflict
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery, Status
from tickets.cards import books
from tickets.cards.amounts import from_stripe, to_stripe
from tickets.cards.models import CardRefund, Charge, ChargeState, RefundState
from tickets.cards.provider import Json, Refused, Stripe, Unreachable
from tickets.orders.finding import find_order
from tickets.totals import CREDIT

_STATES = {
    "succeeded": RefundState.SUCCEEDED,
    "failed": RefundState.FAILED,
    "canceled": RefundState.FAILED,
}


def due_to_card(charge: Charge) -> int:
    """Nothing after a failure, since the card may be closed. Nothing while the lottery is
    suspended, as it is after a restore, when its tickets may not have been entered again."""
    order = find_order(charge.order.lottery, charge.order.reference)
    if not order.refund_due or order.lottery.status == Status.SUSPENDED:
        return 0
    if CardRefund.objects.filter(charge__order=order, state=RefundState.FAILED).exists():
        return 0
    return max(min(order.refund_due, charge.amount - books.gone_back(charge)), 0)


def due_to_cards(lottery: Lottery) -> int:
    """All that is owed on orders for which a card has paid."""
    paid = Charge.objects.filter(order__buyer=OuterRef("owner"), state=ChargeState.PAID)
    owed = lottery.totals.filter(Exists(paid), name=CREDIT, amount__gt=0)
    return int(owed.aggregate(n=Sum("amount", default=0))["n"])


def is_under_way(charge: Charge) -> bool:
    return charge.card_refunds.filter(state__in=[RefundState.ASKED, RefundState.PENDING]).exists()


def follow(charge: Charge, stripe: Stripe, *, search: bool) -> None:
    """Stripe's own list comes first: it has any refund made in its dashboard, or before a crash."""
    if not (search or charge.lost or charge.card_refunds.exists() or due_to_card(charge)):
        return
    found = _refunds_at(stripe, charge)
    with held(charge.order.lottery):
        for refund in found:
            _note(charge, refund)
        books.book_what_went_back(charge)
        # It is set aside before Stripe is asked, so that nothing else can spend it meanwhile.
        if amount := due_to_card(charge):
            charge.card_refunds.create(amount=amount)
            books.book_what_went_back(charge)
    for asked in charge.card_refunds.filter(state=RefundState.ASKED):
        _send(charge, asked, stripe)


def _refunds_at(stripe: Stripe, charge: Charge) -> list[Json]:
    found = []
    try:
        found = stripe.refunds(payment_intent=charge.intent_id)
    except Refused:
        for known in charge.card_refunds.exclude(stripe_id=""):
            with suppress(Refused):
                found.append(stripe.refund(known.stripe_id))
    return found


def _send(charge: Charge, asked: CardRefund, stripe: Stripe) -> None:
    lottery = charge.order.lottery
    params = {
        "payment_intent": charge.intent_id,
        "amount": to_stripe(asked.amount, lottery.currency),
        "metadata": {"chase_refund": asked.token},
    }
    try:
        refund = stripe.create_refund(params, f"{asked.token}-{asked.attempt}")
    except Unreachable as error:
        charge.card_refunds.filter(pk=asked.pk).update(attempt=asked.attempt + error.is_kept)
        raise
    except Refused as refusal:
        refund = {"id": "", "status": "failed", "failure_reason": refusal.reason}
    with held(lottery):
        _update(charge, asked, refund)
        books.book_what_went_back(charge)


def _note(charge: Charge, refund: Json) -> None:
    token, ours = (refund.get("metadata") or {}).get("chase_refund", ""), charge.card_refunds
    row = ours.filter(stripe_id=refund["id"]).first()
    row = row or ours.filter(token=token, stripe_id="").first()
    amount = from_stripe(refund["amount"], charge.order.lottery.currency)
    _update(charge, row or CardRefund(charge=charge, amount=amount), refund)


def _update(charge: Charge, row: CardRefund, refund: Json) -> None:
    state = _STATES.get(refund["status"], RefundState.PENDING)
    if state == RefundState.FAILED and row.state in books.UNSENT:
        return
    row.stripe_id, row.state = refund["id"], state
    row.failure = (refund.get("failure_reason") or refund["status"])[:100] * (state == "failed")
    row.save()
    if state == RefundState.FAILED:
        facts = {"order": charge.order.reference, "amount": row.amount, "cause": row.failure}
        record(charge.order.lottery, "card_refund_failed", by=SYSTEM, **facts)


def try_refund_again(*, lottery: Lottery, reference: str, by: Actor) -> None:
    by.require(Role.MANAGER, lottery)
    with held(lottery):
        order = find_order(lottery, reference)
        failed = CardRefund.objects.filter(charge__order=order, state=RefundState.FAILED)
        if not (order.refund_due and failed.update(state=RefundState.RETRIED)):
            raise Conflict("nothing_due", _("This order has no failed refund to try again."))
        record(lottery, "card_refund_retried", by=by, order=order.reference)
