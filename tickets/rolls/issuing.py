"""Handing ranges to sellers."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Role, User
from lottery.activity.log import record
from lottery.errors import BadInput, NotFound
from lottery.languages import as_venue
from lottery.matching import same_name
from lottery.people.till_passes import volunteer_named
from lottery.weeks.lock import locked
from lottery.weeks.models import UNSEALED, Lottery, Week
from lottery.weeks.reach import staff_of
from tickets.rolls.lookup import stretches
from tickets.rolls.models import Fate, Issue
from tickets.rolls.numbers import read_run
from tickets.rolls.stock import on_roll, require_free, strike, unavailable


def issues_out(lottery: Lottery) -> QuerySet[Issue]:
    out = Issue.objects.filter(roll__lottery=lottery, is_out=True)
    return out.select_related("roll", "seller", "week").order_by("pk")


def find_issue(lottery: Lottery, issue_id: int) -> Issue:
    issues = Issue.objects.filter(roll__lottery=lottery).select_related("roll", "seller", "week")
    if issue := issues.filter(pk=issue_id).first():
        return issue
    raise NotFound(_("This lottery has issued no such range."))


def roll_sellers(lottery: Lottery) -> QuerySet[User]:
    """Staff who sell, and anyone who has been given a range before."""
    staff = staff_of(lottery).exclude(role=Role.AUDITOR)
    holders = Issue.objects.filter(roll__lottery=lottery)
    known = Q(pk__in=staff.values("user")) | Q(pk__in=holders.values("seller"))
    return User.objects.filter(known).order_by("name", "pk")


def issue_range(
    *,
    lottery: Lottery,
    roll_id: int,
    first: str,
    last: str,
    by: Actor,
    seller: int | None = None,
    name: str = "",
) -> Issue:
    """To a `seller` by their id, or by `name` to someone who needs no account."""
    by.require(Role.HOST, lottery)
    with locked(lottery):
        lottery.require_running()
        week = lottery.latest_week()
        week.expect(*UNSEALED)
        run = read_run(first, last)
        found = on_roll(lottery, roll_id, run)
        require_free(stretch for stretch in found if not stretch.write_off)
        if not any(stretch.is_free for stretch in found):
            raise unavailable(found[0], "first")
        # A write-off hides the issue beneath it.
        if other := issues_out(lottery).filter(roll=roll_id, first__lte=run[1], last__gte=run[0]):
            raise BadInput("first", _("This overlaps %s, which is still out.") % other[0])
        holder = _holder(lottery, seller, name)
        issue = found[0].roll.issues.create(week=week, first=run[0], last=run[1], seller=holder)
        record(
            lottery, "roll_issued", by=by, week=week.number, tickets=str(issue), seller=holder.name
        )
        return issue


def recall_issues(week: Week, by: Actor) -> None:
    """A week is called off with ranges still out. Nobody knows which were sold, so all are void."""
    lottery = week.lottery
    with as_venue(lottery.locale):
        reason = _("The week was called off.")
    for issue in issues_out(lottery):
        for stretch in stretches(lottery, [issue.roll], (issue.first, issue.last)):
            if stretch.issue:
                strike(week, stretch, Fate.VOID, by=by, reason=reason)
        issue.is_out = False
        issue.save(update_fields=["is_out"])
        record(lottery, "roll_recalled", by=by, week=week.number, public=True, tickets=str(issue))


def _holder(lottery: Lottery, seller: int | None, name: str) -> User:
    if bool(seller) == bool(name := " ".join(name.split())):
        raise BadInput("seller", _("Choose a seller or type a name, but not both."))
    for user in roll_sellers(lottery):
        if user.pk == seller or user.name == name or same_name(user.name, name):
            return user
    if seller:
        raise BadInput("seller", _("That person doesn't sell for this lottery."))
    return volunteer_named(lottery, name)
