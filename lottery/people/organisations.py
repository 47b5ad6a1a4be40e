from django.db import connection, transaction
from django.utils.translation import gettext as _

from lottery.accounts.actor import SYSTEM, Actor
from lottery.accounts.models import Link, Membership, Organisation, Purpose, Role, User
from lottery.activity.log import record
from lottery.errors import Conflict, Forbidden
from lottery.people.invitations import invite
from lottery.people.links import Issued, dead_link, issue_link, use_up
from lottery.people.members import add_member, lock_people
from lottery.people.users import create_user
from lottery.slugs import free_slug

DEMO, DEMO_OUTSIDER = "demo", "demo-outsider"


def is_set_up() -> bool:
    return Organisation.objects.filter(is_demo=False).exists()


def setup_link() -> Issued | None:
    return None if is_set_up() else issue_link(Purpose.SETUP)


@transaction.atomic
def create_first_organisation(
    *, link: Link, organisation_name: str, name: str, email: str, password: str
) -> Membership:
    take_turns()
    use_up(link)
    if is_set_up():
        raise dead_link()
    Link.objects.filter(purpose=Purpose.SETUP).delete()
    operator = create_user(email=email, name=name, password=password, is_operator=True)
    return add_member(_create(organisation_name), operator, Role.MANAGER)


def require_operator(user: User) -> None:
    if not user.is_operator:
        raise Forbidden(_("Only whoever runs this installation can do this."))


@transaction.atomic
def create_organisation(
    *, name: str, email: str = "", operator: User
) -> tuple[Organisation, Issued | None]:
    """Its manager is invited at `email`. With none, the operator manages it."""
    require_operator(operator)
    take_turns()
    organisation = _create(name)
    if email and email.lower() != operator.email.lower():
        return organisation, invite(
            organisation=organisation, email=email, role=Role.MANAGER, by=SYSTEM
        )
    add_member(organisation, operator, Role.MANAGER)
    return organisation, None


@transaction.atomic
def require_second_factor(*, organisation: Organisation, required: bool, by: Actor) -> None:
    lock_people(organisation, by)
    if required and User.objects.filter(pk__in=[by.user_id], totp_key="").exists():
        detail = _("Switch on two-step sign-in for your own account first.")
        raise Conflict("no_second_factor", detail)
    rule = Organisation.objects.filter(pk=organisation.pk, requires_second_factor=not required)
    if rule.update(requires_second_factor=required):
        record(
            organisation, "second_factor_rule", by=by, kind="required" if required else "optional"
        )
    organisation.requires_second_factor = required


def take_turns() -> None:
    """There is no row to lock before an organisation exists."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('create an organisation'))")


def _create(name: str) -> Organisation:
    taken = {DEMO, DEMO_OUTSIDER, *Organisation.objects.values_list("slug", flat=True)}
    slug = free_slug(name, taken, otherwise="organisation")
    return Organisation.objects.create(slug=slug, name=name)
