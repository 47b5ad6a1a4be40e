"""What a buyer can tick at the checkout, to play again."""

from django import forms
from django.conf import settings
from django.utils.translation import gettext as _

from lottery.errors import BadInput
from tickets.orders.models import OrderTerms, PayBy


def offers_weekly(terms: OrderTerms) -> bool:
    """Not without mail, since nobody could be told that their card had failed."""
    if not (terms.weekly and terms.by_card):
        return False
    return settings.MAIL_CONFIGURED or terms.lottery.organisation.is_demo


def check_weekly(terms: OrderTerms, pay_by: str) -> None:
    if not offers_weekly(terms):
        raise BadInput("weekly", _("This lottery doesn't offer a weekly entry."))
    if pay_by != PayBy.CARD:
        raise BadInput("weekly", _("A weekly entry is paid by card. Choose that, or untick this."))


def ticks(terms: OrderTerms) -> dict[str, forms.Field]:
    """Neither is ever ticked for the buyer."""
    offered: dict[str, forms.Field] = {}
    if offers_weekly(terms):
        offered["weekly"] = forms.BooleanField(
            label=_("Enter me every week"),
            required=False,
            help_text=_(
                "Your card is saved, and charged this amount as each week goes on sale, until the"
                " lottery ends. Pause or stop from any emailed receipt. A price rise needs your"
                " consent. If a charge fails, we email you, and you aren't in that draw unless you"
                " pay."
            ),
        )
    if settings.MAIL_CONFIGURED:
        offered["wants_results"] = forms.BooleanField(
            label=_("Email me each result"), required=False
        )
    return offered
