from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.utils.translation import gettext_lazy as _

from lottery.accounts.models import Organisation, User
from lottery.append_only import append_only
from lottery.clock import Clock
from lottery.weeks.models import Lottery
from office.books.models import Entry

OPEN = models.Q(match=None)


class BankAccount(models.Model):
    """Its row is the lock on all that follows here. Take it before any lottery's."""

    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="bank_accounts")
    name = models.CharField(max_length=100)
    currency_code = models.CharField(max_length=3)
    # Only its last digits.
    number = models.CharField(max_length=4, default="")
    # For each layout of file: what its columns hold, and the order of its dates.
    layouts = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.name


class Banking(models.Model):
    """The account that holds a lottery's money."""

    lottery = models.OneToOneField(Lottery, models.PROTECT, related_name="banking")
    account = models.ForeignKey(BankAccount, models.PROTECT, related_name="bankings")
    # Postings up to this one have their `BookItem` rows.
    through = models.BigIntegerField(default=0)


class Statement(models.Model):
    account = models.ForeignKey(BankAccount, models.PROTECT, related_name="statements")
    first_day = models.DateField()
    last_day = models.DateField()
    opening = models.BigIntegerField(null=True)
    closing = models.BigIntegerField(null=True)
    layout = models.CharField(max_length=16)
    # Its lines that were new, and those that an earlier statement had.
    added = models.PositiveIntegerField()
    repeated = models.PositiveIntegerField()
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(db_default=Clock())


class MatchKind(models.TextChoices):
    PLAIN = "plain", _("Match")
    TRANSFER = "transfer", _("Payment for an order")
    # It holds what had cleared before the first statement, and no lines.
    START = "start", _("Before the first statement")


class Match(models.Model):
    """Its lines come to its items, with `aside`. Undoing it deletes it, and the log keeps that."""

    account = models.ForeignKey(BankAccount, models.PROTECT, related_name="matches", db_index=False)
    kind = models.CharField(max_length=10, choices=MatchKind, default=MatchKind.PLAIN)
    # The earliest and the latest day on either side.
    first_day = models.DateField()
    last_day = models.DateField()
    amount = models.BigIntegerField()
    # Money in the account that is no lottery's.
    aside = models.BigIntegerField(default=0)
    # Those that it recorded, such as a fee.
    entries = models.ManyToManyField(Entry, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(db_default=Clock())

    class Meta:
        indexes = [
            models.Index(fields=["account", "last_day"], name="matches_by_day"),
            models.Index(fields=["account"], condition=~models.Q(aside=0), name="matches_aside"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["account"], condition=models.Q(kind="start"), name="one_start"
            )
        ]


class BankLine(models.Model):
    """A payment as the bank has it. Money that came in is positive."""

    account = models.ForeignKey(BankAccount, models.PROTECT, related_name="lines", db_index=False)
    # It lasts for as long as any of these does.
    statements = models.ManyToManyField(Statement, related_name="lines")
    day = models.DateField()
    amount = models.BigIntegerField()
    # Personal data. It is copied nowhere, and empty once erased.
    description = models.CharField(max_length=300)
    # The bank's name for it, or the balance after it.
    mark = models.CharField(max_length=100, default="")
    # The references of the orders that it names.
    orders = ArrayField(models.CharField(max_length=8), default=list)
    match = models.ForeignKey(Match, models.SET_NULL, null=True, related_name="lines")
    seen_at = models.DateTimeField(db_default=Clock())

    class Meta:
        indexes = [
            models.Index(fields=["account", "day"], include=["amount"], name="bank_lines_by_day"),
            models.Index(fields=["account", "day"], condition=OPEN, name="bank_lines_open"),
            GinIndex(fields=["orders"], name="bank_lines_by_order"),
        ]


class BookItem(models.Model):
    """Ledger lines of the bank's account, added up as the bank would show them. See `items.py`."""

    lottery = models.ForeignKey(Lottery, models.PROTECT, related_name="+", db_index=False)
    # Such as "deposit:7" or "terminal:2030-05-10". A reversal has the key of what it reverses.
    key = models.CharField(max_length=300)
    kind = models.CharField(max_length=20)
    day = models.DateField()
    amount = models.BigIntegerField()
    reference = models.CharField(max_length=100, default="")
    match = models.ForeignKey(Match, models.SET_NULL, null=True, related_name="items")

    class Meta:
        indexes = [
            models.Index(fields=["lottery", "day"], include=["amount"], name="book_items_by_day"),
            models.Index(fields=["lottery", "key"], condition=OPEN, name="book_items_open"),
        ]


class BankReconciliation(models.Model):
    """As it stood when someone kept it. It holds none of the bank's text."""

    account = models.ForeignKey(BankAccount, models.PROTECT, related_name="reconciliations")
    day = models.DateField()
    balance = models.BigIntegerField()
    outstanding = models.BigIntegerField()
    books = models.BigIntegerField()
    difference = models.BigIntegerField()
    # The one that it rested on. Undoing a statement deletes it, and this row can't be changed.
    statement_number = models.BigIntegerField(null=True)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(db_default=Clock())

    class Meta:
        triggers = append_only()


ITS_STATEMENT_IS_UNDONE = models.Q(
    ~models.Exists(Statement.objects.filter(pk=models.OuterRef("statement_number"))),
    statement_number__isnull=False,
)
