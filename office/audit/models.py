from django.contrib.postgres.fields import ArrayField
from django.db import models

from lottery.weeks.models import Lottery


class AuditResult(models.Model):
    """A lottery's latest audit."""

    lottery = models.OneToOneField(Lottery, models.PROTECT, related_name="+")
    at = models.DateTimeField()
    findings = ArrayField(models.TextField(), default=list)
    # What the last audit that passed saw, so that a later one misses whatever has gone.
    baseline = models.JSONField(default=dict)

    class Meta:
        db_table = "draws_auditresult"
