"""What needs doing now, the most pressing first, and only what this person can do."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Sum
from django.urls import reverse
from django.utils.translation import gettext as _

from draws.deck.services import Kind, envelopes_unrecorded
from draws.prizes.models import Prize
from draws.reports.reminders import reminders
from lottery import clock, formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.weeks.models import Lottery, Status, Week, WeekState
from tickets.rolls.lookup import rolls_of

# The night becomes the first thing to do this long before sales close.
SOON = timedelta(minutes=30)


@dataclass(frozen=True)
class Task:
    role: Role
    detail: str
    button: str
    path: str


def to_do(week: Week, actor: Actor) -> list[Task]:
    return [task for task in _tasks(week) if actor.can(task.role)]


def _tasks(week: Week) -> Iterator[Task]:
    lottery = week.lottery

    def task(role: Role, detail: str, button: str, name: str) -> Task:
        return Task(role, detail, button, reverse(name, args=[lottery.slug]))

    if lottery.status == Status.SUSPENDED:
        detail = _("This lottery is suspended: %s") % lottery.suspended_because
        yield task(Role.MANAGER, detail, _("Resume it"), "resume")
    elif lottery.status == Status.RUNNING:
        on_sale, now = week.state == WeekState.ON_SALE, clock.now()
        if not on_sale or (week.closes_at and week.closes_at < now + SOON):
            detail = week.waiting_for or _("It is time for week %d's draw.") % week.number
            yield task(Role.HOST, detail, _("Run the draw night"), "night")
        if on_sale and not (week.closes_at and week.closes_at <= now):
            yield task(
                Role.SELLER, _("Week %d is on sale.") % week.number, _("Sell tickets"), "till"
            )
        # Paper tickets aren't in the week's total until they are counted.
        if on_sale and not week.closes_at and (week.tickets or rolls_of(lottery).exists()):
            yield task(Role.HOST, _("Draw when you are ready."), _("Run the draw night"), "night")
    if owed := Prize.objects.filter(week__lottery=lottery).aggregate(owed=Sum("owed"))["owed"]:
        detail = _("Winners are owed %s.") % formats.money(owed, lottery)
        yield task(Role.HOST, detail, _("Pay prizes"), "prizes")
    if not lottery.has_ended:
        if envelopes_unrecorded(week):
            detail = _("Record who sealed the envelopes, and who keeps them.")
            yield task(Role.HOST, detail, _("Record it"), "deck")
        if not lottery.is_frozen:
            detail = _("The rules can be changed until the first ticket is sold.")
            yield task(Role.MANAGER, detail, _("Check the rules"), "edit-rules")
            detail = _("Did it start on paper or in a spreadsheet?")
            yield task(Role.MANAGER, detail, _("Bring in past weeks"), "import-history")
    else:
        logged = lottery.deck_records.filter(kind=Kind.LEFT_OVER).exists()
        if week.rules.card_method.is_physical and not logged:
            detail = _("Open the envelopes that are left, before witnesses.")
            yield task(Role.HOST, detail, _("Log them"), "deck")
        if not Lottery.objects.filter(previous=lottery).exists():
            yield task(Role.MANAGER, _("This game is over."), _("Start the next game"), "next-game")
    for reminder in reminders(lottery):
        yield Task(Role.AUDITOR, reminder.detail, _("Look into it"), reminder.path)
    if lottery.is_frozen:
        yield task(Role.AUDITOR, _("See where every cent has gone."), _("Open the books"), "books")
