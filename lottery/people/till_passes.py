"""A manager shows a QR code, and a volunteer who scans it can sell for one shift."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from lottery import clock
from lottery.accounts.actor import Actor
from lottery.accounts.models import Link, Membership, Purpose, Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict
from lottery.live.response import announce
from lottery.people.links import Issued, dead_link, issue_link, live_links
from lottery.people.members import add_member, lock_people, members_of
from lottery.people.users import create_volunteer
from lottery.weeks.models import Lottery

SHIFT = timedelta(hours=12)
MOST_VOLUNTEERS = 200


def topic(lottery: Lottery) -> str:
    return f"volunteers:{lottery.pk}"


def volunteers_of(lottery: Lottery) -> QuerySet[Membership]:
    return members_of(lottery.organisation).filter(only_lottery=lottery)


def open_passes(lottery: Lottery) -> QuerySet[Link]:
    return live_links(Purpose.TILL).filter(lottery=lottery)


@transaction.atomic
def issue_till_pass(*, lottery: Lottery, by: Actor) -> Issued:
    """Several volunteers may scan one code. It replaces the code before it."""
    withdraw_till_pass(lottery=lottery, by=by)
    record(lottery, "till_pass_made", by=by)
    return issue_link(
        Purpose.TILL, organisation=lottery.organisation, issued_by_id=by.user_id, lottery=lottery
    )


@transaction.atomic
def withdraw_till_pass(*, lottery: Lottery, by: Actor) -> None:
    lock_people(lottery.organisation, by)
    open_passes(lottery).delete()


@transaction.atomic
def join_till(*, link: Link, name: str) -> Membership:
    lottery = link.lottery
    assert lottery
    lock_people(lottery.organisation)
    if not open_passes(lottery).filter(pk=link.pk).exists():
        raise dead_link()
    if volunteers_of(lottery).count() >= MOST_VOLUNTEERS:
        detail = _("%d volunteers are selling already. Ask a manager.") % MOST_VOLUNTEERS
        raise Conflict("too_many_volunteers", detail)
    if members_of(lottery.organisation).filter(user__name__iexact=name).exists():
        # Cash-up is by name, so two sellers must never look alike.
        raise BadInput("name", _("Someone here has that name. Add an initial or a surname."))
    user = create_volunteer(name)
    announce(topic(lottery))
    return add_member(
        lottery.organisation, user, Role.SELLER, only_lottery=lottery, ends_at=clock.now() + SHIFT
    )
