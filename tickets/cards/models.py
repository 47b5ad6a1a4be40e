"""Our record of what Stripe holds. Stripe is the truth, and `looking` brings these into line."""

import secrets
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lottery import encryption
from lottery.accounts.models import Organisation
from lottery.append_only import Checksum, Checksummed, append_only
from lottery.clock import Clock
from lottery.ledger.models import Posting
from lottery.web.address import public_url
from lottery.weeks.models import Lottery
from tickets.orders.models import Order, Payment, Refund


def new_token() -> str:
    return secrets.token_hex(16)


def encrypted(secret: str) -> str:
    return encryption.encrypted("card payments", secret)


def _decrypted(stored: str) -> str:
    return encryption.decrypted("card payments", stored)


class Accounts(models.Manager["CardAccount"]):
    def serving(self, lottery: Lottery) -> "CardAccount | None":
        """The one that takes this lottery's new payments."""
        if lottery.is_practice:
            return None
        own = self.filter(organisation=lottery.organisation_id, is_current=True)
        fitting = own.filter(models.Q(pretends_for=None) | models.Q(pretends_for=lottery))
        return fitting.order_by("pretends_for").first()


class CardAccount(models.Model):
    """A Stripe account in one mode. One that is replaced still sees its own payments through."""

    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="card_accounts")
    # Only the sample data sets this. Such an account has no key, and serves that lottery alone.
    pretends_for = models.OneToOneField(Lottery, models.PROTECT, null=True, related_name="+")
    is_current = models.BooleanField(default=True)
    is_live = models.BooleanField(default=False)
    stripe_id = models.CharField(max_length=255, default="")
    name = models.CharField(max_length=255, default="")
    encrypted_key = models.TextField(default="")
    encrypted_webhook_secret = models.TextField(default="")
    # It names the webhook's address, and marks our payments among others on the same account.
    token = models.CharField(max_length=32, unique=True, default=new_token)
    # Events have been read up to this second of Stripe's clock.
    events_through = models.BigIntegerField(default=0)
    # The ids of the newest, which the next poll lists again.
    recent_events = models.JSONField(default=list)
    polled_at = models.DateTimeField(null=True)
    # The code of the refusal that the last call met, if Stripe was unreachable or the key bad.
    trouble = models.CharField(max_length=30, default="")
    # Stripe has forbidden its key some call. Other calls still work, so only connecting clears it.
    lacks_permission = models.BooleanField(db_default=False, default=False)

    objects = Accounts()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["organisation"],
                condition=models.Q(is_current=True, pretends_for=None),
                name="one_current_card_account",
            )
        ]

    @property
    def is_pretend(self) -> bool:
        return self.pretends_for_id is not None

    @property
    def secret_key(self) -> str:
        return _decrypted(self.encrypted_key)

    @property
    def webhook_secret(self) -> str:
        return _decrypted(self.encrypted_webhook_secret)

    @property
    def webhook_url(self) -> str:
        return public_url(reverse("card-webhook", args=[self.token]))


class ChargeState(models.TextChoices):
    # Money may yet come, or may have come without our knowing.
    OPEN = "open", _("Open")
    PAID = "paid", _("Paid")
    ENDED = "ended", _("Not paid")


class Charge(models.Model):
    """One attempt at an order's money: a Checkout Session, or a charge to a saved card."""

    account = models.ForeignKey(CardAccount, models.PROTECT, related_name="charges")
    order = models.ForeignKey(Order, models.PROTECT, related_name="charges")
    amount = models.BigIntegerField()
    # Its idempotency key, which is also in its metadata. It is stored before Stripe is called.
    token = models.CharField(max_length=32, unique=True, default=new_token)
    state = models.CharField(max_length=10, choices=ChargeState, default=ChargeState.OPEN)
    # Why a saved card wasn't charged: Stripe's code, such as `authentication_required`.
    failure = models.CharField(max_length=100, default="")
    is_off_session = models.BooleanField(default=False)
    # Stripe may have been asked to charge the saved card.
    was_sent = models.BooleanField(default=False)
    session_id = models.CharField(max_length=255, default="", db_index=True)
    url = models.TextField(default="")
    # By this machine's clock, since Stripe compares it with the real time.
    expires_at = models.DateTimeField(null=True)
    intent_id = models.CharField(max_length=255, default="", db_index=True)
    charge_id = models.CharField(max_length=255, default="", db_index=True)
    # The saved card. They are filled in soon after an order with `saves_card` is paid.
    customer_id = models.CharField(max_length=255, default="")
    method_id = models.CharField(max_length=255, default="")
    # Against card testing: the cards refused, and a keyed hash of the day and the caller's address.
    declines = models.PositiveSmallIntegerField(default=0)
    visitor = models.CharField(max_length=32, default="")
    payment = models.OneToOneField(Payment, models.PROTECT, null=True, related_name="charge")
    # Stripe's fee, once it is known.
    fee = models.BigIntegerField(null=True)
    # The order's refunds that stand for money which has gone back to this card.
    refunds = models.ManyToManyField(Refund, related_name="charges")
    # What has gone back to the cardholder although it had bought tickets.
    lost = models.BigIntegerField(default=0)
    # A manager let the seal go on without an answer about it.
    is_waived = models.BooleanField(default=False)
    # A prize on its tickets waits for a manager.
    holds_prize = models.BooleanField(default=False)
    created_at = models.DateTimeField(db_default=Clock())
    # When to ask Stripe about it next, and how many times running Stripe has failed.
    look_at = models.DateTimeField(null=True)
    tries = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(
                fields=["look_at"], condition=models.Q(look_at__isnull=False), name="charges_due"
            ),
            models.Index(fields=["account", "created_at"], name="charges_lately"),
            models.Index(fields=["order"], condition=models.Q(state="open"), name="charges_open"),
            models.Index(
                fields=["visitor"], condition=models.Q(declines__gt=0), name="charges_declined"
            ),
            models.Index(
                fields=["order"], condition=models.Q(holds_prize=True), name="charges_holding"
            ),
        ]

    def change(self, **fields: Any) -> None:
        vars(self).update(fields)
        self.save(update_fields=fields)


class RefundState(models.TextChoices):
    # The money is set aside, and Stripe has yet to say that it has the request.
    ASKED = "asked", _("Being sent")
    PENDING = "pending", _("Waiting at Stripe")
    SUCCEEDED = "succeeded", _("Refunded")
    FAILED = "failed", _("Failed")
    # It failed, and a manager has asked for another try.
    RETRIED = "retried", _("Tried again")


class CardRefund(models.Model):
    """One that we asked for, or that someone made in Stripe's dashboard."""

    charge = models.ForeignKey(Charge, models.PROTECT, related_name="card_refunds")
    amount = models.BigIntegerField()
    token = models.CharField(max_length=32, unique=True, default=new_token)
    # Stripe answers a key with the same 500 for a day, so each of those moves the key on.
    attempt = models.PositiveIntegerField(default=0)
    stripe_id = models.CharField(max_length=255, default="", db_index=True)
    state = models.CharField(max_length=10, choices=RefundState, default=RefundState.ASKED)
    failure = models.CharField(max_length=100, default="")


class Dispute(models.Model):
    charge = models.ForeignKey(Charge, models.PROTECT, related_name="disputes")
    stripe_id = models.CharField(max_length=255, db_index=True)
    amount = models.BigIntegerField()
    # Stripe's own word, such as `needs_response`, `won` or `lost`.
    status = models.CharField(max_length=40)
    # What Stripe has taken and not given back.
    withdrawn = models.BigIntegerField(default=0)
    fee = models.BigIntegerField(default=0)


class EntryKind(models.TextChoices):
    FEE = "card_fee", _("Card fee")
    LOSS = "card_loss", _("Card payment taken back")
    PAYOUT = "card_payout", _("Payout from Stripe")


class CardEntry(Checksummed):
    """Money that left the clearing account, other than as a refund. A negative one came back."""

    lottery_path = "posting__lottery"

    kind = models.CharField(max_length=20, choices=EntryKind)
    # Stripe's id for the payment or the payout. A payout that was entered by hand has our own.
    source = models.CharField(max_length=255, db_index=True)
    amount = models.BigIntegerField()
    posting = models.OneToOneField(Posting, models.PROTECT, related_name="+")

    class Meta:
        triggers = [*append_only(), Checksum()]


class Lead(models.Model):
    """Something at Stripe that an event named, and that is no charge that we know."""

    account = models.ForeignKey(CardAccount, models.PROTECT, related_name="leads")
    # `payout`, `checkout.session` or `payment_intent`.
    kind = models.CharField(max_length=20)
    stripe_id = models.CharField(max_length=255)
    look_at = models.DateTimeField(null=True)
    tries = models.PositiveIntegerField(default=0)
    # Set for a payment of ours that fits no order, as after a restore. It waits for a manager.
    stray_in = models.ForeignKey(Lottery, models.PROTECT, null=True, related_name="+")
    reference = models.CharField(max_length=8, default="")
    amount = models.BigIntegerField(default=0)
    currency = models.CharField(max_length=3, default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["account", "stripe_id"], name="one_lead")]
