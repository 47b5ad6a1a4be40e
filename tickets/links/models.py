from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lottery.accounts.models import Organisation
from lottery.web.address import public_url
from lottery.weeks.models import Lottery

LONGEST_CODE = 50


class Via(models.TextChoices):
    """The app's own ways to an order. A named link may not take one of these codes."""

    POSTER = "poster", _("The poster")
    TV = "tv", _("The TV")
    WIDGET = "widget", _("The widget")
    MAIL = "mail", _("Results by email")
    AGAIN = "again", _("Same again")
    WEEKLY = "weekly", _("Weekly entries")


def address_via(lottery: Lottery, code: str) -> str:
    return public_url(reverse("public-via", args=[lottery.slug, code]))


class NamedLink(models.Model):
    """It is the organisation's, so that one which is in print still counts in the next game."""

    organisation = models.ForeignKey(
        Organisation, models.PROTECT, related_name="named_links", db_index=False
    )
    # It never changes, since it may be in print.
    code = models.CharField(max_length=LONGEST_CODE)
    name = models.CharField(max_length=60)
    # It is no longer offered for copying, but still works and counts.
    is_retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["is_retired", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["organisation", "code"], name="one_link_per_code")
        ]

    def __str__(self) -> str:
        return self.name
