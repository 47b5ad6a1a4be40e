from django.db import models
from django.utils.translation import gettext_lazy as _

from lottery.accounts.models import User
from lottery.append_only import Checksum, Checksummed, append_only
from lottery.clock import Clock
from lottery.ledger.models import Account, PaidBy, Posting
from lottery.ledger.postings import Leg
from lottery.weeks.models import Lottery


class EntryKind(models.TextChoices):
    EXPENSE = "expense", _("Expense")
    BENEFICIARY = "to_beneficiary", _("Payment to a beneficiary")
    PAID_IN = "from_organiser", _("Paid in by the organiser")
    PAID_BACK = "to_organiser", _("Paid back to the organiser")
    TAX = "to_tax_office", _("Payment to the tax office")
    INTEREST = "interest", _("Bank interest")


COMING_IN = (EntryKind.PAID_IN, EntryKind.INTEREST)
_ACCOUNTS = {
    EntryKind.EXPENSE: Account.EXPENSES,
    EntryKind.BENEFICIARY: Account.BENEFICIARY_PAID,
    EntryKind.PAID_IN: Account.FUNDS_PAID_IN,
    EntryKind.PAID_BACK: Account.FUNDS_PAID_IN,
    EntryKind.TAX: Account.TAX_DUE,
    # Set against the bank's fees and the other expenses, it adds to the net proceeds.
    EntryKind.INTEREST: Account.EXPENSES,
}


class Entry(Checksummed):
    """Money that a treasurer records. A reversal is a second entry, with the opposite amount."""

    lottery = models.ForeignKey(Lottery, models.PROTECT, related_name="entries")
    kind = models.CharField(max_length=20, choices=EntryKind)
    amount = models.BigIntegerField()
    paid_by = models.CharField(max_length=10, choices=PaidBy)
    day = models.DateField()
    # The beneficiary or the supplier. Never a buyer, since this can't be erased.
    party = models.CharField(max_length=100, default="")
    # What it was for, or why it was reversed.
    note = models.CharField(max_length=500, default="")
    reference = models.CharField(max_length=100, default="")
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")
    posting = models.ForeignKey(Posting, models.PROTECT, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(db_default=Clock())

    class Meta:
        db_table = "draws_entry"
        triggers = [*append_only(), Checksum()]

    @property
    def legs(self) -> list[Leg]:
        out = -self.amount if self.kind in COMING_IN else self.amount
        party = self.party if self.kind == EntryKind.BENEFICIARY else ""
        account = _ACCOUNTS[EntryKind(self.kind)]
        return [Leg(account, out, party), Leg(PaidBy(self.paid_by).account, -out)]


class Reconciliation(Checksummed):
    """The money that was really there, beside what the books said at that moment."""

    lottery = models.ForeignKey(Lottery, models.PROTECT, related_name="reconciliations")
    bank = models.BigIntegerField()
    cash = models.BigIntegerField()
    book_bank = models.BigIntegerField()
    book_cash = models.BigIntegerField()
    jackpot = models.BigIntegerField()
    prizes_owed = models.BigIntegerField()
    tax_due = models.BigIntegerField(null=True)
    # By the books: a Stripe account may hold other money too.
    with_stripe = models.BigIntegerField(null=True)
    note = models.CharField(max_length=500, default="")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(db_default=Clock())

    class Meta:
        db_table = "draws_reconciliation"
        triggers = [*append_only(), Checksum(added=("tax_due", "with_stripe"))]

    @property
    def held(self) -> int:
        return self.bank + self.cash + (self.with_stripe or 0)

    @property
    def needed(self) -> int:
        return self.jackpot + self.prizes_owed + (self.tax_due or 0)

    @property
    def surplus(self) -> int:
        """Negative where the money doesn't cover the jackpot, and the prizes and tax owed."""
        return self.held - self.needed

    @property
    def difference(self) -> int:
        """Negative where there is less money than the books say."""
        return self.bank + self.cash - self.book_bank - self.book_cash

    @property
    def covered(self) -> bool:
        return self.surplus >= 0
