"""One week of a weekly entry: an ordinary order, and one attempt on the saved card."""

import hashlib
from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from lottery import clock
from lottery.errors import BadInput, Conflict
from lottery.weeks.lock import held
from lottery.weeks.models import Week
from tickets.buyers.mail import in_language
from tickets.cards.checkout import charge_saved_card
from tickets.cards.models import CardAccount, Charge, ChargeState, Dispute
from tickets.cards.provider import BadKey, Refused, Unreachable, provider_of
from tickets.orders.again import Offer
from tickets.orders.finding import find_order
from tickets.orders.issuing import envelopes_for
from tickets.orders.models import Order, OrderStatus, PayBy
from tickets.orders.terms import if_on_sale_online, terms_of
from tickets.renewals import mail
from tickets.renewals.models import Because, Renewal, State
from tickets.renewals.services import halt, renewals

# No charge is begun so near the close that its answer might come after it.
LAST_CALL = timedelta(minutes=1)
# A charge gives the result away, so it waits until the TV has turned the last week's card.
FIRST_CALL = timedelta(seconds=10)
MOST_MISSES = 3
# These pass, so the charge is only put off.
_FOR_NOW = ("payment_under_way", "suspended", "sales_closed", "nothing_due")


def key_for(renewal: Renewal, week: int) -> str:
    """The idempotency key. It is the same after a restore, and Stripe keeps it with the payment."""
    return hashlib.sha256(f"{renewal.token} {week}".encode()).hexdigest()[:32]


def is_open(week: Week) -> bool:
    now = clock.now()
    try:
        if_on_sale_online(week, now + LAST_CALL)
    except Conflict:
        return False
    return week.opened_at <= now - FIRST_CALL


def place(renewal: Renewal, week: Week, amount: int) -> Order:
    """Call it with the lottery held, so that the order and `last_week` are one commit."""
    first = renewal.first
    envelopes = envelopes_for(first, week)
    offer = Offer(week, first.buyer, first.bundle, first.quantity, amount, envelopes, PayBy.CARD)
    with transaction.atomic(), in_language(first.buyer.language, renewal.lottery):
        order = offer.place(
            of_age=True, amount=amount, renewal_token=renewal.token, hides_email=False
        )
    renewal.change(last_week=week.number, pending=order, amount=amount, is_declined=False)
    return order


def disputed() -> QuerySet[Renewal]:
    return renewals().filter(token__in=Dispute.objects.values("charge__order__renewal_token"))


def enter(renewal: Renewal) -> None:
    """Places the order for the week on sale, if one is due, or tells the buyer why not."""
    lottery = renewal.lottery
    with held(lottery):
        renewal.refresh_from_db(fields=["state", "amount", "last_week", "pending", "misses"])
        week = lottery.latest_week()
        is_due = renewal.state == State.ACTIVE and renewal.last_week < week.number
        if not (is_due and is_open(week)) or renewal.pending_id:
            return
        if disputed().filter(pk=renewal.pk).exists():
            halt(renewal, State.STOPPED, Because.CARD)
        elif (amount := renewal.price_in(week)) is None:
            halt(renewal, State.PAUSED, Because.BUNDLE)
        elif amount > renewal.amount:
            halt(renewal, State.PAUSED, Because.PRICE, mail.price_rose, week, amount)
        else:
            with in_language(renewal.first.buyer.language, lottery):
                try:
                    _check_offered(renewal)
                    place(renewal, week, amount)
                except (BadInput, Conflict) as refusal:
                    renewal.change(last_week=week.number)
                    mail.tell(renewal, mail.missed, week, refusal.detail)
                    _count_miss(renewal)


def _check_offered(renewal: Renewal) -> None:
    terms = terms_of(renewal.lottery)
    if not (terms.weekly and terms.by_card):
        raise Conflict("cards_off", _("This lottery doesn't offer a weekly entry."))
    if CardAccount.objects.serving(renewal.lottery) != renewal.account:
        raise Conflict("card_not_saved", str(Because.CARD.label))


def _count_miss(renewal: Renewal) -> None:
    """Someone who lets weeks go by has stopped playing, and hears no more."""
    renewal.change(misses=renewal.misses + 1)
    if renewal.misses >= MOST_MISSES:
        halt(renewal, State.PAUSED, Because.MISSES)


def see_through(renewal: Renewal) -> bool:
    """Takes the pending order as far as it can go. Returns whether to look again soon."""
    assert renewal.pending
    lottery, reference = renewal.lottery, renewal.pending.reference
    key, why = key_for(renewal, renewal.last_week), ""
    if renewal.pending.is_waiting and not renewal.is_declined and renewal.state == State.ACTIVE:
        card = {"customer_id": renewal.customer_id, "method_id": renewal.method_id}
        saved = Charge(account=renewal.account, **card)
        try:
            with in_language(renewal.first.buyer.language, lottery):
                charge_saved_card(lottery=lottery, reference=reference, saved=saved, token=key)
        except Conflict as refusal:
            if refusal.code in _FOR_NOW:
                return True
            why = refusal.detail
    with held(lottery):
        renewal.refresh_from_db(fields=["state", "because", "misses"])
        order = find_order(lottery, reference)
        charges = list(order.charges.order_by("pk"))
        ours = next((charge for charge in charges if charge.token == key), None)
        if ours and ours.state == ChargeState.OPEN:
            return True
        if order.status != OrderStatus.PAID:
            return _unpaid(renewal, order, ours, why)
        paid = [c for c in charges if c.state == ChargeState.PAID and not c.is_off_session]
        by_hand = paid[0] if paid and order.saves_card else None
        if by_hand and not by_hand.method_id and by_hand.look_at:
            return True
        old = renewal.method_id
        if by_hand and by_hand.method_id and by_hand.account_id == renewal.account_id:
            renewal.change(customer_id=by_hand.customer_id, method_id=by_hand.method_id, last4="")
        renewal.change(pending=None, is_declined=False, misses=0)
    if old != renewal.method_id:
        renewal.change(last4=last_digits(renewal.account, renewal.method_id))
    return False


def _unpaid(renewal: Renewal, order: Order, ours: Charge | None, why: str) -> bool:
    is_playing = renewal.standing == State.ACTIVE
    if order.is_waiting and is_playing and not why:
        if not order.to_pay:
            # Its tickets wait for the lottery to be resumed.
            return True
        if ours and not renewal.is_declined:
            order.change(saves_card=True)
            renewal.change(is_declined=True)
            mail.tell(renewal, mail.declined, order, ours.failure)
        return False
    # Money that came too late goes back by itself, with a mail of its own.
    is_news = not (renewal.is_declined or order.received)
    if order.is_waiting:
        order.change(status=OrderStatus.CANCELLED)
    if not order.charges.exclude(state=ChargeState.ENDED).exists():
        # Should it be opened again, it is an ordinary order.
        order.change(saves_card=False)
    renewal.change(pending=None, is_declined=False)
    if is_playing and (why or order.status == OrderStatus.EXPIRED):
        if is_news:
            mail.tell(renewal, mail.missed, order.week, why)
        _count_miss(renewal)
    return False


def last_digits(account: CardAccount, method: str) -> str:
    """They only help the buyer to know the card, so nothing waits for them."""
    with suppress(Unreachable, BadKey, Refused):
        return str((provider_of(account).method(method).get("card") or {}).get("last4", ""))[:4]
    return ""
