"""Stripe's events, pushed or polled. Each only says where to look, so any order will do."""

import json

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from lottery.accounts.actor import SYSTEM
from lottery.activity.log import record
from lottery.clock import Clock
from lottery.errors import BadInput, NotFound
from lottery.web.text import is_storable
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery
from tickets.buyers.mail import in_language, write_to
from tickets.cards import disputes, payouts
from tickets.cards.looking import backed_off, charges, look, set_aside, unrefunded
from tickets.cards.models import CardAccount, Charge, ChargeState, Lead
from tickets.cards.provider import BadKey, Json, Refused, Unreachable, id_of, is_signed, provider_of
from tickets.orders.models import Order

# Stripe lists at most 20 types at once.
TYPES = (
    "charge.dispute.closed",
    "charge.dispute.created",
    "charge.dispute.funds_reinstated",
    "charge.dispute.funds_withdrawn",
    "charge.dispute.updated",
    "charge.refunded",
    "checkout.session.completed",
    "checkout.session.expired",
    "payment_intent.payment_failed",
    "payment_intent.succeeded",
    "payout.canceled",
    "payout.failed",
    "payout.paid",
    "payout.reconciliation_completed",
    "refund.created",
    "refund.failed",
    "refund.updated",
)
# An event may be listed a little after others that are newer.
OVERLAP_SECONDS = 120
MOST_TRIES = 100
_PAYING = ("checkout.session", "payment_intent")


def take_webhook(token: str, body: bytes, signature: str) -> None:
    account = CardAccount.objects.filter(token=token).first()
    if account is None:
        raise NotFound(_("There is nothing at this address."))
    if not is_signed(body, signature, account.webhook_secret):
        raise BadInput("Stripe-Signature", _("This isn't signed with the webhook's secret."))
    try:
        charge = _take(account, json.loads(body))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BadInput(None, _("This isn't one of Stripe's events.")) from None
    # A buyer may be waiting. All else can wait for the worker.
    if charge and charge.state == ChargeState.OPEN and not account.trouble:
        look(charge.pk, thorough=False)


def poll(account: CardAccount) -> None:
    since = max(account.events_through - OVERLAP_SECONDS, 0)
    listed = provider_of(account).events(types=list(TYPES), created={"gte": since})
    seen = set(account.recent_events)
    for event in reversed(listed):
        if event["id"] not in seen:
            _take(account, event)
    through = max([account.events_through, *(event["created"] for event in listed)])
    recent = [event["id"] for event in listed if event["created"] >= through - OVERLAP_SECONDS]
    CardAccount.objects.filter(pk=account.pk).update(events_through=through, recent_events=recent)


def _take(account: CardAccount, event: Json) -> Charge | None:
    """Notes what to look at. The answer is the charge, if it is one that we know."""
    about = event["data"]["object"]
    kind, name = about.get("object"), about.get("id", "")
    if event.get("livemode", account.is_live) != account.is_live or not is_storable(name):
        return None
    if kind == "payout":
        _add_lead(account, kind, name)
        return None
    intent = name if kind == "payment_intent" else id_of(about.get("payment_intent"))
    marks = about.get("metadata") or {}
    names = {
        "token": marks.get("chase_charge"),
        "session_id": name if kind == "checkout.session" else "",
        "intent_id": intent,
        "charge_id": name if kind == "charge" else id_of(about.get("charge")),
    }
    ways = [Q(**{field: value}) for field, value in names.items() if value]
    ours = charges().filter(account__organisation=account.organisation_id)
    charge = ours.filter(Q(*ways, _connector=Q.OR)).first() if ways else None
    if charge is None or not (charge.session_id or charge.is_off_session):
        if kind in _PAYING and marks.get("chase_account") == account.token:
            _add_lead(account, kind, name)
        return None
    if kind in _PAYING and charge.state == ChargeState.PAID:
        return None
    if kind == "dispute":
        with held(charge.order.lottery):
            disputes.note(charge, about)
    # A backup can be older than the note that a saved card's charge was sent.
    Charge.objects.filter(pk=charge.pk).update(look_at=Clock(), was_sent=charge.is_off_session)
    return charge


def _add_lead(account: CardAccount, kind: str, name: str) -> None:
    due = {"kind": kind, "look_at": Clock(), "tries": 0}
    account.leads.update_or_create(stripe_id=name[:255], defaults=due)


def follow(lead: Lead) -> None:
    try:
        is_done = payouts.follow(lead) if lead.kind == "payout" else _adopt(lead)
    except (Unreachable, BadKey):
        is_done = False
    except Refused:
        is_done = lead.tries >= MOST_TRIES
    wait = backed_off(lead.tries)
    unchanged = Lead.objects.filter(pk=lead.pk, look_at=lead.look_at)
    unchanged.update(look_at=None if is_done else Clock() + wait, tries=lead.tries + 1)


def _adopt(lead: Lead) -> bool:
    """A payment of ours that has no row, as after a restore from before it."""
    account, stripe = lead.account, provider_of(lead.account)
    if lead.kind == "checkout.session":
        found = stripe.session(lead.stripe_id)
        is_paid = found["payment_status"] == "paid"
        intent = id_of(found.get("payment_intent"))
    else:
        found = stripe.intent(intent := lead.stripe_id)
        is_paid = found["status"] == "succeeded"
    marks = found.get("metadata") or {}
    real = account.organisation.lotteries.filter(practice_of=None)
    lottery = real.filter(slug=marks.get("chase_lottery")).first()
    if not (is_paid and lottery and marks.get("chase_account") == account.token):
        return True
    if order := Order.objects.filter(lottery=lottery, reference=marks["chase_order"]).first():
        # From here on it is followed by its PaymentIntent, as a saved card's charge is.
        known = {"intent_id": intent, "is_off_session": True, "look_at": Clock()}
        new = {"account": account, "order": order, "amount": order.amount}
        charge, _new = Charge.objects.update_or_create(
            token=marks["chase_charge"], defaults=known, create_defaults=known | new
        )
        look(charge.pk)
        return True
    paid = found if lead.kind == "payment_intent" else stripe.intent(intent)
    # One that has been refunded has no tickets to enter again, and nothing to send back.
    if units := unrefunded(stripe, paid):
        stray, _new = account.leads.get_or_create(stripe_id=intent, kind="payment_intent")
        set_aside(stray, lottery, marks["chase_order"], units, found["currency"])
    if lead.kind == "checkout.session" and paid.get("setup_future_usage"):
        # Until then no mail is written, and this may be a trial beside the real installation.
        if lottery.restorations.unfinished().exists():
            return False
        _end_lost_entry(account, lottery, found, paid)
    return True


def _end_lost_entry(account: CardAccount, lottery: Lottery, session: Json, intent: Json) -> None:
    """The weekly entry that a card was saved for is lost with its order."""
    try:
        provider_of(account).forget_method(id_of(intent["payment_method"]))
    except Refused:
        # It had been stopped already.
        return
    email = (session.get("customer_details") or {}).get("email") or session.get("customer_email")
    with (
        transaction.atomic(),
        in_language("fr" if session.get("locale") == "fr" else "en", lottery),
    ):
        record(lottery, "card_stray", by=SYSTEM, kind="weekly", payment=intent["id"])
        paragraphs = [
            _("Our record of your weekly entry is lost. To play every week, order again."),
            _("We won't charge your card for it again."),
        ]
        write_to(email or "", lottery, _("your weekly entry has stopped"), paragraphs)
