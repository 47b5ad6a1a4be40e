"""A manager shows a QR code, and a volunteer who scans it can sell for one shift."""

from datetime import UTC, datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from lottery import clock
from lottery.accounts.actor import Actor
from lottery.accounts.models import (
    VOLUNTEER_DOMAIN,
    Link,
    Membership,
    Organisation,
    Purpose,
    Role,
    User,
)
from lottery.activity.log import record
from lottery.activity.models import Activity
from lottery.errors import BadInput, Conflict
from lottery.live.response import announce
from lottery.matching import same_name
from lottery.people.links import Issued, dead_link, issue_link, live_links, use_up
from lottery.people.members import add_member, lock_people, members_of
from lottery.people.users import create_volunteer
from lottery.weeks.models import Lottery

SHIFT = timedelta(hours=12)
MOST_VOLUNTEERS = 200
LONG_OVER = datetime(2000, 1, 1, tzinfo=UTC)


def topic(lottery: Lottery) -> str:
    return f"volunteers:{lottery.pk}"


def volunteers_of(lottery: Lottery) -> QuerySet[Membership]:
    return members_of(lottery.organisation).filter(only_lottery=lottery)


def at_work(organisation: Organisation) -> QuerySet[Membership]:
    """Without those who are only practising, whose real shift takes the place of that one."""
    return members_of(organisation).filter(only_lottery__practice_of=None)


def open_passes(lottery: Lottery) -> QuerySet[Link]:
    return live_links(Purpose.TILL).filter(lottery=lottery)


@transaction.atomic
def issue_till_pass(*, lottery: Lottery, by: Actor, volunteer: int | None = None) -> Issued:
    """It replaces the code before it. Several people may scan it, unless it is for one `volunteer`.

    That one moves their open till to another phone, and works once.
    """
    withdraw_till_pass(lottery=lottery, by=by)
    details = {"organisation": lottery.organisation, "issued_by_id": by.user_id, "lottery": lottery}
    if volunteer is None:
        record(lottery, "till_pass_made", by=by)
        return issue_link(Purpose.TILL, **details)
    if not (selling := volunteers_of(lottery).filter(user=volunteer).first()):
        raise BadInput("volunteer", _("That volunteer isn't selling now."))
    record(lottery, "till_pass_for_one", by=by, account=volunteer)
    return issue_link(Purpose.TILL, email=selling.user.email, **details)


def meant_for(link: Link) -> User | None:
    return User.objects.filter(email=link.email).first() if link.email else None


@transaction.atomic
def withdraw_till_pass(*, lottery: Lottery, by: Actor) -> None:
    lock_people(lottery.organisation, by, narrowed=True).require(Role.MANAGER, lottery)
    open_passes(lottery).delete()


@transaction.atomic
def join_till(*, link: Link, name: str) -> Membership:
    """A code for one volunteer needs no name."""
    lottery = link.lottery
    assert lottery
    lock_people(lottery.organisation)
    if lottery.is_put_away or not open_passes(lottery).filter(pk=link.pk).exists():
        raise dead_link()
    if user := meant_for(link):
        use_up(link)
        return _start_shift(lottery, user)
    if volunteers_of(lottery).count() >= MOST_VOLUNTEERS:
        detail = _("%d volunteers are selling already. Ask a manager.") % MOST_VOLUNTEERS
        raise Conflict("too_many_volunteers", detail)
    if any(_is_called(member.user, name) for member in volunteers_of(lottery)):
        detail = _(
            "Someone with that name is selling already. If that is you, ask a manager to press"
            " “New phone” beside your name. If it isn't, add an initial or a surname."
        )
        raise BadInput("name", detail)
    if any(_is_called(member.user, name) for member in at_work(lottery.organisation)):
        # Cash-up is by name, so two sellers must never look alike.
        raise BadInput("name", _("Someone here has that name. Add an initial or a surname."))
    return _start_shift(lottery, volunteer_named(lottery, name))


def volunteer_named(lottery: Lottery, name: str) -> User:
    """One name is one seller, at the till or on paper, from one night to the next."""
    if user := known_volunteer(lottery, name):
        return user
    user = create_volunteer(name)
    # A shift that is already over lets them do nothing, and says where they are known.
    Membership.past_and_present.create(
        organisation=lottery.organisation, user=user, role=Role.SELLER, ends_at=LONG_OVER
    )
    return user


def known_volunteer(lottery: Lottery, name: str) -> User | None:
    organisation = lottery.organisation
    joined = Activity.objects.filter(
        organisation=organisation, lottery=None, action="member_joined"
    )
    shifts = Membership.past_and_present.filter(organisation=organisation)
    known = User.objects.filter(
        Q(pk__in=joined.values("user")) | Q(pk__in=shifts.values("user")),
        email__endswith=VOLUNTEER_DOMAIN,
    )
    return next((each for each in known.order_by("-pk") if _is_called(each, name)), None)


def _is_called(user: User, name: str) -> bool:
    return user.name == name or same_name(user.name, name)


def _start_shift(lottery: Lottery, user: User) -> Membership:
    # This signs out any phone that they used before, which may have been lost.
    user.set_unusable_password()
    user.save(update_fields=["password"])
    Membership.past_and_present.filter(organisation=lottery.organisation, user=user).delete()
    announce(topic(lottery))
    return add_member(
        lottery.organisation, user, Role.SELLER, only_lottery=lottery, ends_at=clock.now() + SHIFT
    )
