"""Who belongs to an organisation, in what role, and for which lotteries.

The activity log can't be erased, so it gives a member's account number and never their name.
"""

from collections.abc import Collection
from dataclasses import replace

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from lottery.accounts.actor import SYSTEM, Actor, Reach, as_reach, as_stored
from lottery.accounts.models import Membership, Organisation, Purpose, Role, User
from lottery.activity.log import record
from lottery.activity.models import Activity
from lottery.errors import Conflict, Limited, NotFound
from lottery.weeks.reach import latest_games, within


def members_of(organisation: Organisation, to: Actor = SYSTEM) -> QuerySet[Membership]:
    """To limited staff, there are only those who reach nothing that they don't."""
    members = organisation.memberships.select_related("user").order_by("user__name", "pk")
    if to.reach is None:
        return members
    return members.filter(
        Q(user=to.user_id)
        | Q(reach__contained_by=list(to.reach), user__is_operator=False)
        | Q(only_lottery__in=organisation.lotteries.filter(within(to.reach)))
    )


def find_member(organisation: Organisation, user_id: int, to: Actor = SYSTEM) -> Membership:
    member = members_of(organisation, to).filter(user_id=user_id).first()
    if member is None:
        raise NotFound(_("There is no such member. They may have been removed already."))
    return member


def lock_people(
    organisation: Organisation, by: Actor | None = None, *, narrowed: bool = False
) -> Actor:
    """Changes to an organisation's people take turns. With `by`, only a manager gets a turn.

    A limited one does too if the caller is `narrowed`, and holds them to the actor that this gives.
    """
    by, require = by or SYSTEM, Actor.require_role if narrowed else Actor.require
    require(by, Role.MANAGER, organisation)
    Organisation.objects.select_for_update(no_key=True).get(pk=organisation.pk)
    if by.user_id is not None:
        # They may have been demoted, limited or removed while they waited.
        require(by := Actor.of(find_member(organisation, by.user_id)), Role.MANAGER, organisation)
    return by


def require_to_give(reach: Reach, by: Actor) -> None:
    if not by.covers(reach):
        raise Limited(_("You can give someone only lotteries that are yours."))


def names_in(organisation: Organisation, reach: Collection[int]) -> str:
    return ", ".join(game.name for game in latest_games(organisation, reach))


def belongs_only_to(user: User, organisation: Organisation) -> bool:
    """Whether a manager who took this account over would gain nothing outside the organisation."""
    return not (
        user.is_operator
        or user.memberships.exclude(organisation=organisation).exists()
        or Activity.objects.filter(user=user).exclude(organisation=organisation).exists()
    )


def loses_installation(member: Membership, by: Actor) -> bool:
    """Whether removal also ends their being the operator. That is the installation's own affair,
    unless this organisation is all that it holds."""
    organisation = member.organisation
    others = Organisation.objects.filter(is_demo=False).exclude(pk=organisation.pk)
    is_ousted = member.user.is_operator and member.user_id != by.user_id
    return is_ousted and not organisation.is_demo and not others.exists()


def add_member(organisation: Organisation, user: User, role: Role, **limits: object) -> Membership:
    member = Membership.objects.create(organisation=organisation, user=user, role=role, **limits)
    record(organisation, "member_joined", by=Actor.of(member), account=user.pk, role=role)
    if member.reach is not None:
        _record_reach(member, Actor.of(member))
    return member


def _refuse_volunteer(member: Membership) -> None:
    if member.user.is_volunteer:
        raise Conflict("volunteer", _("A volunteer can only sell. Invite them by email instead."))


@transaction.atomic
def change_role(*, organisation: Organisation, user_id: int, role: Role, by: Actor) -> Membership:
    member = find_member(organisation, user_id, lock_people(organisation, by, narrowed=True))
    if member.role == role:
        return member
    _refuse_volunteer(member)
    _step_down(member)
    was, member.role = member.role, role
    member.save(update_fields=["role"])
    record(organisation, "role_changed", by=by, account=user_id, was=was, role=role)
    return member


@transaction.atomic
def limit_member(
    *, organisation: Organisation, user_id: int, reach: Reach, by: Actor
) -> Membership:
    """None lifts the limit. It applies to their next request, tokens included."""
    by = lock_people(organisation, by, narrowed=True)
    member = find_member(organisation, user_id, by)
    require_to_give(reach, by)
    _refuse_volunteer(member)
    if reach == (was := as_reach(member.reach)):
        return member
    if not replace(by, reach=reach).covers(was):
        _step_down(member)
    # Whoever made their reset link has seen it, and may reach less than they now do.
    organisation.links.filter(purpose=Purpose.RESET, email__iexact=member.user.email).delete()
    member.reach = as_stored(reach)
    member.save(update_fields=["reach"])
    _record_reach(member, by)
    return member


def _record_reach(member: Membership, by: Actor) -> None:
    organisation, account = member.organisation, member.user_id
    if member.reach is None:
        record(organisation, "limit_lifted", by=by, account=account)
    else:
        names = names_in(organisation, member.reach)
        record(organisation, "member_limited", by=by, account=account, names=names)


@transaction.atomic
def remove_member(*, organisation: Organisation, user_id: int, by: Actor) -> None:
    """Every request looks its membership up afresh, so this takes effect at once."""
    member = find_member(organisation, user_id, lock_people(organisation, by, narrowed=True))
    _step_down(member)
    # A removed volunteer could otherwise scan the same code again.
    organisation.links.filter(
        Q(email__iexact=member.user.email) | Q(lottery__in=[member.only_lottery_id])
    ).delete()
    if loses_installation(member, by):
        User.objects.filter(pk=user_id).update(is_operator=False)
        record(organisation, "operator_removed", by=by, account=user_id)
    member.tokens.all().delete()
    member.delete()
    record(organisation, "member_removed", by=by, account=user_id)


def _step_down(member: Membership) -> None:
    """A manager leaves another behind, and keeps no link that would let them back in."""
    if member.role != Role.MANAGER:
        return
    organisation = member.organisation
    others = organisation.memberships.filter(role=Role.MANAGER).exclude(pk=member.pk)
    if not others.exists():
        raise Conflict(
            "last_manager", _("This is the only manager. Make someone else a manager first.")
        )
    if not others.filter(reach=None).exists():
        detail = _("This is the only manager of every lottery. Lift another manager's limit first.")
        raise Conflict("last_manager", detail)
    organisation.links.filter(issued_by=member.user).delete()
