"""Counts that spare a page from reading a lottery's sales. Any of them may be deleted."""

from django.db import models

from lottery.accounts.models import Organisation, User
from lottery.weeks.models import Lottery, Week


class WeekCount(models.Model):
    """A week's standing sales, up to one of them. See `office.counts.sales`."""

    week = models.OneToOneField(Week, models.CASCADE, related_name="counted")
    through = models.BigIntegerField()
    tickets = models.BigIntegerField()
    cells = models.JSONField()
    # For Home, so only of a week that was one of the last two.
    hours = models.JSONField(null=True)


class BuyerCount(models.Model):
    """How many buyers were new and returning in each sealed week. It names nobody."""

    lottery = models.OneToOneField(Lottery, models.CASCADE, related_name="+")
    # A hash of it, and of what it was counted from. See `office.counts.buyers`.
    stamp = models.CharField(max_length=64)
    weeks = models.JSONField()


class Pitch(models.Model):
    """The outlet at which a seller sells. It is no count, but a manager's word."""

    organisation = models.ForeignKey(
        Organisation, models.PROTECT, related_name="pitches", db_index=False
    )
    seller = models.ForeignKey(User, models.CASCADE, related_name="+")
    outlet = models.CharField(max_length=60)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["organisation", "seller"], name="one_outlet_per_seller")
        ]
