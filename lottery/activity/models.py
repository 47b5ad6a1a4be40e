import pgtrigger
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from lottery.accounts.models import Organisation, User
from lottery.append_only import Checksum, Checksummed, append_only
from lottery.clock import Clock
from lottery.weeks.models import Lottery


class Activity(Checksummed):
    """Who did what and when, for auditors. It can't be erased, so it names no buyer."""

    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="activity")
    lottery = models.ForeignKey(Lottery, models.PROTECT, null=True, related_name="activity")
    week = models.PositiveIntegerField(null=True)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(db_default=Clock())
    action = models.CharField(max_length=40)
    # What `lottery.wording` makes a sentence of. It is null in rows from before it existed.
    facts = models.JSONField(null=True, encoder=DjangoJSONEncoder)
    # A finished sentence, which only those rows and other people's programs store.
    summary = models.TextField()
    is_public = models.BooleanField(default=False)

    class Meta:
        triggers = [
            *append_only(),
            Checksum(added=("facts",)),
            pgtrigger.Trigger(
                name="untold",
                when=pgtrigger.Before,
                operation=pgtrigger.Insert,
                func="INSERT INTO lottery_untold (id, action) VALUES (NEW.id, NEW.action);"
                " RETURN NEW;",
            ),
        ]
        indexes = [
            models.Index(
                fields=["lottery", "id"], condition=models.Q(is_public=True), name="notices"
            ),
            # Each order's payment is logged, so the log grows with sales.
            models.Index(fields=["lottery", "action", "week"], name="activity_by_action"),
        ]


class Untold(models.Model):
    """An action that the mail's sweep hasn't finished with. It commits with the action itself."""

    # The action's own id. The log is never changed, so this needs no foreign key.
    id = models.BigIntegerField(primary_key=True)
    action = models.CharField(max_length=40)
    # For each long mailing, the last row that it has written about.
    progress = models.JSONField(db_default={})
    next_try_at = models.DateTimeField(db_default=Clock())
