"""An order's money waits in the ledger as a refund due, until it buys tickets or is paid back."""

import re
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lottery.accounts.models import User
from lottery.append_only import Checksum, Checksummed, append_only
from lottery.clock import Clock
from lottery.ledger.models import EVERY_WAY, Posting
from lottery.ledger.totals import AddsUp
from lottery.web.address import public_url
from lottery.weeks.models import Changeable, Lottery, Week
from tickets.links.models import LONGEST_CODE
from tickets.sales.models import Buyer, Sale
from tickets.totals import OF_PAYMENTS, OF_REFUNDS


class PayBy(models.TextChoices):
    CARD = "card", _("Card")
    TRANSFER = "transfer", _("Bank transfer")
    BAR = "bar", _("At the bar")


class OrderStatus(models.TextChoices):
    WAITING = "waiting", _("Waiting for payment")
    PAID = "paid", _("Tickets issued")
    EXPIRED = "expired", _("Expired")
    CANCELLED = "cancelled", _("Cancelled")


class OrderTerms(models.Model):
    """How orders are paid for and limited. `Lottery.takes_orders` switches them on."""

    lottery = models.OneToOneField(Lottery, models.PROTECT, related_name="order_terms")
    # Where to send a transfer. With none, orders are paid at the bar.
    transfer_to = models.CharField(max_length=500, default="")
    at_bar = models.BooleanField(default=True)
    by_card = models.BooleanField(db_default=False, default=False)
    # Buyers who pay by card are offered an entry in every week.
    weekly = models.BooleanField(db_default=True, default=True)
    week_limit = models.BigIntegerField(null=True)
    month_limit = models.BigIntegerField(null=True)
    asks_phone = models.BooleanField(db_default=False, default=False)
    asks_address = models.BooleanField(db_default=False, default=False)
    asks_birth_date = models.BooleanField(db_default=False, default=False)
    # ISO 3166-2 codes. With none, tickets are sold anywhere.
    regions = ArrayField(models.CharField(max_length=6), db_default=[], default=list)

    @property
    def ways(self) -> list[PayBy]:
        offered = {
            PayBy.CARD: self.by_card,
            PayBy.TRANSFER: self.transfer_to,
            PayBy.BAR: self.at_bar,
        }
        return [way for way, is_offered in offered.items() if is_offered]

    @property
    def to_copy(self) -> list[tuple[str, str]]:
        """What a buyer pastes into their bank's form, with its label if `transfer_to` has one."""
        parts = []
        for line in filter(str.strip, self.transfer_to.splitlines()):
            label, _colon, rest = line.rpartition(": ")
            addresses = re.findall(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+", line)
            parts += [(label, value) for value in addresses or [rest.strip()]]
        return parts


class BuyerDetails(models.Model):
    """Personal data that only some lotteries ask for. It is deleted sooner than a buyer's name."""

    buyer = models.OneToOneField(Buyer, models.CASCADE, primary_key=True, related_name="details")
    phone = models.CharField(_("Phone number"), max_length=30, default="")
    street = models.CharField(_("Street address"), max_length=200, default="")
    town = models.CharField(_("Town or city"), max_length=100, default="")
    region = models.CharField(_("Province or state"), max_length=100, default="")
    postcode = models.CharField(_("Postal or ZIP code"), max_length=20, default="")
    born_on = models.DateField(_("Date of birth"), null=True)
    # The phone number's one spelling, as in `Buyer.keys`.
    keys = ArrayField(models.TextField(), default=list)

    class Meta:
        indexes = [GinIndex(fields=["keys"], name="buyer_details_by_key")]


def total_of(rows: models.QuerySet[Any]) -> Coalesce:
    """The sum of these rows' amounts, for an annotation."""
    total = models.Func("amount", function="SUM", template="%(function)s(%(expressions)s)::bigint")
    return Coalesce(
        models.Subquery(rows.order_by().values(total=total)),
        0,
        output_field=models.BigIntegerField(),
    )


class OrderQuerySet(models.QuerySet["Order"]):
    def with_money(self) -> "OrderQuerySet":
        this = models.OuterRef("pk")
        money: dict[str, Any] = {
            "received": total_of(Payment.objects.filter(order=this)),
            "has_payments": models.Exists(Payment.objects.filter(order=this)),
            "refunded": total_of(Refund.objects.filter(order=this)),
            "spent": total_of(Sale.objects.sold().filter(buyer=models.OuterRef("buyer"))),
            "credit": models.F("received") - models.F("refunded") - models.F("spent"),
        }
        return self.annotate(**money)

    def in_credit(self) -> "OrderQuerySet":
        return self.filter(models.Q(credit__gt=0))


class Order(Changeable):
    lottery = models.ForeignKey(Lottery, models.PROTECT, related_name="orders", db_index=False)
    week = models.ForeignKey(Week, models.PROTECT, related_name="orders")
    # Short, to be quoted with the payment. It is no secret, and `token` is.
    reference = models.CharField(max_length=8, unique=True)
    token = models.CharField(max_length=32, unique=True)
    # Each order has its own, so the order's tickets are that buyer's sales.
    buyer = models.OneToOneField(Buyer, models.PROTECT, related_name="order")
    bundle = models.PositiveIntegerField()
    quantity = models.PositiveIntegerField()
    amount = models.BigIntegerField()
    envelope = models.PositiveSmallIntegerField(null=True)
    second_envelope = models.PositiveSmallIntegerField(null=True)
    pay_by = models.CharField(max_length=10, choices=PayBy)
    status = models.CharField(max_length=10, choices=OrderStatus, default=OrderStatus.WAITING)
    # The buyer agreed beforehand that a late payment goes to the next draw.
    may_move = models.BooleanField(default=False)
    # Its money is to buy tickets as soon as they are on sale.
    is_queued = models.BooleanField(default=False)
    # Its money is known to have come after sales closed, so withdrawing the seal doesn't help it.
    is_late = models.BooleanField(db_default=False, default=False)
    # The buyer agreed that Stripe keeps the card with which this is paid, for later charges.
    saves_card = models.BooleanField(db_default=False, default=False)
    # The secret of the weekly entry that this order begins, or that placed it.
    renewal_token = models.CharField(max_length=32, db_default="", default="")
    # The buyer ticked results by email. It is cleared once they are subscribed.
    wants_results = models.BooleanField(db_default=False, default=False)
    # The code of the link that brought the buyer. See `tickets.links`.
    via = models.CharField(max_length=LONGEST_CODE, db_default="", default="")
    # It came from a link that may have been forwarded, so Stripe's page isn't given the address.
    hides_email = models.BooleanField(db_default=False, default=False)
    placed_at = models.DateTimeField(db_default=Clock())

    objects = OrderQuerySet.as_manager()

    # From `with_money`. The credit is what has neither bought tickets nor been paid back.
    received: int
    refunded: int
    spent: int
    credit: int
    has_payments: bool

    class Meta:
        indexes = [
            models.Index(fields=["lottery", "status", "id"], name="orders_by_status"),
            models.Index(fields=["id"], condition=models.Q(is_queued=True), name="orders_queued"),
            models.Index(
                fields=["status"], condition=models.Q(wants_results=True), name="orders_subscribing"
            ),
            models.Index(
                fields=["status"], condition=models.Q(saves_card=True), name="orders_saving_cards"
            ),
        ]

    def __str__(self) -> str:
        return self.reference

    @property
    def tickets(self) -> int:
        return self.bundle * self.quantity

    @property
    def is_waiting(self) -> bool:
        return self.status == OrderStatus.WAITING

    @property
    def to_pay(self) -> int:
        return max(self.amount - self.credit, 0) if self.is_waiting else 0

    @property
    def refund_due(self) -> int:
        return 0 if self.is_waiting or self.is_queued else max(self.credit, 0)

    @property
    def path(self) -> str:
        return reverse("my-order", args=[self.lottery.slug, self.token])

    @property
    def pay_path(self) -> str:
        """It leads to Stripe's page."""
        return reverse("pay-by-card", args=[self.lottery.slug, self.token])

    @property
    def url(self) -> str:
        return public_url(self.path)

    @property
    def weekly_url(self) -> str:
        if not self.renewal_token:
            return ""
        return public_url(reverse("weekly-entry", args=[self.lottery.slug, self.renewal_token]))


class Movement(Checksummed):
    lottery_path = "posting__lottery"

    amount = models.BigIntegerField()
    paid_by = models.CharField(max_length=10, choices=EVERY_WAY)
    posting = models.ForeignKey(Posting, models.PROTECT, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    at = models.DateTimeField(db_default=Clock())
    # The mistaken row that this one reverses. An older negative payment reverses the last.
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undoing")

    class Meta:
        abstract = True


class Payment(Movement):
    """Money that came in for an order. A negative one takes back a mistaken confirmation."""

    order = models.ForeignKey(Order, models.PROTECT, related_name="payments")
    # The bank's or another system's own name for it.
    payment_id = models.CharField(max_length=100, default="")
    # Money that passes between two orders is a row on each, and each names the other.
    other_order = models.ForeignKey(
        Order, models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        triggers = [
            *append_only(),
            Checksum(added=("undoes_id", "other_order_id")),
            AddsUp(OF_PAYMENTS),
        ]
        ordering = ["id"]
        indexes = [
            models.Index(
                fields=["payment_id"], condition=~models.Q(payment_id=""), name="payments_by_name"
            )
        ]


class PaymentName(models.Model):
    """The one payment that a `payment_id` stands for, which staff may have confirmed without it."""

    lottery = models.ForeignKey(Lottery, models.PROTECT, related_name="+", db_index=False)
    name = models.CharField(max_length=100)
    payment = models.ForeignKey(Payment, models.PROTECT, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["lottery", "name"], name="one_payment_per_name")
        ]


class Refund(Movement):
    """Money paid back, for an order or for a sale in a week that was called off, or its undoing."""

    order = models.ForeignKey(Order, models.PROTECT, null=True, related_name="refunds")
    sale = models.ForeignKey(Sale, models.PROTECT, null=True, related_name="refunds")

    class Meta:
        triggers = [*append_only(), Checksum(added=("undoes_id",)), AddsUp(OF_REFUNDS)]
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                condition=(
                    models.Q(amount__gt=0, undoes=None)
                    | models.Q(amount__lt=0, undoes__isnull=False)
                )
                & (models.Q(order=None) ^ models.Q(sale=None)),
                name="refund_makes_sense",
            )
        ]
