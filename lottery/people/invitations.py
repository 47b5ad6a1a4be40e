"""Nobody becomes a member without accepting an invitation."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from lottery.accounts.actor import SYSTEM, Actor, Reach, as_reach, as_stored
from lottery.accounts.models import Link, Membership, Organisation, Purpose, Role, User
from lottery.activity.log import record
from lottery.errors import Conflict, Forbidden, NotFound
from lottery.outbox.mail import send_later
from lottery.people.links import LIFE, Issued, issue_link, live_links, use_up
from lottery.people.members import (
    add_member,
    belongs_only_to,
    lock_people,
    names_in,
    require_to_give,
)
from lottery.people.passwords import set_password
from lottery.people.users import check_address, create_user, find_user

MOST_OPEN_INVITATIONS = 200


def open_invitations(organisation: Organisation, to: Actor = SYSTEM) -> QuerySet[Link]:
    found = live_links(Purpose.INVITATION).filter(organisation=organisation).order_by("email")
    return found if to.reach is None else found.filter(reach__contained_by=list(to.reach))


@transaction.atomic
def invite(
    *, organisation: Organisation, email: str, role: Role, by: Actor, reach: Reach = None
) -> Issued:
    """The link is mailed too, if there is a mail server. It replaces any earlier one.

    With no `reach`, they get the inviter's own.
    """
    by = lock_people(organisation, by, narrowed=True)
    require_to_give(reach := reach or by.reach, by)
    check_address(email)
    if organisation.memberships.filter(user__email__iexact=email).exists():
        raise Conflict("already_member", _("%s is already a member.") % email, field="email")
    earlier = open_invitations(organisation).filter(email__iexact=email)
    if not all(by.covers(as_reach(link.reach)) for link in earlier):
        detail = _("%s already has an invitation that reaches beyond your lotteries.")
        raise Conflict("already_invited", detail % email, field="email")
    earlier.delete()
    if open_invitations(organisation).count() >= MOST_OPEN_INVITATIONS:
        detail = _("%d invitations are open. Withdraw one first.") % MOST_OPEN_INVITATIONS
        raise Conflict("too_many_invitations", detail)
    issued = issue_link(
        Purpose.INVITATION,
        organisation=organisation,
        issued_by_id=by.user_id,
        email=email,
        role=role,
        reach=as_stored(reach),
    )
    details = {"name": organisation.name, "role": role.label, "url": issued.url}
    known = find_user(email)
    with translation.override((known and known.language) or translation.get_language()):
        send_later(
            organisation=organisation,
            recipient=email,
            subject=_("Join %(name)s on Chase the Ace") % details,
            text=_(
                "You are invited to help run the lotteries of %(name)s,"
                " with the role “%(role)s”.\n\n"
                "Open this link within 7 days to join:\n%(url)s\n"
            )
            % details,
            keep_for=LIFE[Purpose.INVITATION],
        )
    if reach is None:
        record(organisation, "invited", by=by, role=role)
    else:
        record(organisation, "invited_to", by=by, role=role, names=names_in(organisation, reach))
    return issued


@transaction.atomic
def withdraw_invitation(*, organisation: Organisation, invitation_id: int, by: Actor) -> None:
    by = lock_people(organisation, by, narrowed=True)
    deleted, _kinds = open_invitations(organisation, by).filter(pk=invitation_id).delete()
    if not deleted:
        raise NotFound(_("There is no such invitation. It may have been accepted or withdrawn."))
    record(organisation, "invitation_withdrawn", by=by)


def must_sign_in(invitation: Link) -> bool:
    """The manager has seen the link too, so it can't be a way into an account used elsewhere."""
    assert invitation.organisation
    user = find_user(invitation.email)
    return user is not None and not belongs_only_to(user, invitation.organisation)


@transaction.atomic
def accept_signed_in(*, invitation: Link, user: User) -> Membership:
    if user != find_user(invitation.email):
        raise Forbidden(_("This invitation is for %s. Sign in as them.") % invitation.email)
    return add_member(_claim(invitation), user, Role(invitation.role), reach=invitation.reach)


@transaction.atomic
def accept_with_password(*, invitation: Link, name: str = "", password: str) -> Membership:
    """For a newcomer, or a former member who comes back and has forgotten their password."""
    organisation = _claim(invitation)
    user = find_user(invitation.email, lock=True)
    if must_sign_in(invitation):
        raise Forbidden(_("%s already has an account. Sign in to accept.") % invitation.email)
    if user is None:
        user = create_user(email=invitation.email, name=name, password=password)
    else:
        set_password(user, password, clear_second_factor=True)
    return add_member(organisation, user, Role(invitation.role), reach=invitation.reach)


def _claim(invitation: Link) -> Organisation:
    organisation = invitation.organisation
    assert organisation
    lock_people(organisation)
    use_up(invitation)
    if organisation.memberships.filter(user__email__iexact=invitation.email).exists():
        raise Conflict("already_member", _("%s is already a member.") % invitation.email)
    return organisation
