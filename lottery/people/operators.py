"""Who runs the installation."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from lottery.accounts.actor import SYSTEM
from lottery.accounts.models import VOLUNTEER_DOMAIN, Organisation, User
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict
from lottery.outbox.mail import SAMPLE_DOMAIN
from lottery.people.organisations import require_operator


def current() -> QuerySet[User]:
    return User.objects.filter(is_operator=True).order_by("name", "pk")


def candidates() -> QuerySet[User]:
    """Staff with a password of their own. A sample person's is printed for all to see."""
    staff = User.objects.filter(memberships__organisation__is_demo=False, is_operator=False)
    lasting = staff.exclude(email__endswith=VOLUNTEER_DOMAIN).exclude(email__endswith=SAMPLE_DOMAIN)
    return lasting.distinct().order_by("name", "pk")


@transaction.atomic
def hand_over(*, user_id: int, stay: bool, by: User) -> User:
    _lock(by)
    new = candidates().filter(pk=user_id).first()
    if new is None:
        raise BadInput("to", _("Choose a member of staff who doesn’t already run it."))
    User.objects.filter(pk=new.pk).update(is_operator=True)
    record_everywhere("operator_added", account=new.pk, giver=by.pk)
    if not stay:
        step_down(user_id=by.pk, by=by)
    return new


@transaction.atomic
def step_down(*, user_id: int, by: User) -> None:
    if _lock(by) == [user_id]:
        raise Conflict("last_operator", _("Someone must run the installation. Hand it over first."))
    if current().filter(pk=user_id).update(is_operator=False):
        record_everywhere("operator_removed", account=user_id)


def _lock(by: User) -> list[int]:
    """So that two who remove each other leave one."""
    locked = current().order_by("pk").select_for_update(no_key=True)
    ids = list(locked.values_list("pk", flat=True))
    require_operator(User.objects.get(pk=by.pk))
    return ids


def record_everywhere(action: str, **facts: Any) -> None:
    """The installation has no log of its own, and each organisation's auditor should know."""
    for organisation in Organisation.objects.filter(is_demo=False):
        record(organisation, action, by=SYSTEM, **facts)
