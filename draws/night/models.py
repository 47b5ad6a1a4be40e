"""What staff record on the night. It names people, so it stays outside the journal."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.translation import gettext_lazy as _

from lottery.accounts.models import User
from lottery.clock import Clock
from lottery.weeks.models import Week

AGE_PROOFS = [
    ("", _("Choose…")),
    ("driving licence", _("Driving licence")),
    ("passport", _("Passport")),
    ("identity card", _("Other identity card")),
    ("known to staff", _("Known to staff")),
]


class Claim(models.Model):
    week = models.ForeignKey(Week, models.PROTECT, related_name="claims")
    attempt = models.PositiveIntegerField()
    name = models.CharField(max_length=100)
    contact = models.CharField(max_length=200, default="")
    proxy = models.CharField(max_length=100, default="")
    # The kind of document seen, never its number.
    age_proof = models.CharField(max_length=100, default="")
    code_checked = models.BooleanField(default=False)
    absent = models.BooleanField(default=False)
    # The envelope written on the stub, where one is pre-chosen.
    envelope = models.PositiveSmallIntegerField(null=True)
    second_envelope = models.PositiveSmallIntegerField(null=True)
    may_publish = models.BooleanField(default=False)
    witnesses = ArrayField(models.CharField(max_length=100), default=list)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(db_default=Clock())

    class Meta:
        constraints = [models.UniqueConstraint(fields=["week", "attempt"], name="one_claim_each")]

    @property
    def age_proof_words(self) -> str:
        """The console's choices are stored in English, and the API takes any words."""
        return self.age_proof and str(dict(AGE_PROOFS).get(self.age_proof, self.age_proof))
