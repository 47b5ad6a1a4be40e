from django.db import models

from lottery.accounts.models import Organisation
from lottery.weeks.models import Lottery


class Logo(models.Model):
    """In the database, so that backups hold it and every server has it."""

    organisation = models.OneToOneField(Organisation, models.PROTECT, primary_key=True)
    png = models.BinaryField()
    # A few kilobytes, for the top of each page on a poor signal.
    thumbnail = models.BinaryField()


class LotteryLogo(models.Model):
    """It takes the place of the organisation's."""

    lottery = models.OneToOneField(Lottery, models.PROTECT, primary_key=True, related_name="+")
    png = models.BinaryField()
    thumbnail = models.BinaryField()
