from django.db import models

from lottery.accounts.models import Organisation
from lottery.venue import AtAVenue


class VenueDetails(AtAVenue):
    """A table keeps a copy of these, so that its stakes mean the same whatever changes later."""

    currency_code = models.CharField(max_length=3, default="GBP")
    minor_digits = models.PositiveSmallIntegerField(default=2)
    locale = models.CharField(max_length=16, default="en_GB")
    time_zone = models.CharField(max_length=64, default="UTC")
    help_line = models.CharField(max_length=200, default="")

    class Meta:
        abstract = True


DETAILS = [field.name for field in VenueDetails._meta.fields]


class Venue(VenueDetails):
    organisation = models.OneToOneField(Organisation, models.PROTECT, related_name="games_venue")
    # The most that one player can lose in one game. At zero, no table has stakes.
    stake_limit = models.BigIntegerField(default=0)
