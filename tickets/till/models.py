from django.db import models

from lottery.accounts.models import User
from lottery.clock import Clock
from tickets.sales.models import Sale


class Flag(models.Model):
    """A seller's request for a void. It stays open until the sale is voided or kept."""

    sale = models.OneToOneField(Sale, models.PROTECT, related_name="flag")
    reason = models.CharField(max_length=500)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(db_default=Clock())
    dismissed = models.BooleanField(default=False)
