from django.db import models

from lottery.accounts.models import Organisation


class IneligiblePerson(models.Model):
    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="ineligible")
    name = models.CharField(max_length=100)
    reason = models.CharField(max_length=200, default="")
