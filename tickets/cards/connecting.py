"""An organisation's own Stripe account. Its secrets are stored encrypted, and never given back."""

import re
import time
from contextlib import suppress

from django.db import transaction
from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation, Role
from lottery.activity.log import record
from lottery.clock import Clock
from lottery.errors import BadInput, Conflict
from tickets.cards.looking import look
from tickets.cards.models import CardAccount, Charge, ChargeState, encrypted
from tickets.cards.provider import BadKey, Json, Refused, Stripe, Unreachable
from tickets.orders.terms import set_terms, terms_of

_KEY = re.compile(r"[sr]k_(live|test)_[!-~]{1,250}")
_WEBHOOK_SECRET = re.compile(r"whsec_[!-~]{1,250}")


def account_of(organisation: Organisation) -> CardAccount | None:
    return organisation.card_accounts.filter(is_current=True, pretends_for=None).first()


def connect(
    *, organisation: Organisation, by: Actor, secret_key: str = "", webhook_secret: str | None = ""
) -> CardAccount:
    """It calls Stripe, so use no transaction.

    An empty `secret_key` keeps the stored one, and so does a `webhook_secret` of None.
    """
    by.require(Role.MANAGER, organisation)
    current = account_of(organisation)
    secret_key = secret_key or (current.secret_key if current else "")
    if not (shape := _KEY.fullmatch(secret_key)):
        detail = _("Give the secret key, which starts with sk_ or rk_. A pk_ key won't do.")
        raise BadInput("secret_key", detail)
    if webhook_secret and not _WEBHOOK_SECRET.fullmatch(webhook_secret):
        raise BadInput("webhook_secret", _("A webhook's signing secret starts with whsec_."))
    is_live, about = shape[1] == "live", _check(stripe := Stripe(secret_key))
    if secret_key.startswith("rk_") and (unreadable := stripe.unreadable()):
        detail = _("This key may not read: %s. Allow that in Stripe's dashboard.")
        raise BadInput("secret_key", detail % ", ".join(unreadable))
    alike = organisation.card_accounts.filter(pretends_for=None, is_live=is_live)
    others = [each.pk for each in alike if _is_another(each, stripe, about.get("id", ""))]
    with transaction.atomic():
        Organisation.objects.select_for_update(no_key=True).get(pk=organisation.pk)
        # A new key for an account that we know takes over its sessions and its saved cards.
        account = alike.exclude(pk__in=others).order_by("is_current", "pk").last() or CardAccount(
            organisation=organisation, is_live=is_live, events_through=int(time.time())
        )
        own = organisation.card_accounts.filter(pretends_for=None)
        own.exclude(pk=account.pk).update(is_current=False)
        account.is_current, account.trouble, account.polled_at = True, "", None
        account.lacks_permission = False
        account.stripe_id = about.get("id") or account.stripe_id
        account.name = ((about.get("business_profile") or {}).get("name") or "")[:255]
        account.encrypted_key = encrypted(secret_key)
        if webhook_secret is not None:
            account.encrypted_webhook_secret = encrypted(webhook_secret)
        account.save()
        account.charges.filter(tries__gt=0).update(look_at=Clock(), tries=0)
        record(organisation, "cards_connected", by=by, kind=shape[1], name=account.stripe_id)
    return account


def _check(stripe: Stripe) -> Json:
    """Stripe's account of itself. A restricted key may be good, and not be allowed to read that."""
    try:
        with suppress(Refused):
            return stripe.account()
        with suppress(Refused):
            stripe.balance()
            return {}
    except BadKey:
        detail = _("Stripe doesn't accept this key. Copy it again from Stripe's dashboard.")
        raise BadInput("secret_key", detail) from None
    raise BadInput("secret_key", _("This key may not read the account's balance. Allow it that."))


def _is_another(account: CardAccount, stripe: Stripe, stripe_id: str) -> bool:
    """Where a key can't name its account, whether it can't see that one's last session."""
    if stripe_id and account.stripe_id:
        return stripe_id != account.stripe_id
    try:
        if last := account.charges.exclude(session_id="").last():
            stripe.session(last.session_id)
    except Refused as refusal:
        return refusal.reason == "resource_missing"
    return False


def disconnect(*, organisation: Organisation, by: Actor) -> None:
    """It calls Stripe, so use no transaction. Open sessions are ended before the key goes."""
    by.require(Role.MANAGER, organisation)
    own = organisation.card_accounts.filter(pretends_for=None)
    if not own.exclude(encrypted_key="").exists():
        raise Conflict("cards_off", _("No Stripe account is connected."))
    with transaction.atomic():
        own.update(is_current=False)
        for lottery in organisation.lotteries.order_by("pk"):
            terms = terms_of(lottery)
            if terms.by_card and not CardAccount.objects.serving(lottery):
                # With no other way to pay, orders stop too.
                takes_orders = None if len(terms.ways) > 1 else False
                set_terms(lottery=lottery, by=by, by_card=False, takes_orders=takes_orders)
    for charge in Charge.objects.filter(account__in=own, state=ChargeState.OPEN):
        if isinstance(look(charge.pk), Unreachable | BadKey):
            break
    with transaction.atomic():
        own.filter(is_current=False).update(encrypted_key="", encrypted_webhook_secret="")
        record(organisation, "cards_disconnected", by=by)
