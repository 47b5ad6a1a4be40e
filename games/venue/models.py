from zoneinfo import ZoneInfo

from django.db import models

from lottery.accounts.models import Organisation
from lottery.money import Currency


class VenueDetails(models.Model):
    """A table keeps a copy of these, so that its stakes mean the same whatever changes later."""

    currency_code = models.CharField(max_length=3, default="GBP")
    minor_digits = models.PositiveSmallIntegerField(default=2)
    locale = models.CharField(max_length=16, default="en_GB")
    time_zone = models.CharField(max_length=64, default="UTC")
    help_line = models.CharField(max_length=200, default="")

    class Meta:
        abstract = True

    @property
    def currency(self) -> Currency:
        return Currency(self.currency_code, self.minor_digits)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


DETAILS = [field.name for field in VenueDetails._meta.fields]


class Venue(VenueDetails):
    organisation = models.OneToOneField(Organisation, models.PROTECT, related_name="games_venue")
    # The most that one player can lose in one game. At zero, no table has stakes.
    stake_limit = models.BigIntegerField(default=0)
