"""What is left to set up. None of it is required, and the first seal ends the list."""

from collections.abc import Iterator

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Role, User
from lottery.journal.store import state_of
from lottery.web.address import public_reach
from lottery.weeks.models import Week
from lottery.weeks.reach import staff_of
from office.home.to_do import Task


def left_to_set_up(week: Week, actor: Actor, user: User) -> list[Task] | None:
    """None once there has been a night, and for anyone who couldn't act on it."""
    lottery = week.lottery
    has_begun = lottery.previous_id or lottery.has_ended or state_of(lottery).has_sealed
    if has_begun or lottery.is_practice or not actor.can(Role.MANAGER):
        return None
    found = [*_in_the_lottery(week), *(_on_the_computer() if user.is_operator else ())]
    return [Task(Role.MANAGER, *item) for item in found]


def _in_the_lottery(week: Week) -> Iterator[tuple[str, str, str]]:
    lottery, organisation = week.lottery, week.lottery.organisation
    details = reverse("settings", args=[lottery.slug])
    if not (lottery.licence_number or week.rules.is_free):
        yield _("Tickets show no licence number."), _("Add the number"), details
    if not lottery.contact:
        yield _("Winners aren't told whom to contact."), _("Add a contact"), details
    if not lottery.schedule_json:
        yield _("Buyers aren't told when the draw is."), _("Set the night"), details
    if staff_of(lottery).filter(ends_at=None).count() == 1:
        people = reverse("people", args=[organisation.slug])
        yield _("Counting cash takes a second person."), _("Invite someone"), people


def _on_the_computer() -> Iterator[tuple[str, str, str]]:
    if public_reach() == "machine":
        yield (
            _("Phones and the TV can't reach this computer."),
            _("Use on Wi-Fi"),
            reverse("installation-settings") + "#wifi",
        )
    if not settings.MAIL_CONFIGURED:
        mail = reverse("installation-mail")
        yield _("No receipts or results are sent by email."), _("Set up mail"), mail
    if not settings.BACKUP_COPY_DIR:
        backups = reverse("installation-second-folder")
        yield _("Backups are kept only on this computer."), _("Add a second folder"), backups
