"""What a lottery and a card table both know of their venue: its money and its clock."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.db import models

from lottery import clock
from lottery.money import Currency


class AtAVenue(models.Model):
    """Each model declares these columns itself, with its own defaults."""

    currency_code: "models.CharField[str, str]"
    minor_digits: "models.PositiveSmallIntegerField[int, int]"
    time_zone: "models.CharField[str, str]"

    class Meta:
        abstract = True

    @property
    def currency(self) -> Currency:
        return Currency(self.currency_code, self.minor_digits)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def today(self) -> date:
        return self.day_of(clock.now())
