from django.db import models
from django.utils.translation import gettext_lazy as _

from lottery.accounts.models import Organisation
from lottery.clock import Clock


class MailState(models.TextChoices):
    WAITING = "waiting", _("Waiting")
    SENT = "sent", _("Sent")
    FAILED = "failed", _("Failed")
    ERASED = "erased", _("Erased")


class Mail(models.Model):
    # Null for mail about an account, which no organisation may see.
    organisation = models.ForeignKey(Organisation, models.PROTECT, null=True, related_name="mail")
    recipient = models.CharField(max_length=254)
    subject = models.CharField(max_length=200)
    text = models.TextField()
    headers = models.JSONField(default=dict)
    dedupe_digest = models.CharField(max_length=64, null=True, unique=True)
    message_id = models.UUIDField()
    # One of many alike, such as a week's results. It waits for all personal mail.
    is_bulk = models.BooleanField(db_default=False, default=False)
    state = models.CharField(max_length=10, choices=MailState, default=MailState.WAITING)
    tries = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(default="")
    created_at = models.DateTimeField(db_default=Clock())
    next_try_at = models.DateTimeField(db_default=Clock())
    erase_at = models.DateTimeField()

    class Meta:
        indexes = [
            models.Index(
                fields=["is_bulk", "next_try_at"],
                condition=models.Q(state="waiting"),
                name="mail_in_turn",
            ),
            models.Index(
                fields=["erase_at"], condition=~models.Q(state="erased"), name="mail_to_erase"
            ),
        ]
