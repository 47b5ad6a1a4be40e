"""Postponing or skipping a night, and suspending or cancelling a lottery."""

from datetime import datetime, timedelta

from django.utils.translation import gettext as _

from draws.night.drawing import claim_deadline
from draws.night.sealing import withdraw_seal
from draws.night.settling import call_off, set_status
from draws.night.step import step
from lottery import clock
from lottery.accounts.actor import SYSTEM, Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict
from lottery.journal import beacon
from lottery.journal import store as journal
from lottery.lifecycle.calendar import next_deadlines, record_longer_sales, stop_sales
from lottery.lifecycle.next_game import hand_back_reserve
from lottery.weeks.lock import locked
from lottery.weeks.models import FINISHED, UNSEALED, Lottery, Status, Week, WeekState
from tickets import closing
from tickets.orders.issuing import issue_held_orders

LONGEST_POSTPONEMENT = timedelta(days=366)
_LIVE = [state for state in WeekState if state not in FINISHED]


def draw_stands(week: Week) -> bool:
    """A ticket is drawn, or its beacon round is out, so the seal can't be withdrawn."""
    if week.state in FINISHED or (sealed := journal.record_of(week)) is None:
        return False
    return bool(sealed.attempts or (sealed.round and beacon.due(sealed.round) <= clock.now()))


def check_can_skip(week: Week) -> None:
    if draw_stands(week):
        detail = _(
            "Week %d's draw stands, so the night can't be skipped. Finish it, or postpone the rest"
            " of it. You can then skip the next one."
        )
        raise Conflict("draw_stands", detail % week.number)


def check_can_cancel(week: Week) -> None:
    if draw_stands(week):
        detail = _(
            "Week %d's draw stands, and its ticket has a right to play. Finish this night, and then"
            " cancel the lottery. Until it can be finished, you can keep the lottery suspended."
        )
        raise Conflict("draw_stands", detail % week.number)


def postpone_night(
    *, lottery: Lottery, number: int, until: datetime, keep_selling: bool, reason: str, by: Actor
) -> Week:
    """Once the draw stands, this delays only the claim."""
    with step(lottery, number, by, None, *_LIVE) as week:
        now, lead = clock.now(), lottery.schedule.lead if lottery.schedule else timedelta()
        if not now < until < now + LONGEST_POSTPONEMENT:
            raise BadInput("until", _("Give a time in the coming year."))
        sealed = journal.record_of(week)
        round_to_come = sealed and sealed.round and beacon.due(sealed.round) > now
        # A round left standing would decide the draw before the new night.
        if sealed and (keep_selling or round_to_come):
            if draw_stands(week):
                detail = _(
                    "The draw stands, so no more can be sold. Postpone it with sales frozen."
                )
                raise Conflict("draw_stands", detail, field="keep_selling")
            withdraw_seal(week, reason=reason, by=by)
        kind = "selling" if keep_selling else "frozen"
        if week.draws_at and until < week.draws_at:
            kind = f"earlier_{kind}"
        if week.state == WeekState.CLOSED and keep_selling:
            week.change(state=WeekState.ON_SALE)
        elif week.state == WeekState.ON_SALE and not keep_selling:
            stop_sales(week, by)
        week.change(
            draws_at=until,
            closes_at=until - lead if until - lead > now else until,
            claim_by=week.claim_by and claim_deadline(week, until),
        )
        if keep_selling:
            record_longer_sales(week, by)
        record(
            lottery,
            "postponed",
            by=by,
            week=number,
            public=True,
            kind=kind,
            until=until,
            reason=reason,
        )
        closing.resume_selling(week, by)
        return week


def skip_night(*, lottery: Lottery, number: int, reason: str, by: Actor) -> Week:
    """The week's tickets stay on sale, and play at the next night on the schedule."""
    with step(lottery, number, by, None, *_LIVE) as week:
        check_can_skip(week)
        if (until := next_deadlines(lottery, after=week.draws_at)["draws_at"]) is None:
            raise Conflict("no_schedule", _("There is no schedule. Postpone the night instead."))
        return postpone_night(
            lottery=lottery, number=number, until=until, keep_selling=True, reason=reason, by=by
        )


def suspend_lottery(*, lottery: Lottery, reason: str, by: Actor) -> None:
    """No sales and no draws until it is resumed."""
    by.require(Role.MANAGER, lottery)
    with locked(lottery):
        lottery.require_running()
        set_status(lottery, Status.SUSPENDED, reason)
        record(lottery, "suspended", by=by, public=True, reason=reason)


def resume_lottery(*, lottery: Lottery, by: Actor) -> None:
    """A night that passed meanwhile moves to the next, and a claim clock starts afresh."""
    by.require(Role.MANAGER, lottery)
    with locked(lottery):
        if lottery.status != Status.SUSPENDED:
            raise Conflict("not_suspended", _("This lottery isn't suspended."))
        if lottery.restorations.unfinished().exists():
            detail = _("This lottery was restored from a backup. Finish catching up first.")
            raise Conflict("catching_up", detail)
        set_status(lottery, Status.RUNNING)
        week, now = lottery.latest_week(), clock.now()
        if week.state == WeekState.ON_SALE and week.is_past_deadline(now):
            week.change(**next_deadlines(lottery))
            record_longer_sales(week, by)
        if week.claim_by:
            week.change(claim_by=claim_deadline(week, max(now, week.draws_at or now)))
        record(lottery, "resumed", by=by, public=True)
        issue_held_orders(week, SYSTEM)


def cancel_lottery(*, lottery: Lottery, jackpot_to: str, reason: str, by: Actor) -> None:
    """The open week is refunded, and the jackpot goes to the beneficiary or the reserve."""
    by.require(Role.MANAGER, lottery)
    with locked(lottery):
        lottery.require_not_ended()
        week = lottery.latest_week()
        check_can_cancel(week)
        if week.state not in UNSEALED:
            withdraw_seal(week, reason=reason, by=by)
        jackpot, refunds = journal.state_of(lottery).jackpot, week.sales
        journal.append(
            lottery,
            "cancelled",
            by=by,
            memo=reason,
            week=week.number,
            jackpot=lottery.currency.text(jackpot),
            jackpot_to=jackpot_to,
        )
        call_off(week, reason=reason, by=by)
        set_status(lottery, Status.CANCELLED)
        if week.number == 1:
            hand_back_reserve(lottery, by)
        record(
            lottery,
            "cancelled",
            by=by,
            week=week.number,
            public=True,
            refunds=refunds,
            jackpot=jackpot,
            kind=jackpot_to,
            reason=reason,
        )
