"""After a restore: nothing is sold or drawn until a manager has entered what the backup missed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from django.utils.translation import gettext as _

from draws.night.drawing import draw_ticket, forfeit_ticket
from draws.night.paper import PaperTurn, enter_turn, seal_for_entry
from draws.night.settling import set_status
from draws.schedule.changes import resume_lottery
from lottery import clock
from lottery.accounts.actor import SYSTEM, Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.activity.models import Untold
from lottery.errors import BadInput, Conflict
from lottery.ledger.models import PaidBy
from lottery.rules.entries import APP_SERIES, series_name
from lottery.weeks.lock import locked
from lottery.weeks.models import UNSEALED, Lottery, Status, Week, WeekState
from lottery.wording.reading import sentence
from office.recovery.models import Restoration
from tickets.rolls.models import LONGEST_SERIES
from tickets.rolls.numbers import read_digits, read_number
from tickets.sales.models import Channel, Sale, SaleStatus
from tickets.sales.pricing import LARGEST_SALE
from tickets.sales.records import issue_tickets, record_sale, withdraw_sale

OUTCOMES = ("card", "unclaimed", "ineligible", "unfinished", "no_tickets")
# Far more than a backup can miss, so that a slip of the finger can't use up the numbers.
MOST_MISSED_TICKETS = 10**7


def hold_after_restore(*, backed_up_at: datetime) -> list[Lottery]:
    # Whatever the backup had yet to mail was probably mailed just after it was taken.
    Untold.objects.all().delete()
    lotteries = list(Lottery.objects.filter(status__in=(Status.RUNNING, Status.SUSPENDED)))
    for lottery in lotteries:
        with locked(lottery):
            facts = {"backed_up_at": backed_up_at, "earlier_suspension": lottery.suspended_because}
            lottery.restorations.get_or_create(finished_at=None, defaults=facts)
            _hold(lottery)
            record(lottery, "restored", by=SYSTEM, public=True, backed_up_at=backed_up_at)
    return lotteries


def unfinished_restoration(lottery: Lottery) -> Restoration:
    if restoration := lottery.restorations.unfinished().first():
        return restoration
    raise Conflict("not_restored", _("This lottery isn't waiting to catch up after a restore."))


def last_settled_week(lottery: Lottery) -> int:
    settled = lottery.weeks.filter(state=WeekState.SETTLED).order_by("number").last()
    return settled.number if settled else 0


def enter_missed_sales(
    *,
    lottery: Lottery,
    week: int,
    last: str,
    amount: int,
    by: Actor,
    series: str = "",
    first: str = "",
    paid_by: str = PaidBy.CASH,
) -> Sale:
    """A run of tickets goes back into its week. With no series, they are the app's own."""
    with _catching_up(lottery, by):
        live = lottery.week(week)
        live.expect(*UNSEALED)
        series = series_name(series) or APP_SERIES
        own = series == APP_SERIES
        low = lottery.next_ticket if own and not first else read_number(first, "first")
        high = read_number(last, "last")
        if len(series) > LONGEST_SERIES:
            raise BadInput("series", _("Use at most %d characters.") % LONGEST_SERIES)
        if not low <= high < low + MOST_MISSED_TICKETS:
            raise BadInput("last", _("Check the last number: this run starts at %d.") % low)
        if amount > LARGEST_SALE:
            raise BadInput("amount", _("That is too much for one sale. Split it into several."))
        if own:
            _void_up_to(lottery, low - 1, "first", by)
            sale = issue_tickets(
                lottery.week(week), high - low + 1, amount=amount, by=by, paid_by=paid_by
            )
        else:
            sale = record_sale(
                live,
                amount=amount,
                by=by,
                series=series,
                first=low,
                last=high,
                digits=len(read_digits(first, "first")),
                channel=Channel.ROLL,
                paid_by=paid_by,
            )
        record(
            lottery, "missed_sales", by=by, week=week, public=True, tickets=str(sale), amount=amount
        )
        return sale


def enter_missed_draw(
    *,
    lottery: Lottery,
    week: int,
    outcome: str,
    by: Actor,
    series: str = "",
    ticket: str = "",
    name: str = "",
    absent: bool = False,
    envelope: int | None = None,
    card: str = "",
    witnesses: Sequence[str] = (),
) -> Week:
    """One ticket, entered as it came out and never drawn again. Steps in the backup are kept."""
    if (outcome == "card") != bool(card):
        raise BadInput("card", _("Give the card if one was turned, and otherwise leave it out."))
    with _catching_up(lottery, by):
        reason = _("Its record was lost when a backup was restored.")
        forfeits = outcome == "unclaimed"
        live = seal_for_entry(lottery, week, forfeits=forfeits, reason=reason, by=by)
        if (live.state == WeekState.SETTLED) != (outcome == "no_tickets"):
            if live.tickets:
                raise BadInput("outcome", _("This week has tickets, so say which one was drawn."))
            raise Conflict("no_tickets", _("This week has no tickets yet. Enter its sales first."))
        if live.state == WeekState.SEALED:
            live = draw_ticket(lottery=lottery, number=week, by=by, series=series, ticket=ticket)
        elif ticket or series:
            raise BadInput("number", _("No ticket is waiting to be drawn, so leave this out."))
        if outcome == "ineligible":
            live = forfeit_ticket(lottery=lottery, number=week, by=by, reason=outcome, note=reason)
        elif outcome in ("card", "unclaimed"):
            if card and not name and live.state == WeekState.DRAWN:
                raise BadInput("name", _("Give the name of whoever held the ticket."))
            turn = PaperTurn(name=name, absent=absent, envelope=envelope, card=card)
            live = enter_turn(live, turn, witnesses, by)
        record(lottery, "late_entry", by=by, week=week, public=True, kind="restored")
        return live


def finish_catching_up(
    *, lottery: Lottery, highest_ticket: str, weeks_finished: int, by: Actor, note: str = ""
) -> None:
    """Both answers are what really happened, and are checked against what is on record."""
    by.require(Role.MANAGER, lottery)
    with locked(lottery):
        restoration = unfinished_restoration(lottery)
        if weeks_finished != (on_record := last_settled_week(lottery)):
            detail = _(
                "The last finished week on record is %d. Enter each later week's sales and draw"
                " first, so that none is drawn twice."
            )
            raise Conflict("draws_missing", detail % on_record, field="weeks_finished")
        _void_up_to(lottery, read_number(highest_ticket, "highest_ticket"), "highest_ticket", by)
        restoration.finished_at = clock.now()
        restoration.save()
        record(
            lottery,
            "caught_up",
            by=by,
            public=True,
            backed_up_at=restoration.backed_up_at,
            note=note,
        )
        if lottery.has_ended:
            return
        if restoration.earlier_suspension:
            set_status(lottery, Status.SUSPENDED, restoration.earlier_suspension)
        else:
            resume_lottery(lottery=lottery, by=by)


def _void_up_to(lottery: Lottery, highest: int, field: str, by: Actor) -> None:
    """Numbers whose sales are unknown go on record as void, so that every number is explained."""
    issued = lottery.next_ticket - 1
    if not issued <= highest <= issued + MOST_MISSED_TICKETS:
        raise BadInput(field, _("Check that number: the highest on record is %d.") % issued)
    if highest > issued:
        week = lottery.latest_week()
        lost = issue_tickets(week, highest - issued, amount=0, by=by, token=None)
        reason = sentence("numbers_lost", {"tickets": str(lost)}, lottery)
        withdraw_sale(week, lost, SaleStatus.VOID, reason=reason, by=by)
        record(lottery, "numbers_lost", by=by, week=week.number, public=True, tickets=str(lost))


def _hold(lottery: Lottery) -> None:
    because = _("It was restored from a backup, and a manager is entering what happened since.")
    set_status(lottery, Status.SUSPENDED, because)


@contextmanager
def _catching_up(lottery: Lottery, by: Actor) -> Iterator[None]:
    """Lifts the hold inside this transaction alone, so nobody else ever sees it lifted."""
    by.require(Role.MANAGER, lottery)
    with locked(lottery):
        unfinished_restoration(lottery)
        lottery.require_not_ended()
        set_status(lottery, Status.RUNNING)
        yield
        if not lottery.has_ended:
            _hold(lottery)
