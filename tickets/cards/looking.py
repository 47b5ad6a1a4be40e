"""Looking at one charge at Stripe, and bringing our records into line.

A webhook, a poll, the buyer's return and the close all end here, and none of them is believed.
"""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from django.db.models import Case, F, QuerySet, When
from django.db.models.functions import Least

from lottery import clock
from lottery.accounts.actor import SYSTEM
from lottery.activity.log import record
from lottery.clock import Clock
from lottery.errors import Conflict, Refusal
from lottery.sweeps import alone_at
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery, Status
from tickets.cards import asking, books, disputes, refunding
from tickets.cards.amounts import from_stripe
from tickets.cards.attempts import is_being_tested
from tickets.cards.models import CardAccount, Charge, ChargeState, Lead
from tickets.cards.provider import (
    BadKey,
    Json,
    Refused,
    Stripe,
    SwitchedOff,
    Unreachable,
    id_of,
    provider_of,
)
from tickets.orders.details import keys_of
from tickets.orders.finding import find_order
from tickets.orders.terms import check_may_spend

SOON = timedelta(seconds=10)
# A call that was made this long ago has either reached Stripe or never will.
IN_FLIGHT = timedelta(minutes=2)
# Stripe may forget an idempotency key after a day.
KEY_LASTS = timedelta(hours=23)
FEE_AWAITED = timedelta(days=7)


def charges() -> QuerySet[Charge]:
    return Charge.objects.select_related("account", "order__lottery")


def wake(some: QuerySet[Charge]) -> None:
    """Have them looked at now, or soon if Stripe has been failing."""
    when = Case(When(tries=0, then=Clock()), default=Least(F("look_at"), Clock() + SOON))
    some.exclude(look_at__lte=Clock()).update(look_at=when)


def look(charge_id: int, *, if_due: bool = False, thorough: bool = True) -> Refusal | None:
    """The answer is what went wrong at Stripe, if anything did. The charge is then due again.

    A buyer who is waiting for tickets needs no `thorough` look, which also reads fees and refunds.
    """
    # Only one at a time, or an older answer could be written over a newer one.
    with alone_at(f"charge {charge_id}") as alone:
        charge, now = charges().get(pk=charge_id), clock.now()
        if not alone or (if_due and not (charge.look_at and charge.look_at <= now)):
            return None
        stripe, age = provider_of(charge.account), now - charge.created_at
        failure: Refusal | None = None
        try:
            if charge.state != ChargeState.PAID:
                (_saved_card if charge.is_off_session else _session)(charge, stripe, age)
            if charge.state != ChargeState.PAID:
                wait = max(SOON, age / 10) if charge.state == ChargeState.OPEN else None
            elif thorough:
                is_done = _after_payment(charge, stripe, age)
                wait = None if is_done else min(max(SOON, age / 4), timedelta(hours=6))
            else:
                wait = timedelta()
        except (Unreachable, BadKey, Refused) as refusal:
            failure, wait = refusal, backed_off(charge.tries)
        note_trouble(charge.account, failure)
        row = Charge.objects.filter(pk=charge_id)
        visitor = charge.visitor if charge.declines or charge.state == ChargeState.OPEN else ""
        row.update(tries=charge.tries + 1 if failure else 0, visitor=visitor)
        # A hint that came meanwhile has changed the time, and gets a look of its own.
        row.filter(look_at=charge.look_at).update(look_at=None if wait is None else now + wait)
        return failure


def backed_off(tries: int) -> timedelta:
    return timedelta(seconds=2 << min(tries, 11))


def note_trouble(account: CardAccount, failure: Refusal | None) -> None:
    code = failure.code if isinstance(failure, Unreachable | BadKey) else ""
    if code != account.trouble and not isinstance(failure, SwitchedOff):
        CardAccount.objects.filter(pk=account.pk).update(trouble=code)


def _is_wanted(charge: Charge) -> bool:
    """Whether its money would still buy the order's tickets."""
    order = find_order(charge.order.lottery, charge.order.reference)
    is_on_sale = order.lottery.status == Status.RUNNING and order.week.is_selling(clock.now())
    if not (is_on_sale and order.to_pay == charge.amount and charge.account.is_current):
        return False
    try:
        # The order itself is among the unpaid ones that count.
        check_may_spend(order.week, keys_of(order.buyer), 0)
    except Conflict:
        return False
    return True


def end(charge: Charge, failure: str = "") -> None:
    unpaid = Charge.objects.filter(pk=charge.pk, session_id=charge.session_id, payment=None)
    if unpaid.update(state=ChargeState.ENDED, failure=failure[:100], url=""):
        charge.state = ChargeState.ENDED


def _session(charge: Charge, stripe: Stripe, age: timedelta) -> None:
    is_wanted = _is_wanted(charge)
    if not charge.session_id:
        # If Stripe did make one, nobody was given its address.
        if not is_wanted or age > IN_FLIGHT:
            end(charge)
        return
    session = stripe.session(charge.session_id)
    if session["status"] == "open" and (not is_wanted or is_being_tested(charge, session, stripe)):
        try:
            session = stripe.expire_session(charge.session_id)
        except Refused:
            # It has just been paid, or has just expired.
            if (session := stripe.session(charge.session_id))["status"] == "open":
                raise
    if session["payment_status"] == "paid":
        _paid(charge, stripe, session, id_of(session["payment_intent"]), session["amount_total"])
    elif session["status"] == "expired":
        end(charge)


def _saved_card(charge: Charge, stripe: Stripe, age: timedelta) -> None:
    intent = stripe.intent(charge.intent_id) if charge.intent_id else _lost_intent(charge, stripe)
    if intent is None and charge.state == ChargeState.OPEN:
        if charge.failure:
            end(charge, charge.failure)
        elif _is_wanted(charge) and age < KEY_LASTS:
            intent = _charge_card(charge, stripe)
        elif not charge.was_sent or age > IN_FLIGHT:
            end(charge, "not_charged")
    if intent is None:
        return
    charge.change(intent_id=intent["id"])
    if intent["status"] == "succeeded":
        _paid(charge, stripe, intent, intent["id"], intent["amount_received"])
    elif intent["status"] != "processing":
        usual = "authentication_required" if intent["status"] == "requires_action" else "declined"
        end(charge, charge.failure or (intent.get("last_payment_error") or {}).get("code") or usual)


def _lost_intent(charge: Charge, stripe: Stripe) -> Json | None:
    """One whose answer never reached us."""
    with suppress(Refused):
        for intent in stripe.intents(customer=charge.customer_id) if charge.was_sent else ():
            if (intent.get("metadata") or {}).get("chase_charge") == charge.token:
                return intent
    return None


def _charge_card(charge: Charge, stripe: Stripe) -> Json | None:
    charge.change(was_sent=True)
    try:
        return stripe.create_intent(asking.for_saved_card(charge), charge.token)
    except Refused as refusal:
        charge.failure = refusal.reason
        if refusal.intent is None:
            end(charge, refusal.reason)
        return refusal.intent
    except Unreachable as error:
        if error.is_kept:
            # Asking again gets the same 500, so the next look only searches for the payment.
            charge.change(failure="provider_error")
        raise


def _paid(charge: Charge, stripe: Stripe, paid: Json, intent_id: str, units: int) -> None:
    """`paid` is the session or the PaymentIntent. A wrong amount is recorded as what it is."""
    order, account = charge.order, charge.account
    lottery, named = order.lottery, (paid.get("metadata") or {}).get("chase_order", order.reference)
    due = (lottery.currency_code.lower(), account.is_live, order.reference)
    amount = from_stripe(units, lottery.currency)
    if (paid["currency"], paid.get("livemode", account.is_live), named) != due or amount <= 0:
        lead, _new = account.leads.get_or_create(stripe_id=intent_id, kind="payment_intent")
        set_aside(lead, lottery, order.reference, units, paid["currency"])
        end(charge, "mismatch")
        return
    paid_at = None
    if not order.week.is_selling(clock.now()):
        with suppress(Refused):
            if made := _stripes_charge(stripe, stripe.intent(intent_id)):
                paid_at = datetime.fromtimestamp(made["created"], UTC)
    books.receive(charge, intent_id, amount, paid_at)


def set_aside(lead: Lead, lottery: Lottery, reference: str, units: int, currency: str) -> None:
    """A payment that fits no order waits for a manager, once."""
    facts = {"reference": reference[:8], "amount": units, "currency": currency.upper()[:3]}
    if Lead.objects.filter(pk=lead.pk, currency="").update(stray_in=lottery, **facts):
        record(lottery, "card_stray", by=SYSTEM, kind="found", payment=lead.stripe_id)


def unrefunded(stripe: Stripe, intent: Json) -> int:
    """In Stripe's units."""
    made: Json = {}
    with suppress(Refused):
        made = _stripes_charge(stripe, intent)
    return int(intent["amount_received"] - made.get("amount_refunded", 0))


def _stripes_charge(stripe: Stripe, intent: Json) -> Json:
    return stripe.charge(name) if (name := id_of(intent.get("latest_charge"))) else {}


def _after_payment(charge: Charge, stripe: Stripe, age: timedelta) -> bool:
    """Whether nothing more is awaited. One part that fails doesn't stop the others."""
    made: Json = {}
    is_first, failures = charge.fee is None and age < IN_FLIGHT, list[Unreachable]()

    def attempt(part: Callable[[], object]) -> None:
        try:
            with suppress(Refused):
                part()
        except Unreachable as error:
            failures.append(error)

    attempt(lambda: made.update(_read_charge(charge, stripe)))
    attempt(lambda: disputes.follow(charge, stripe, search=bool(made.get("disputed"))))
    may_have_refunds = bool(made.get("amount_refunded")) or not is_first
    attempt(lambda: refunding.follow(charge, stripe, search=may_have_refunds))
    attempt(lambda: _read_fee(charge, stripe, made))
    if failures:
        raise failures[0]
    awaits_fee = charge.fee is None and age < FEE_AWAITED and not charge.account.is_pretend
    return not (awaits_fee or refunding.is_under_way(charge))


def _read_charge(charge: Charge, stripe: Stripe) -> Json:
    if not charge.charge_id:
        intent = stripe.intent(charge.intent_id)
        found = {"charge_id": id_of(intent.get("latest_charge"))}
        if intent.get("setup_future_usage"):
            customer, method = id_of(intent.get("customer")), id_of(intent.get("payment_method"))
            found |= {"customer_id": customer, "method_id": method}
        charge.change(**found)
    return stripe.charge(charge.charge_id) if charge.charge_id else {}


def _read_fee(charge: Charge, stripe: Stripe, made: Json) -> None:
    if charge.fee is None and (name := id_of(made.get("balance_transaction"))):
        lottery, movement = charge.order.lottery, stripe.movement(name)
        with held(lottery):
            rate = movement.get("exchange_rate")
            charge.change(fee=from_stripe(movement["fee"], lottery.currency, rate))
            books.book_fees(charge)
