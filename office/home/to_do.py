"""What needs doing now, the most pressing first, and only what this person can do."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from itertools import chain

from django.db.models import F, Sum
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from draws.deck.services import envelopes_unrecorded, left_over_logged, why_reseal
from draws.in_use import InUse
from draws.prizes.awards import overpaid_for_now
from draws.prizes.models import Prize
from draws.prizes.tax import tax_due
from draws.schedule.waiting import held_up_by
from lottery import clock, formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.lifecycle.calendar import EARLY_START, postponed_to
from lottery.web.access import is_beyond
from lottery.weeks.models import UNSEALED, Lottery, Status, Week, WeekState
from office.books.models import EntryKind
from office.reports.reminders import reminders
from tickets import closing
from tickets.cards.troubles import card_troubles
from tickets.cash.cash_ups import visible_cash_ups
from tickets.cash.deposits import cash_in_hand
from tickets.cash_up.reminders import uncounted
from tickets.orders.refunds import refunds_due
from tickets.outstanding import Outstanding
from tickets.till.flags import kept_flags

# The night becomes the first thing to do this long before sales close.
SOON = timedelta(minutes=30)


@dataclass(frozen=True)
class Task:
    role: Role
    detail: str
    button: str
    path: str


def to_do(week: Week, actor: Actor) -> list[Task]:
    if week.lottery.is_put_away:
        return []
    tasks = chain(_selling(week, actor), _money(week, actor), _upkeep(week))
    return [task for task in tasks if actor.can(task.role)]


def _task(lottery: Lottery, role: Role, detail: str, button: str, name: str) -> Task:
    return Task(role, detail, button, reverse(name, args=[lottery.slug]))


def _put_to(role: Role, items: Iterable[Outstanding]) -> Iterator[Task]:
    return (Task(role, item.detail, item.action, item.path) for item in items)


def _selling(week: Week, actor: Actor) -> Iterator[Task]:
    lottery, uses = week.lottery, InUse(week.lottery)
    task = partial(_task, lottery)
    if lottery.status == Status.SUSPENDED:
        detail = _("This lottery is suspended: %s") % lottery.suspended_because
        if lottery.restorations.unfinished().exists():
            yield task(Role.MANAGER, detail, _("Catch up"), "catch-up")
        else:
            yield task(Role.MANAGER, detail, _("Resume it"), "resume")
    if lottery.status != Status.RUNNING:
        return
    night = partial(task, Role.HOST, button=_("Run the draw night"), name="night")
    on_sale, now = week.state == WeekState.ON_SALE, clock.now()
    is_time = not on_sale or (week.closes_at and week.closes_at < now + SOON)
    if held_up := held_up_by(week):
        # The tasks below give what this person can deal with.
        rest = [item.detail for item in held_up if not actor.can(closing.role_for(item))]
        yield night(" ".join([_("The schedule is waiting to seal week %d.") % week.number, *rest]))
    elif is_time and (later := postponed_to(week, beyond=EARLY_START)):
        detail = _("The draw is postponed to %(time)s (week %(week)d).")
        detail %= {"week": week.number, "time": formats.when(later, lottery)}
        yield task(Role.HOST, detail, _("See how it stands"), "night")
    elif is_time:
        yield night(week.waiting_for or _("It is time for week %d's draw.") % week.number)
    if week.is_selling(now):
        if week.rules.slips:
            detail = _("Week %d is open. Only slips that are counted are in the draw.")
            path = reverse("slips", args=[lottery.slug, week.number])
            yield Task(Role.SELLER, detail % week.number, _("Count the slips"), path)
        elif uses.till or actor.role == Role.SELLER:
            detail = _("Week %d is on sale.") % week.number
            yield task(Role.SELLER, detail, _("Sell tickets"), "till")
        if not (uses.till or is_time):
            detail = _("Week %d is on sale on paper. You count the tickets in on the night.")
            yield night(detail % week.number)
        elif not week.closes_at and (week.tickets or uses.rolls):
            yield night(_("Draw when you are ready."))
        if not (uses.rolls or week.rules.slips or lottery.is_frozen):
            detail = _("Selling paper tickets instead?")
            yield task(Role.MANAGER, detail, _("Register a roll"), "register-roll")
    if week.state in UNSEALED:
        for item in closing.to_deal_with(week):
            yield from _put_to(closing.role_for(item), [item])
    elif flagged := closing.flagged_in_seal(week):
        yield from _put_to(Role.MANAGER, [flagged])


def _money(week: Week, actor: Actor) -> Iterator[Task]:
    lottery = week.lottery
    task = partial(_task, lottery)
    prizes = Prize.objects.filter(week__lottery=lottery).aggregate(
        owed=Sum("owed"), over=Sum(F("overpaid") - F("written_off"))
    )
    if owed := prizes["owed"]:
        detail = _("Winners are owed %s.") % formats.money(owed, lottery)
        yield task(Role.HOST, detail, _("Pay prizes"), "prizes")
    if over := prizes["over"]:
        detail = _("Prizes are overpaid by %s.") % formats.money(over, lottery)
        detail = f"{detail} {overpaid_for_now(Prize.objects.filter(week__lottery=lottery))}".strip()
        yield task(Role.MANAGER, detail, _("Get it back or write it off"), "prizes")
    # Only a prize can have had tax withheld.
    if prizes["owed"] is not None and actor.can(Role.MANAGER) and (tax := tax_due(lottery)) > 0:
        detail = _("%s was withheld from prizes, and is owed to the tax office.")
        path = reverse("new-entry", args=[lottery.slug, EntryKind.TAX.value])
        yield Task(
            Role.MANAGER, detail % formats.money(tax, lottery), _("Record the payment"), path
        )
    if (lottery.has_ended or InUse(lottery).orders) and (due := refunds_due(lottery).total):
        detail = _("Buyers are owed %s.") % formats.money(due, lottery)
        yield task(Role.HOST, detail, _("Pay refunds"), "refunds")
    if actor.can(Role.MANAGER):
        for trouble in _put_to(Role.MANAGER, card_troubles(lottery)):
            if is_beyond(actor, trouble.path):
                detail = " ".join([trouble.detail, _("Tell a manager of the whole organisation.")])
                yield task(Role.MANAGER, detail, _("Card payments"), "card-payments")
            else:
                yield trouble
    if actor.can(Role.MANAGER) and (cash := cash_in_hand(lottery)) < 0:
        detail = _(
            "The books show %s in cash. Enter any paper count that was undone, undo a wrong"
            " deposit or payment, or record what the organiser paid in."
        )
        yield task(
            Role.MANAGER, detail % formats.money(cash, lottery), _("Open the books"), "books"
        )
    drawn = week.number if week.state == WeekState.SETTLED else week.number - 1
    if holding := uncounted(lottery, actor, drawn):
        detail = _("Cash that hasn't been counted: %s.") % ", ".join(
            f"{user or _('Rolls at the bar')} ({formats.money(due.takings, lottery)})"
            for user, due in holding
        )
        yield task(Role.SELLER, detail, _("Count the cash"), "cash")
    yield from _put_to(Role.SELLER, kept_flags(week, actor))
    unsigned = visible_cash_ups(lottery, actor).filter(signed_at=None)
    if count := unsigned.exclude(counted_by=actor.user_id).count():
        detail = ngettext(
            "%d cash-up needs a second person.", "%d cash-ups need a second person.", count
        )
        yield task(Role.SELLER, detail % count, _("Check and sign"), "cash")


def _upkeep(week: Week) -> Iterator[Task]:
    lottery = week.lottery
    task = partial(_task, lottery)
    if not lottery.has_ended:
        if detail := why_reseal(week):
            yield task(Role.HOST, detail, _("Record it"), "deck")
        elif envelopes_unrecorded(week):
            detail = _("Record who sealed the envelopes, and who keeps them.")
            yield task(Role.HOST, detail, _("Record it"), "deck")
        if not lottery.is_frozen:
            detail = _("The rules can be changed until the first ticket is sold.")
            yield task(Role.MANAGER, detail, _("Check the rules"), "edit-rules")
            detail = _("Did it start on paper or in a spreadsheet?")
            yield task(Role.MANAGER, detail, _("Bring in earlier weeks"), "import-history")
    else:
        if week.rules.card_method.is_physical and not left_over_logged(lottery):
            detail = _("Open the envelopes that are left, before witnesses.")
            yield task(Role.HOST, detail, _("Log them"), "deck")
        if not (lottery.is_practice or Lottery.objects.filter(previous=lottery).exists()):
            yield task(Role.MANAGER, _("This game is over."), _("Start the next game"), "next-game")
    yield from _put_to(Role.AUDITOR, reminders(lottery))
    if lottery.is_frozen:
        yield task(Role.AUDITOR, _("Why is the jackpot this amount?"), _("Open the books"), "books")
