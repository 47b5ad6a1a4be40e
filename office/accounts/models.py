from datetime import date, timedelta
from typing import NamedTuple

from django.contrib.postgres.fields import ArrayField
from django.db import models

from lottery.accounts.models import Organisation, User
from lottery.append_only import Checksum, Checksummed, append_only
from lottery.clock import Clock
from lottery.weeks.models import Lottery
from office.accounts.headings import HEADINGS


class Program(models.TextChoices):
    QUICKBOOKS = "quickbooks", "QuickBooks Online"
    XERO = "xero", "Xero"


class AccountCodes(models.Model):
    """What one program calls the organisation's accounts."""

    organisation = models.ForeignKey(
        Organisation, models.PROTECT, related_name="account_codes", db_index=False
    )
    program = models.CharField(max_length=10, choices=Program)
    # By heading.
    codes = models.JSONField(default=dict)
    # Xero wants one on every line, by its name.
    tax_rate = models.CharField(max_length=50, default="Tax Exempt")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["organisation", "program"], name="codes_per_program")
        ]


class JournalLine(NamedTuple):
    heading: str
    debit: int
    credit: int

    @property
    def name(self) -> str:
        return str(HEADINGS[self.heading])


def month_after(day: date) -> date:
    return (day.replace(day=28) + timedelta(days=4)).replace(day=1)


class Month(Checksummed):
    """A closed month. Every posting is in one month, which these columns fix for good."""

    lottery = models.ForeignKey(Lottery, models.PROTECT, related_name="months", db_index=False)
    first_day = models.DateField()
    # It has the postings up to this one, from where the month before it stopped.
    through = models.BigIntegerField()
    # And these, which were entered after its end but belong to it. No later month has them.
    late = ArrayField(models.BigIntegerField())
    # By heading. A debit is positive.
    amounts = models.JSONField()
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(db_default=Clock())

    class Meta:
        ordering = ["first_day"]
        triggers = [*append_only(), Checksum()]
        constraints = [
            models.UniqueConstraint(fields=["lottery", "first_day"], name="a_month_closes_once")
        ]

    def __str__(self) -> str:
        return f"{self.first_day:%Y-%m}"

    @property
    def last_day(self) -> date:
        return month_after(self.first_day) - timedelta(days=1)

    @property
    def lines(self) -> list[JournalLine]:
        found = [(heading, self.amounts.get(heading, 0)) for heading in HEADINGS]
        return [JournalLine(name, max(net, 0), max(-net, 0)) for name, net in found if net]

    @property
    def total(self) -> int:
        return sum(line.debit for line in self.lines)
