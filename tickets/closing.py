"""What selling has to finish between a week's close and its seal."""

from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import ngettext

from lottery.accounts.actor import Actor
from lottery.weeks.models import Week
from tickets.orders.expiry import expire_orders, unpaid_orders
from tickets.rolls.issuing import recall_issues
from tickets.rolls.outstanding import doubtful_paper, uncounted_paper
from tickets.till.flags import open_flags


@dataclass(frozen=True)
class Outstanding:
    code: str
    detail: str
    # The staff page on which to deal with it.
    path: str


def blockers(week: Week) -> list[Outstanding]:
    """What stops the seal, because a paid ticket might miss the draw."""
    return [Outstanding(*item) for item in uncounted_paper(week)]


def reminders(week: Week) -> list[Outstanding]:
    """What staff should see before they seal, though it doesn't stop them."""
    return _unpaid(week) + [
        Outstanding(*item) for item in (*open_flags(week), *doubtful_paper(week))
    ]


def _unpaid(week: Week) -> list[Outstanding]:
    if not (unpaid := unpaid_orders(week)):
        return []
    detail = ngettext(
        "%d online order is unpaid, and will expire at the seal. Look for its payment first.",
        "%d online orders are unpaid, and will expire at the seal. Look for their payments first.",
        unpaid,
    )
    return [
        Outstanding("unpaid_orders", detail % unpaid, reverse("orders", args=[week.lottery.slug]))
    ]


def finish_selling(week: Week, by: Actor) -> None:
    """Runs, with the lottery locked, as the week is sealed or cancelled."""
    expire_orders(week, by)
    recall_issues(week, by)
