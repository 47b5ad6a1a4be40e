"""Every call to Stripe. None may run in a transaction, and so none runs under a lottery's lock.

Answers are Stripe's own objects, as dictionaries, and amounts are in Stripe's units. Its error
messages may quote a key or a buyer, so only their codes leave this module.
"""

from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from lottery.errors import Conflict, Unavailable
from lottery.health.models import Setting
from tickets.cards.models import CardAccount, new_token

if TYPE_CHECKING:
    from stripe import HTTPClient, StripeClient

Json = dict[str, Any]

# To connect, and then to answer.
TIMEOUT = (4, 12)
RETRIES = 2
# All that the app reads, by Stripe's name and the library's.
READS = {
    "Balance Transactions": "balance_transactions",
    "Charges": "charges",
    "Checkout Sessions": "checkout.sessions",
    "Disputes": "disputes",
    "Events": "events",
    "PaymentIntents": "payment_intents",
    "PaymentMethods": "payment_methods",
    "Payouts": "payouts",
    "Refunds": "refunds",
}


class Unreachable(Unavailable):
    """Nobody knows whether the call took effect. Stripe will repeat a failure that `is_kept`."""

    def __init__(self, *, is_kept: bool = False) -> None:
        detail = _("Stripe isn't answering. Try again in a minute.")
        super().__init__("provider_unreachable", detail, retry_after=10)
        self.is_kept = is_kept


class SwitchedOff(Unreachable):
    def __init__(self) -> None:
        detail = _(
            "Card payments are off after a restore, until whoever runs this installation "
            "confirms them."
        )
        Unavailable.__init__(self, "provider_off", detail)
        self.is_kept = False


def is_off() -> bool:
    """A restored copy may be a trial, beside the installation whose payments these are."""
    return Setting.objects.filter(name=Setting.CARDS).exists()


class BadKey(Unavailable):
    def __init__(self) -> None:
        detail = _("Stripe doesn't accept the organiser's key. A manager must connect it again.")
        super().__init__("provider_key", detail)


class Refused(Conflict):
    """Stripe answered no. A declined card comes with its `intent`."""

    def __init__(self, reason: str, intent: Json | None = None) -> None:
        super().__init__("provider_refused", _("Stripe refused this, with the code “%s”.") % reason)
        self.reason, self.intent = reason, intent


@cache
def _http(timeout: tuple[float, float]) -> "HTTPClient":
    """It keeps a connection for each thread."""
    import stripe

    stripe.enable_telemetry = False
    return stripe.RequestsClient(timeout=timeout)


class Stripe:
    def __init__(self, secret_key: str, account_id: int | None = None) -> None:
        self._key, self._account_id = secret_key, account_id

    def unreadable(self) -> list[str]:
        """Those of `READS` that a restricted key may not list."""
        return [name for name, service in READS.items() if not self._may_list(service)]

    def _may_list(self, service: str) -> bool:
        try:
            self._call(lambda client: attrgetter(service)(client.v1).list({"limit": 1}))
        except Refused as refusal:
            return refusal.reason != "permission"
        return True

    def balance(self) -> Json:
        return self._one(lambda c: c.v1.balance.retrieve())

    def account(self) -> Json:
        return self._one(lambda c: c.v1.accounts.retrieve_current())

    def create_session(self, params: Any, key: str) -> Json:
        return self._one(lambda c: c.v1.checkout.sessions.create(params, {"idempotency_key": key}))

    def session(self, name: str) -> Json:
        return self._one(lambda c: c.v1.checkout.sessions.retrieve(name))

    def expire_session(self, name: str) -> Json:
        return self._one(lambda c: c.v1.checkout.sessions.expire(name))

    def create_intent(self, params: Any, key: str) -> Json:
        return self._one(lambda c: c.v1.payment_intents.create(params, {"idempotency_key": key}))

    def intent(self, name: str) -> Json:
        return self._one(lambda c: c.v1.payment_intents.retrieve(name))

    def intents(self, **params: Any) -> list[Json]:
        return self._all(lambda c: c.v1.payment_intents, params)

    def charge(self, name: str) -> Json:
        return self._one(lambda c: c.v1.charges.retrieve(name))

    def charges(self, **params: Any) -> list[Json]:
        return self._all(lambda c: c.v1.charges, params)

    def method(self, name: str) -> Json:
        return self._one(lambda c: c.v1.payment_methods.retrieve(name))

    def forget_method(self, name: str) -> Json:
        return self._one(lambda c: c.v1.payment_methods.detach(name))

    def create_refund(self, params: Any, key: str) -> Json:
        return self._one(lambda c: c.v1.refunds.create(params, {"idempotency_key": key}))

    def refunds(self, **params: Any) -> list[Json]:
        return self._all(lambda c: c.v1.refunds, params)

    def refund(self, name: str) -> Json:
        return self._one(lambda c: c.v1.refunds.retrieve(name))

    def dispute(self, name: str) -> Json:
        return self._one(lambda c: c.v1.disputes.retrieve(name))

    def disputes(self, **params: Any) -> list[Json]:
        return self._all(lambda c: c.v1.disputes, params)

    def movement(self, name: str) -> Json:
        return self._one(lambda c: c.v1.balance_transactions.retrieve(name))

    def movements(self, **params: Any) -> list[Json]:
        return self._all(lambda c: c.v1.balance_transactions, params)

    def payout(self, name: str) -> Json:
        return self._one(lambda c: c.v1.payouts.retrieve(name))

    def events(self, **params: Any) -> list[Json]:
        return self._all(lambda c: c.v1.events, params)

    def _one(self, ask: Callable[["StripeClient"], Any]) -> Json:
        return dict(self._call(lambda client: ask(client).to_dict()))

    def _all(self, service: Callable[["StripeClient"], Any], params: Json) -> list[Json]:
        def every_page(client: "StripeClient") -> list[Json]:
            first = service(client).list(params | {"limit": 100})
            return [each.to_dict() for each in first.auto_paging_iter()]

        return list(self._call(every_page))

    def _call(self, ask: Callable[["StripeClient"], Any]) -> Any:
        # It is slow to load, and most installations never need it.
        import stripe

        if is_off():
            raise SwitchedOff
        # Django refuses this inside another transaction.
        with transaction.atomic(durable=True):
            pass
        if not self._key:
            raise BadKey
        client = stripe.StripeClient(
            self._key,
            base_addresses={"api": settings.STRIPE_API},
            max_network_retries=RETRIES,
            http_client=_http(TIMEOUT),
        )
        try:
            return ask(client)
        except stripe.AuthenticationError:
            raise BadKey from None
        except stripe.PermissionError:
            if self._account_id:
                CardAccount.objects.filter(pk=self._account_id).update(lacks_permission=True)
            raise Refused("permission") from None
        except (stripe.CardError, stripe.InvalidRequestError, stripe.IdempotencyError) as error:
            said: Any = error.json_body
            intent = said["error"].get("payment_intent")
            raise Refused(error.code or "invalid_request", intent) from None
        except stripe.StripeError as error:
            if error.http_status == 404:
                raise Refused("resource_missing") from None
            raise Unreachable(is_kept=error.http_status == 500) from None


class Pretend(Stripe):
    """For the sample data. It calls nobody, keeps nothing, and agrees to everything."""

    def create_session(self, params: Any, key: str) -> Json:
        return self.session(f"pretend_{key}") | {"url": f"{params['cancel_url']}pretend/"}

    def session(self, name: str) -> Json:
        return {"id": name, "status": "open", "payment_status": "unpaid"}

    def expire_session(self, name: str) -> Json:
        return self.session(name) | {"status": "expired"}

    def create_intent(self, params: Any, key: str) -> Json:
        paid = {"status": "succeeded", "amount_received": params["amount"], "livemode": False}
        return {**params, **paid, "id": f"pretend_{key}"}

    def method(self, name: str) -> Json:
        return {"id": name, "card": {"brand": "pretend", "last4": "0000"}}

    def forget_method(self, name: str) -> Json:
        return self.method(name)

    def create_refund(self, params: Any, key: str) -> Json:
        return {**params, "id": f"pretend_{new_token()}", "status": "succeeded"}

    def _all(self, service: Callable[["StripeClient"], Any], params: Json) -> list[Json]:
        return []

    def _call(self, ask: Callable[["StripeClient"], Any]) -> Any:
        raise Refused("resource_missing")


def id_of(thing: str | Json | None) -> str:
    """Stripe gives a linked object by its id, or whole, or not at all."""
    return str(thing["id"]) if isinstance(thing, dict) else thing or ""


def provider_of(account: CardAccount) -> Stripe:
    return Pretend("") if account.is_pretend else Stripe(account.secret_key, account.pk)


def is_signed(body: bytes, signature: str, secret: str) -> bool:
    """Whether Stripe sent this webhook, within the last five minutes."""
    import stripe

    try:
        tolerance = stripe.Webhook.DEFAULT_TOLERANCE
        return bool(stripe.WebhookSignature.verify_header(body, signature, secret, tolerance))
    except (stripe.SignatureVerificationError, ValueError, TypeError, OverflowError):
        return False
