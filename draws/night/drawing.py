"""Drawing a ticket, and forfeiting one."""

import math
import re
from datetime import datetime, timedelta
from itertools import count

from django.utils.translation import gettext as _

from draws.night import entropy
from draws.night.settling import move_on
from draws.night.step import current_attempt, step, ticket_named
from lottery import clock, formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict
from lottery.journal import store as journal
from lottery.journal.sampler import dice_needed
from lottery.journal.state import WeekRecord
from lottery.lifecycle.calendar import EARLY_START, postponed_to
from lottery.rules.entries import SLIP_SERIES, Ticket, series_name
from lottery.rules.house import Method
from lottery.rules.typed_tickets import Wanted, read_tickets
from lottery.weeks.models import Lottery, Week, WeekState
from tickets.rolls.numbers import read_number
from tickets.sales.records import sale_of


def draw_ticket(
    *,
    lottery: Lottery,
    number: int,
    by: Actor,
    attempt: int | None = None,
    series: str = "",
    ticket: str = "",
    dice: str = "",
    signature: str = "",
    keep_time: bool = False,
) -> Week:
    """`series` and `ticket` are read off the stub from a drum.

    `keep_time` is for a draw that is made now, and not entered afterwards.
    """
    by.require(Role.HOST, lottery)
    fetched = signature or entropy.fetch_signature(lottery, number)
    with step(lottery, number, by, attempt, WeekState.SEALED) as week:
        if keep_time:
            _check_not_put_off(week)
        sealed, fresh = journal.sealed_record(week), None
        method = sealed.ticket_method
        redraw = sealed.entropy and not method.is_physical
        entropy.refuse_unused(
            None if redraw else method, number=ticket, dice=dice, signature=signature
        )
        if method.is_physical:
            drawn = read_stub(sealed, series, ticket, slips=week.rules.slips)
        elif sealed.entropy:
            drawn, _used = sealed.next_ticket(sealed.entropy)
        else:
            fresh = entropy.gather(lottery, method, sealed.round, dice, fetched)
            drawn, _used = sealed.next_ticket(fresh)
        this = current_attempt(week)
        fields = drawn._asdict()
        journal.append(lottery, "drawn", by=by, week=number, attempt=this, entropy=fresh, **fields)
        week.change(
            state=WeekState.DRAWN,
            numbers=[*week.numbers, as_printed(lottery, drawn)],
            claim_by=claim_deadline(week, clock.now()),
        )
        record(lottery, "drawn", by=by, week=number, ticket=ticket_named(week))
        return week


def _check_not_put_off(week: Week) -> None:
    """With sales left open, a caller has chosen to close them early, as in any other week."""
    if night := postponed_to(week, beyond=EARLY_START):
        moves = week.lottery.activity.filter(action="postponed", week=week.number)
        if "frozen" in (moves.latest("pk").facts or {}).get("kind", ""):
            detail = _("The draw is postponed to %s, so change that time to hold it sooner.")
            raise Conflict("postponed", detail % formats.when(night, week.lottery))


def claim_deadline(week: Week, start: datetime) -> datetime | None:
    minutes = week.rules.claim_minutes
    return None if minutes is None else start + timedelta(minutes=minutes)


def as_printed(lottery: Lottery, ticket: Ticket) -> str:
    sale = sale_of(lottery, ticket)
    return sale.printed(ticket.number) if sale else str(ticket.number)


def read_stub(sealed: WeekRecord, series: str, ticket: str, *, slips: bool = False) -> Ticket:
    """The series is needed only where the number alone is ambiguous."""
    name = series_name(series)
    if slips and not ticket and name in ("", SLIP_SERIES):
        return _next_slip(sealed)
    match read_tickets(ticket, sealed.entries.series):
        # A stub may be typed whole, as "red 4015".
        case [Wanted(typed, number, last)] if (
            number == last and typed in sealed.entries.series and name in ("", typed)
        ):
            return Ticket(typed, number)
    number = read_number(ticket)
    holding = [s for s in sealed.entries.series if Ticket(s, number) in sealed.entries]
    if not name and len(holding) > 1:
        raise BadInput(
            "series", _("That number is in more than one series: %s.") % ", ".join(holding)
        )
    return Ticket(name or next(iter(holding or sealed.entries.series), "E"), number)


def _next_slip(sealed: WeekRecord) -> Ticket:
    """Slips have no numbers of their own, so they are numbered as they are drawn."""
    drawn = {attempt.ticket for attempt in sealed.attempts}
    for run in (run for run in sealed.entries.ranges if run.series == SLIP_SERIES):
        number = next(n for n in count(run.first) if Ticket(SLIP_SERIES, n) not in drawn)
        if number <= run.last:
            return Ticket(SLIP_SERIES, number)
    raise BadInput("number", _("No unnumbered slips are left. Give the ticket's number."))


def show_dice(
    *, lottery: Lottery, number: int, dice: str, by: Actor, attempt: int | None = None
) -> Week:
    """Put the dice on the hall's screen as they fall. It decides nothing."""
    with step(lottery, number, by, attempt, WeekState.SEALED, WeekState.PICKED) as week:
        sealed, (rolls, faces) = journal.sealed_record(week), dice_needed(week.rules)
        method = sealed.card_method if week.state == WeekState.PICKED else sealed.ticket_method
        if method != Method.DICE:
            raise Conflict("wrong_state", _("This step doesn't use dice."), state=week.state)
        if not re.fullmatch(f"[{faces}]{{0,{rolls}}}", dice):
            raise BadInput(
                "dice",
                _("Give up to %(rolls)d of the digits %(faces)s.")
                % {"rolls": rolls, "faces": faces},
            )
        week.change(dice=dice)
        return week


def set_stub_aside(
    *,
    lottery: Lottery,
    number: int,
    series: str,
    ticket: str,
    by: Actor,
    attempt: int | None = None,
) -> Week:
    """A stub came out of the drum that isn't in the seal. Say so in public, and draw again."""
    with step(lottery, number, by, attempt, WeekState.SEALED) as week:
        sealed = journal.sealed_record(week)
        entropy.refuse_unused(sealed.ticket_method, number=ticket)
        if (stub := read_stub(sealed, series, ticket)) in sealed.entries:
            detail = _("Ticket %s is in the draw, so it can't be set aside.") % str(stub)
            raise Conflict("ticket_in_draw", detail, field="number")
        record(lottery, "set_aside", by=by, week=number, public=True, ticket=str(stub))
        return week


def forfeit_ticket(
    *,
    lottery: Lottery,
    number: int,
    by: Actor,
    attempt: int | None = None,
    reason: str = "unclaimed",
    note: str = "",
) -> Week:
    """The reason is `unclaimed`, or `ineligible` with a note that says why."""
    states = [WeekState.DRAWN, WeekState.CLAIMED] if reason == "ineligible" else [WeekState.DRAWN]
    with step(lottery, number, by, attempt, *states) as week:
        if reason == "unclaimed":
            _check_time_is_up(week)
        elif not note:
            raise BadInput("note", _("Say why the holder may not play, without naming them."))
        return forfeit(week, reason, by, note)


def forfeit(week: Week, reason: str, by: Actor, note: str = "") -> Week:
    this = current_attempt(week)
    journal.append(week.lottery, "forfeited", by=by, week=week.number, attempt=this, reason=reason)
    lottery, ticket = week.lottery, ticket_named(week)
    record(lottery, "forfeited", by=by, week=week.number, ticket=ticket, why=reason, note=note)
    return move_on(week, by)


def _check_time_is_up(week: Week) -> None:
    if week.claim_by is None:
        detail = _("Under these rules the winner needn't be present, so the ticket stands.")
        raise Conflict("no_claim_clock", detail)
    wait = (week.claim_by - clock.now()).total_seconds()
    if wait > 0 and not journal.sealed_record(week).attempts[-1].on_paper:
        detail = _("The holder has until %s to claim.") % formats.when(week.claim_by, week.lottery)
        raise Conflict("claim_clock_running", detail, retry_after=math.ceil(wait))
