from django.db import models

from lottery.append_only import Checksum, Checksummed, append_only
from lottery.journal.models import JournalEntry


class Timestamp(Checksummed):
    """It points at the event and not the lottery, so storing one never waits for that lock."""

    lottery_path = "entry__lottery"

    entry = models.ForeignKey(JournalEntry, models.PROTECT, related_name="stamps", db_index=False)
    authority = models.TextField()
    reply = models.BinaryField()

    class Meta:
        triggers = [*append_only(), Checksum()]
        constraints = [models.UniqueConstraint(fields=["entry", "authority"], name="stamped_once")]


class AuthorityFailure(models.Model):
    """An authority's last failure, until it next gives a stamp."""

    authority = models.TextField(primary_key=True)
    at = models.DateTimeField()
    # A key of `asking.CAUSES`.
    cause = models.CharField(max_length=20)
