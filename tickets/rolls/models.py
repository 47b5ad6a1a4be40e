"""Paper stock. What was sold is never stored here: it is read from the sales themselves."""

from typing import Any

from django.contrib.postgres.constraints import ExclusionConstraint
from django.contrib.postgres.fields import RangeOperators
from django.db import models
from django.utils.translation import gettext_lazy as _

from lottery.accounts.models import User
from lottery.append_only import Checksum, Checksummed, append_only
from lottery.clock import Clock
from lottery.weeks.models import Lottery, Week
from tickets.cash.models import CashUp
from tickets.sales.models import Numbers, Sale

LONGEST_SERIES = 60


def _no_overlap(name: str, *within: str, **standing: Any) -> list[models.BaseConstraint]:
    same = [(column, RangeOperators.EQUAL) for column in within]
    return [
        ExclusionConstraint(
            name=f"{name}_never_overlap",
            expressions=[(Numbers(), RangeOperators.OVERLAPS), *same],
            condition=models.Q(**standing),
        ),
        models.CheckConstraint(
            condition=models.Q(first__gte=0, last__gte=models.F("first")),
            name=f"{name}_run_upwards",
        ),
    ]


class Roll(Checksummed):
    lottery = models.ForeignKey(Lottery, models.PROTECT, related_name="rolls")
    # As `series_name` spells it. `name` is the same as it was typed.
    series = models.CharField(max_length=LONGEST_SERIES)
    name = models.CharField(max_length=130)
    first = models.BigIntegerField()
    last = models.BigIntegerField()
    digits = models.PositiveSmallIntegerField(default=1)
    # Sold at the bar without being issued to anyone, and counted in the week's entry.
    on_sale = models.BooleanField(default=False)
    # Mistyped, and never used. Only this frees its numbers.
    removed = models.BooleanField(default=False)
    registered_at = models.DateTimeField(db_default=Clock())

    class Meta:
        triggers = [*append_only(but=("on_sale", "removed")), Checksum(but=("on_sale", "removed"))]
        constraints = _no_overlap("rolls", "lottery", "series", removed=False)

    def __str__(self) -> str:
        return self.spell(self.first, self.last)

    def printed(self, number: int) -> str:
        return str(number).zfill(self.digits)

    def spell(self, first: int, last: int) -> str:
        run = f"{self.name} {self.printed(first)}"
        return run if first == last else f"{run}–{self.printed(last)}"


class Issue(Checksummed):
    """A range in a seller's hands."""

    lottery_path = "roll__lottery"

    roll = models.ForeignKey(Roll, models.PROTECT, related_name="issues")
    week = models.ForeignKey(Week, models.PROTECT, related_name="+")
    first = models.BigIntegerField()
    last = models.BigIntegerField()
    seller = models.ForeignKey(User, models.PROTECT, related_name="roll_issues")
    issued_at = models.DateTimeField(db_default=Clock())
    is_out = models.BooleanField(default=True)

    class Meta:
        triggers = [*append_only(but=("is_out",)), Checksum(but=("is_out",))]
        constraints = _no_overlap("issues", "roll", is_out=True)

    def __str__(self) -> str:
        return self.roll.spell(self.first, self.last)


class Tally(Checksummed):
    """One count of paper sales: a seller's range taken back or, with no issue, a week's entry."""

    lottery_path = "week__lottery"

    week = models.ForeignKey(Week, models.PROTECT, related_name="tallies")
    issue = models.ForeignKey(Issue, models.PROTECT, null=True, related_name="tallies")
    tickets = models.BigIntegerField()
    takings = models.BigIntegerField()
    # The takings are what staff said that they took, since the range alone couldn't give them.
    is_declared = models.BooleanField(default=False)
    sales = models.ManyToManyField(Sale, related_name="tallies")
    cash_up = models.OneToOneField(CashUp, models.PROTECT, null=True, related_name="tally")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(db_default=Clock())
    undone = models.BooleanField(default=False)

    class Meta:
        triggers = [*append_only(but=("undone",)), Checksum(but=("undone",))]


class Fate(models.TextChoices):
    SPOILED = "spoiled", _("Spoiled")
    LOST = "lost", _("Lost")
    VOID = "void", _("Void")


class WriteOff(Checksummed):
    """Numbers that can't be sold. A void range is public, and is never restored."""

    lottery_path = "roll__lottery"

    roll = models.ForeignKey(Roll, models.PROTECT, related_name="write_offs")
    week = models.ForeignKey(Week, models.PROTECT, related_name="+")
    first = models.BigIntegerField()
    last = models.BigIntegerField()
    fate = models.CharField(max_length=10, choices=Fate)
    reason = models.CharField(max_length=500, default="")
    # Each number is replaced by the one that is `shift` higher on that roll.
    replacement = models.ForeignKey(Roll, models.PROTECT, null=True, related_name="replaces")
    shift = models.BigIntegerField(default=0)
    tally = models.ForeignKey(Tally, models.PROTECT, null=True, related_name="write_offs")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(db_default=Clock())
    restored = models.BooleanField(default=False)

    class Meta:
        triggers = [*append_only(but=("restored",)), Checksum(but=("restored",))]
        constraints = _no_overlap("write_offs", "roll", restored=False)

    def __str__(self) -> str:
        return self.roll.spell(self.first, self.last)
