from zoneinfo import ZoneInfo

from django.db import models

from lottery.accounts.models import Organisation
from lottery.money import Currency


class Lottery(models.Model):
    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="lotteries")
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=100)
    currency_code = models.CharField(max_length=3)
    minor_digits = models.PositiveSmallIntegerField(default=2)
    time_zone = models.CharField(max_length=64)
    locale = models.CharField(max_length=16, default="en_CA")

    def __str__(self) -> str:
        return self.name

    @property
    def currency(self) -> Currency:
        return Currency(self.currency_code, self.minor_digits)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)
