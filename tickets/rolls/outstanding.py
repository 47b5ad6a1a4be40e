"""Paper that hasn't been counted."""

from collections.abc import Iterator

from django.db.models import Max
from django.urls import reverse
from django.utils.translation import gettext as _

from lottery.weeks.models import Week
from tickets.outstanding import Outstanding
from tickets.rolls.issuing import issues_out
from tickets.rolls.lookup import rolls_of, stretches
from tickets.sales.models import Channel

MORE_SELLING = ("reopened", "sales_extended")


def uncounted_paper(week: Week) -> Iterator[Outstanding]:
    lottery = week.lottery
    if not (rolls := list(rolls_of(lottery))):
        return
    for issue in issues_out(lottery):
        detail = _("%(tickets)s is still out with %(seller)s. Take it back.")
        detail %= {"tickets": issue, "seller": issue.seller}
        path = reverse("take-back", args=[lottery.slug, issue.pk])
        yield Outstanding("roll_out", detail, path, _("Take back"))
    if is_entered(week):
        return
    at_the_bar = stretches(lottery, [roll for roll in rolls if roll.on_sale])
    # Books that restart each week are registered as they are entered, so none is on sale yet.
    is_forgotten = (
        not week.tickets
        and not week.tallies.filter(undone=False).exists()
        and lottery.sales.filter(
            channel=Channel.ROLL, series__in={r.series for r in rolls}
        ).exists()
    )
    if is_forgotten or any(stretch.is_free for stretch in at_the_bar):
        detail = _("Enter the paper tickets sold this week, or confirm that there were none.")
        yield _to_enter(week, "week_not_entered", detail)


def doubtful_paper(week: Week) -> Iterator[Outstanding]:
    """A roll that was never put on sale blocks nothing, but an empty week is worth a look."""
    lottery = week.lottery
    if week.tickets or week.tallies.filter(undone=False).exists() or any(uncounted_paper(week)):
        return
    if week.rules.slips:
        detail = _("No slips have been counted this week.")
        path = reverse("slips", args=[lottery.slug, week.number])
        yield Outstanding("no_slips", detail, path, _("Count the slips"))
    elif rolls_of(lottery).exists():
        detail = _("This week has no tickets. If any were sold from a roll, enter them first.")
        yield _to_enter(week, "no_tickets", detail)


def _to_enter(week: Week, code: str, detail: str) -> Outstanding:
    path = reverse("week-entry", args=[week.lottery.slug])
    return Outstanding(code, detail, path, _("Enter paper tickets"))


def is_entered(week: Week) -> bool:
    """A count is out of date once sales have been reopened or extended after it."""
    counted = week.tallies.filter(issue=None, undone=False).aggregate(last=Max("at"))["last"]
    later = week.lottery.activity.filter(week=week.number, action__in=MORE_SELLING)
    return counted is not None and not later.filter(at__gt=counted).exists()
