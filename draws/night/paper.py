"""Finishing a week by drum and envelopes, or entering a night that was run on paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.utils.translation import gettext as _

from draws.night.cards import pick_envelope, reveal_card
from draws.night.claims import claim_ticket
from draws.night.days import date_night, date_prizes
from draws.night.drawing import draw_ticket, forfeit_ticket, read_stub
from draws.night.sealing import close_week, seal_week
from draws.night.step import ticket_named
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict
from lottery.journal import store as journal
from lottery.matching import names_are_alike, same_name
from lottery.rules.house import Rules
from lottery.weeks.lock import locked
from lottery.weeks.models import FINISHED, Lottery, Week, WeekState


@dataclass(frozen=True, kw_only=True)
class PaperTurn:
    """One ticket on the paper sheet. With no card it went unclaimed, unless a named runner-up."""

    series: str = ""
    ticket: str = ""
    name: str = ""
    absent: bool = False
    envelope: int | None = None
    card: str = ""


def depart(*, lottery: Lottery, number: int, reason: str, by: Actor) -> Week:
    """The rest of this week uses a drum and envelopes, and the verifier lists it as unproved."""
    by.require(Role.MANAGER, lottery)
    with locked(lottery):
        week = _live_week(lottery, number)
        journal.append(lottery, "departed", by=by, week=number)
        week.change(dice="", waiting_for="")
        record(lottery, "departed", by=by, week=number, public=True, reason=reason)
        return week


def enter_paper_night(
    *,
    lottery: Lottery,
    number: int,
    turns: Sequence[PaperTurn],
    witnesses: Sequence[str],
    reason: str,
    by: Actor,
    day: date | None = None,
) -> Week:
    """All or nothing, from wherever the week stands. Steps already recorded are kept."""
    by.require(Role.MANAGER, lottery)
    with locked(lottery):
        rules = lottery.week(number).rules
        forfeits = any(_went_unclaimed(turn, rules) for turn in turns)
        week = seal_for_entry(lottery, number, forfeits=forfeits, reason=reason, by=by, day=day)
        if week.state == WeekState.SETTLED and turns:
            raise Conflict("no_tickets", _("This week has no tickets yet. Enter its sales first."))
        for turn in turns:
            week = enter_turn(week, turn, witnesses, by)
        if week.state != WeekState.SETTLED:
            raise BadInput("turns", _("The rules call for another ticket. Enter every one drawn."))
        date_prizes(week)
        record(lottery, "late_entry", by=by, week=number, public=True, kind="paper", reason=reason)
        return week


def seal_for_entry(
    lottery: Lottery,
    number: int,
    *,
    forfeits: bool,
    reason: str,
    by: Actor,
    day: date | None = None,
) -> Week:
    """Call it with the lottery locked. A forfeit's clock was kept on paper, so it departs too."""
    week = _live_week(lottery, number)
    date_night(week, day)
    rules = week.rules
    physical = rules.ticket_method.is_physical and rules.card_method.is_physical
    if (forfeits or not physical) and journal.state_of(lottery).departed_week != number:
        depart(lottery=lottery, number=number, reason=reason, by=by)
    if week.state == WeekState.ON_SALE:
        week = close_week(lottery=lottery, number=number, by=by)
    if week.state == WeekState.CLOSED:
        week = seal_week(lottery=lottery, number=number, by=by)
    return week


def _live_week(lottery: Lottery, number: int) -> Week:
    week = lottery.week(number)
    week.expect(*(state for state in WeekState if state not in FINISHED))
    return week


def enter_turn(week: Week, turn: PaperTurn, witnesses: Sequence[str], by: Actor) -> Week:
    lottery, number = week.lottery, week.number
    if week.state == WeekState.SETTLED:
        raise BadInput("turns", _("The week was over before the last ticket that you entered."))
    if week.state == WeekState.SEALED:
        week = draw_ticket(
            lottery=lottery, number=number, by=by, series=turn.series, ticket=turn.ticket
        )
    else:
        _check_same_turn(week, turn)
    if _went_unclaimed(turn, week.rules):
        return forfeit_ticket(lottery=lottery, number=number, by=by)
    _check_kind_of_turn(week, turn)
    if week.state == WeekState.DRAWN:
        week = claim_ticket(
            lottery=lottery, number=number, by=by, name=turn.name, absent=turn.absent
        )
    if not turn.card:
        return week
    if week.state == WeekState.CLAIMED:
        pick_envelope(lottery=lottery, number=number, by=by, envelope=turn.envelope)
    return reveal_card(lottery=lottery, number=number, by=by, card=turn.card, witnesses=witnesses)


def _went_unclaimed(turn: PaperTurn, rules: Rules) -> bool:
    return not (turn.card or (turn.name and rules.runner_up_lines))


def _check_kind_of_turn(week: Week, turn: PaperTurn) -> None:
    is_runner_up = journal.sealed_record(week).attempts[-1].runner_up
    if is_runner_up and turn.card:
        detail = _("Ticket %s is a runner-up, and turns no card. Give only its holder's name.")
        raise BadInput("turns", detail % ticket_named(week))
    if not is_runner_up and not turn.card:
        detail = _("Ticket %s plays for a card. Give the card, or no name if it went unclaimed.")
        raise BadInput("turns", detail % ticket_named(week))


def _check_same_turn(week: Week, turn: PaperTurn) -> None:
    """A sheet that disagrees with the turn under way would give its prize to the wrong person."""
    sealed = journal.sealed_record(week)
    begun = sealed.attempts[-1]
    if turn.ticket and read_stub(sealed, turn.series, turn.ticket) != begun.ticket:
        detail = _("Ticket %s is already recorded as drawn. Start from it, or correct it first.")
        raise BadInput("turns", detail % ticket_named(week))
    if turn.envelope and begun.envelope not in (None, turn.envelope):
        detail = _("Envelope %d is already recorded as picked. Enter it, and correct it after.")
        raise BadInput("turns", detail % begun.envelope)
    claim = week.claims.filter(attempt=len(sealed.attempts)).first()
    if claim is None:
        return
    names = (turn.name, claim.name)
    is_another = turn.name not in ("", claim.name)
    is_another &= not (names_are_alike(*names) or same_name(*names))
    if claim.name and (is_another or _went_unclaimed(turn, week.rules)):
        detail = _("%s is already recorded as the winner. Give that name, or correct the claim.")
        raise BadInput("turns", detail % claim.name)
    if (turn.name or turn.absent) and week.rules.absence_matters and turn.absent != claim.absent:
        detail = _(
            "The sheet and the claim for ticket %s disagree on whether the winner was there."
            " Put one of them right."
        )
        raise BadInput("turns", detail % ticket_named(week))
