import hashlib
from typing import Any

from django.contrib.postgres.constraints import ExclusionConstraint
from django.contrib.postgres.fields import ArrayField, BigIntegerRangeField, RangeOperators
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.backends.postgresql.psycopg_any import NumericRange
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from lottery.accounts.models import User
from lottery.append_only import Checksum, Checksummed, append_only
from lottery.clock import Clock
from lottery.ledger.models import EVERY_WAY, PaidBy, Posting
from lottery.ledger.totals import AddsUp, adds_up_again
from lottery.rules.entries import APP_SERIES
from lottery.searching import Searchable
from lottery.web.address import public_url
from lottery.weeks.models import Lottery, Week
from tickets.buyers.contacts import contact_keys
from tickets.members.models import ClubMember
from tickets.totals import OF_SALES

# No letters that pass for digits.
CODE_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
CODE_LENGTH = 6
_LOOK_ALIKES = str.maketrans("OIL", "011", " -")


def read_code(typed: str) -> str:
    return typed.strip().upper().translate(_LOOK_ALIKES)


class CheckCode(models.Func):
    """`Sale.code`, as PostgreSQL works it out."""

    function = "tickets_check_code"
    output_field = models.TextField()


class Numbers(models.Func):
    """A row's tickets, `first` to `last`, as one range."""

    template = "int8range(%(expressions)s, '[]')"
    output_field = BigIntegerRangeField()

    def __init__(self) -> None:
        super().__init__("first", "last")


class SaleStatus(models.TextChoices):
    SOLD = "sold", _("Sold")
    VOID = "void", _("Void")
    REFUNDED = "refunded", _("Refunded")
    # Mistyped, and put right by a correction. Only this frees its numbers.
    SUPERSEDED = "superseded", _("Corrected")


class Channel(models.TextChoices):
    TILL = "till", _("Till")
    ROLL = "roll", _("Paper roll")
    ONLINE = "online", _("Online order")


# Only these sales are credited to their `seller`. See `Sale.sold_by`.
IN_PERSON = ~models.Q(channel=Channel.ONLINE)


class Buyer(models.Model):
    """Personal data, kept apart from the sale so that it can be erased."""

    name = models.CharField(max_length=100, default="")
    contact = models.CharField(max_length=200, default="")
    # The contact's one spelling, by which limits, self-exclusion and erasure know a person.
    keys = ArrayField(models.TextField(), default=list)
    # For their mail. With none, it is the venue's.
    language = models.CharField(max_length=8, default="")
    member = models.ForeignKey(ClubMember, models.SET_NULL, null=True, db_index=False)
    # For `ways_to_a_buyer`. PostgreSQL keeps it, so it is erased with the name.
    words = models.GeneratedField(
        expression=Searchable("name", "contact"), output_field=models.TextField(), db_persist=True
    )

    class Meta:
        indexes = [
            GinIndex(fields=["keys"], name="buyers_by_key"),
            GinIndex(fields=["words"], opclasses=["gin_trgm_ops"], name="buyers_by_words"),
            models.Index(
                fields=["member"], condition=models.Q(member__isnull=False), name="buyers_by_member"
            ),
        ]

    def save(self, *args: Any, **options: Any) -> None:
        self.keys = contact_keys(self.contact)
        super().save(*args, **options)


class SaleQuerySet(models.QuerySet["Sale"]):
    def sold(self) -> "SaleQuerySet":
        return self.filter(status=SaleStatus.SOLD)

    def overlapping(self, series: str, first: int, last: int) -> "SaleQuerySet":
        """Sales that hold any of these numbers, void ones included."""
        return (
            self.exclude(status=SaleStatus.SUPERSEDED)
            .alias(numbers=Numbers())
            .filter(series=series, numbers__overlap=NumericRange(first, last, "[]"))
        )

    def holding(self, number: int, series: str = "", last: int | None = None) -> "SaleQuerySet":
        """In any series if none is given, and corrected ones too. Each half has its own index."""
        last = number if last is None else last
        corrected = models.Q(status=SaleStatus.SUPERSEDED)
        found = self.alias(numbers=Numbers()).filter(
            (~corrected & models.Q(numbers__overlap=NumericRange(number, last, "[]")))
            | (corrected & models.Q(first__lte=last, last__gte=number))
        )
        return found.filter(series=series) if series else found

    def with_code(self, code: str) -> "SaleQuerySet":
        return self.alias(check_code=CheckCode("token")).filter(check_code=code)


class Sale(Checksummed):
    """A run of tickets. Nothing about it ever changes but its status."""

    lottery = models.ForeignKey(Lottery, models.PROTECT, related_name="sales", db_index=False)
    week = models.ForeignKey(Week, models.PROTECT, related_name="+", db_index=False)
    series = models.CharField(max_length=60)
    first = models.BigIntegerField()
    last = models.BigIntegerField()
    # How wide the numbers are printed, with their leading zeros.
    digits = models.PositiveSmallIntegerField(default=1)
    amount = models.BigIntegerField()
    paid_by = models.CharField(max_length=10, choices=EVERY_WAY, default=PaidBy.CASH)
    channel = models.CharField(max_length=10, choices=Channel, default=Channel.TILL)
    envelope = models.PositiveSmallIntegerField(null=True)
    second_envelope = models.PositiveSmallIntegerField(null=True)
    buyer = models.ForeignKey(Buyer, models.PROTECT, null=True, related_name="sales")
    seller = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    # The secret in the receipt's link. Paper tickets have none.
    token = models.CharField(max_length=32, null=True)
    # A free ticket has none.
    posting = models.ForeignKey(Posting, models.PROTECT, null=True, related_name="sales")
    sold_at = models.DateTimeField(db_default=Clock())
    status = models.CharField(max_length=10, choices=SaleStatus, default=SaleStatus.SOLD)

    objects = SaleQuerySet.as_manager()

    class Meta:
        triggers = [
            *append_only(but=("status",)),
            Checksum(but=("status",), added=("second_envelope",)),
            AddsUp(OF_SALES),
            adds_up_again(OF_SALES),
        ]
        indexes = [
            models.Index(fields=["week", "id"], name="sales_by_week"),
            models.Index(fields=["seller", "id"], name="sales_by_seller"),
            models.Index(CheckCode("token"), name="sales_by_code"),
            # A sale at the till is in neither, so it pays nothing for them.
            models.Index(
                fields=["lottery", "status", "id"],
                condition=~models.Q(status="sold"),
                name="sales_withdrawn",
            ),
            models.Index(
                fields=["lottery", "series", "last"],
                condition=~models.Q(series=APP_SERIES),
                name="sales_on_paper",
            ),
        ]
        constraints = [
            ExclusionConstraint(
                name="no_ticket_twice",
                expressions=[
                    (Numbers(), RangeOperators.OVERLAPS),
                    ("lottery", RangeOperators.EQUAL),
                    ("series", RangeOperators.EQUAL),
                ],
                condition=~models.Q(status="superseded"),
            ),
            models.UniqueConstraint(
                fields=["token"], condition=~models.Q(status="superseded"), name="one_sale_per_link"
            ),
            models.CheckConstraint(
                condition=models.Q(amount__gte=0, first__gte=0, last__gte=models.F("first")),
                name="sale_makes_sense",
            ),
        ]

    @property
    def envelopes(self) -> str:
        """The buyer's choices, in order, as a stub gives them."""
        return " / ".join(str(n) for n in (self.envelope, self.second_envelope) if n)

    def __str__(self) -> str:
        run = self.printed(self.first)
        return f"{self.series} {run}" + (f"–{self.printed(self.last)}" if self.count > 1 else "")

    @property
    def count(self) -> int:
        return self.last - self.first + 1

    def printed(self, number: int) -> str:
        return str(number).zfill(self.digits)

    @property
    def code(self) -> str | None:
        """The check code on the receipt, which the number alone doesn't give."""
        if self.token is None:
            return None
        digest = hashlib.sha256(f"check code:{self.token}".encode()).digest()
        return "".join(CODE_ALPHABET[byte % 32] for byte in digest[:CODE_LENGTH])

    @property
    def sold_by(self) -> User | None:
        """An online sale's `seller` only confirmed its payment, and answers for that money."""
        return None if self.channel == Channel.ONLINE else self.seller

    @property
    def issued_where(self) -> str:
        """A till is whichever device its seller is signed in on, so it has their number."""
        if self.channel == Channel.TILL and self.seller_id:
            return gettext("Till %d") % self.seller_id
        return self.get_channel_display()

    @property
    def receipt_url(self) -> str | None:
        return self.token and public_url(f"/r/{self.token}/")

    @property
    def again_secret(self) -> str:
        """It orders the same again, and doesn't lead to the receipt, so it is safe to forward."""
        digest = hashlib.sha256(f"same again:{self.token}".encode()).hexdigest()
        return f"{self.pk}-{digest[:24]}"

    @property
    def again_path(self) -> str:
        return f"/l/{self.lottery.slug}/again/{self.again_secret}/"

    @property
    def again_url(self) -> str:
        return public_url(self.again_path)


class Withdrawal(Checksummed):
    """Who voided or corrected a sale, and why."""

    lottery_path = "sale__lottery"

    sale = models.OneToOneField(Sale, models.PROTECT, related_name="withdrawal")
    reason = models.CharField(max_length=500)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    posting = models.ForeignKey(Posting, models.PROTECT, null=True, related_name="withdrawals")
    at = models.DateTimeField(db_default=Clock())

    class Meta:
        triggers = [*append_only(), Checksum()]
