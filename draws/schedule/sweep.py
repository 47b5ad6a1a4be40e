"""What the schedule does by itself. It is safe to run twice, at once, or late."""

from draws.night.cards import pick_envelope, reveal_card
from draws.night.claims import claim_ticket, drawn_sale
from draws.night.drawing import draw_ticket
from draws.night.sealing import close_week, seal_week
from draws.night.step import current_attempt
from lottery import clock
from lottery.accounts.actor import SYSTEM
from lottery.clock import Clock
from lottery.errors import Refusal
from lottery.journal.store import board_of, state_of
from lottery.rules.house import Method
from lottery.sweeps import carrying_on
from lottery.weeks.lock import held, locked
from lottery.weeks.models import FINISHED, Lottery, Status, Week, WeekState
from tickets import closing


def run_schedules() -> None:
    due = Week.objects.filter(lottery__status=Status.RUNNING, closes_at__lte=Clock())
    for week in due.exclude(state__in=FINISHED).select_related("lottery"):
        with carrying_on("The schedule of lottery", week.lottery_id):
            try:
                _run(week.lottery, week.number)
            except Refusal as refusal:
                _explain_wait(week, refusal)


def _run(lottery: Lottery, number: int) -> None:
    just_closed = _close_if_due(lottery, number)
    schedule = lottery.schedule
    if schedule and schedule.unattended:
        while _next_step(lottery, number):
            pass
    elif just_closed:
        week = lottery.week(number)
        # An empty drum usually means paper tickets that staff have yet to enter.
        empty_drum = not week.tickets and week.rules.ticket_method == Method.DRUM
        # The console lists the blockers as they stand. A copy of them would outlast them.
        if not empty_drum and not closing.blockers(week):
            seal_week(lottery=lottery, number=number, by=SYSTEM)


def _close_if_due(lottery: Lottery, number: int) -> bool:
    with held(lottery):
        week = lottery.week(number)
        # It may have been postponed since the sweep began.
        due = week.state == WeekState.ON_SALE and week.is_past_deadline(clock.now())
        if due:
            close_week(lottery=lottery, number=number, by=SYSTEM)
        return due


def _next_step(lottery: Lottery, number: int) -> bool:
    with held(lottery):
        week = lottery.week(number)
        attempt = current_attempt(week)
        if state_of(lottery).departed_week == number:
            # Staff are finishing it with a drum and envelopes.
            return False
        # A manager who withdrew the seal has until the draw to put the list right.
        withdrawn = lottery.activity.filter(action="unsealed", week=number)
        seal_now = week.state == WeekState.CLOSED and not withdrawn.exists()
        due = week.closes_at if seal_now else week.draws_at
    if due is None or due > clock.now():
        return False
    match week.state:
        case WeekState.CLOSED:
            seal_week(lottery=lottery, number=number, by=SYSTEM)
        case WeekState.SEALED:
            draw_ticket(lottery=lottery, number=number, by=SYSTEM, attempt=attempt)
        case WeekState.DRAWN:
            sale = drawn_sale(week)
            name = sale.buyer.name if sale and sale.buyer else ""
            claim_ticket(
                lottery=lottery, number=number, by=SYSTEM, name=name, absent=True, attempt=attempt
            )
        case WeekState.CLAIMED:
            lowest = None if week.rules.pre_chosen else board_of(week).envelopes[0]
            pick_envelope(
                lottery=lottery, number=number, by=SYSTEM, envelope=lowest, attempt=attempt
            )
        case WeekState.PICKED:
            reveal_card(lottery=lottery, number=number, by=SYSTEM, attempt=attempt)
        case _:
            return False
    return True


def _explain_wait(week: Week, refusal: Refusal) -> None:
    # Someone else got there first, or the wait is only for a time that is on show.
    if refusal.code in ("wrong_state", "stale", "lottery_ended", "beacon_not_due"):
        return
    if refusal.detail != week.waiting_for:
        with locked(week.lottery):
            week.change(waiting_for=refusal.detail)
