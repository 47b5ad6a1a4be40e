from django.contrib.postgres.fields import ArrayField
from django.db import models

from lottery.accounts.models import Organisation
from lottery.clock import Clock


class ExclusionQuerySet(models.QuerySet["Exclusion"]):
    def in_force(self) -> "ExclusionQuerySet":
        return self.filter(until__gt=Clock())


class Exclusion(models.Model):
    """Someone who asked not to be sold tickets in any of an organisation's lotteries."""

    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="exclusions")
    name = models.CharField(max_length=100, default="")
    contact = models.CharField(max_length=200)
    keys = ArrayField(models.TextField())
    since = models.DateTimeField(db_default=Clock())
    until = models.DateTimeField()
    # Anyone can type any address on the public page. Until its owner confirms, it can be lifted.
    is_confirmed = models.BooleanField(default=False)
    token = models.CharField(max_length=32, unique=True)

    objects = ExclusionQuerySet.as_manager()
