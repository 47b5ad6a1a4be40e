from django.db import models

from lottery.clock import Clock


class IdempotencyKey(models.Model):
    """The first successful answer to a write, kept so that a retry gets it again."""

    digest = models.CharField(max_length=64, primary_key=True)
    fingerprint = models.CharField(max_length=64)
    # Text, not jsonb, so that a repeat gets its fields in the same order.
    answer = models.TextField(default="")
    created_at = models.DateTimeField(db_default=Clock())


class Tally(models.Model):
    """How much of a rate limit has been spent. The digest hides whose it is."""

    digest = models.CharField(max_length=64, primary_key=True)
    spent = models.IntegerField()
    resets_at = models.DateTimeField()
