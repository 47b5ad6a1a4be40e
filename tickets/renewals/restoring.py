"""After a restore. The backup may have missed a charge or a stop, and Stripe knows of both."""

from contextlib import suppress
from datetime import timedelta

from lottery import clock
from lottery.errors import BadInput, Conflict
from lottery.ledger.models import PaidBy
from lottery.rules.entries import APP_SERIES
from lottery.weeks.lock import held
from lottery.weeks.models import Week
from tickets.cards.amounts import from_stripe
from tickets.cards.looking import unrefunded
from tickets.cards.models import Charge
from tickets.cards.provider import BadKey, Json, Refused, provider_of
from tickets.orders.models import Order
from tickets.orders.terms import closes_online_at
from tickets.renewals import mail
from tickets.renewals.entering import key_for, place
from tickets.renewals.models import Because, Renewal, State
from tickets.renewals.services import halt

# For a buyer to repeat a pause that was lost, or half of the time left if that is less.
NOTICE = timedelta(hours=24)


def catch_up(renewal: Renewal) -> None:
    lottery, stripe, since = renewal.lottery, provider_of(renewal.account), renewal.restored_from
    try:
        is_kept = renewal.account.is_pretend or stripe.method(renewal.method_id).get("customer")
        intents = stripe.intents(customer=renewal.customer_id)
    except Refused as refusal:
        if refusal.reason != "resource_missing":
            raise
        is_kept, intents = False, []
    except BadKey:
        if renewal.account.is_current:
            raise
        # Nobody can say what it has paid, and its card is with an account that was given up.
        with held(lottery):
            halt(renewal, State.STOPPED, Because.CARD)
        return
    key = key_for(renewal, number := lottery.latest_week().number)
    charged = [
        (intent, unrefunded(stripe, intent))
        for intent in intents
        if (intent.get("metadata") or {}).get("chase_charge") == key
    ]
    with held(lottery):
        renewal.refresh_from_db(fields=["state", "last_week", "pending"])
        week, now = lottery.latest_week(), clock.now()
        if week.number != number:
            return
        for intent, left in charged:
            _take_up(renewal, week, intent, is_paid=left > 0)
        was_playing = renewal.state == State.ACTIVE
        closes_at = closes_online_at(week) or week.closes_at
        wait = min(NOTICE, (closes_at - now) / 2) if closes_at else NOTICE
        if not is_kept:
            if any(left for _intent, left in charged):
                # Stopping withdraws an unpaid order, and this one's money is about to be recorded.
                renewal.change(pending=None)
            # It was stopped, or given another card. In that case its buyer thinks that it goes on.
            halt(renewal, State.STOPPED, Because.CARD, None)
        if was_playing:
            mail.tell(renewal, mail.restored, since)
        # Any week before this one may have been charged, so none is reported as missed.
        renewal.change(restored_from=None, changed_at=now, look_at=now + wait)


def _take_up(renewal: Renewal, week: Week, intent: Json, *, is_paid: bool) -> None:
    """The week is never charged again. What was paid gets its order back, and so its tickets.

    Where that can't be, the payment stays on the manager's list of those that fit no order.
    """
    lottery, marks = renewal.lottery, intent["metadata"]
    leads = renewal.account.leads.filter(stripe_id=intent["id"])
    is_settled = leads.filter(stray_in=None).exclude(currency="").exists()
    orders = Order.objects.filter(reference=marks["chase_order"])
    is_owed = is_paid and not (is_settled or _entered_by_hand(week))
    if is_owed and renewal.last_week < week.number and not orders.exists():
        with suppress(BadInput, Conflict):
            order = place(renewal, week, from_stripe(intent["amount"], lottery.currency))
            order.change(reference=marks["chase_order"])
    if order_id := orders.filter(renewal_token=renewal.token).values_list("pk", flat=True).first():
        known = {"account": renewal.account, "intent_id": intent["id"], "is_off_session": True}
        facts = {"order_id": order_id, "amount": renewal.amount, "look_at": clock.now()}
        Charge.objects.get_or_create(token=marks["chase_charge"], defaults=known | facts)
        leads.update(stray_in=None)
    renewal.change(last_week=max(renewal.last_week, week.number))


def _entered_by_hand(week: Week) -> bool:
    """Whether a manager has put back tickets that were paid by card, which may be these."""
    logged = week.lottery.activity.filter(action="missed_sales", week=week.number)
    entered = week.lottery.sales.filter(pk__in=list(logged.values_list("facts__sale", flat=True)))
    return entered.sold().filter(series=APP_SERIES, paid_by=PaidBy.CARD, buyer=None).exists()
