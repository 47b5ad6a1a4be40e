"""What the schedule does by itself. It is safe to run twice, at once, or late."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet

from draws.night.cards import pick_envelope, reveal_card
from draws.night.claims import claim_ticket, drawn_sale
from draws.night.drawing import draw_ticket
from draws.night.sealing import close_week, seal_week
from draws.night.step import current_attempt
from draws.schedule import waiting
from lottery import clock
from lottery.accounts.actor import SYSTEM
from lottery.activity.log import record
from lottery.clock import Clock
from lottery.errors import Refusal
from lottery.journal.store import board_of, state_of
from lottery.languages import as_venue
from lottery.sweeps import carrying_on, room_for
from lottery.weeks.lock import locked
from lottery.weeks.models import FINISHED, UNSEALED, Lottery, Status, Week, WeekState
from tickets import closing

# Counting paper after the close is a usual night, and a relay is often a little late.
USUAL_WAIT = timedelta(minutes=30)


def run_schedules() -> None:
    """Lotteries that make it wait come last, so that the next sweep can go on without them."""
    locked_out, by_beacon = list[Week](), list[Week]()
    with room_for("schedules") as room:
        for week in _due() if room else ():
            with (
                carrying_on("The schedule of lottery", week.lottery_id),
                as_venue(week.lottery.locale),
            ):
                if week.rules.uses_beacon:
                    by_beacon.append(week)
                elif not _run(week, wait=False):
                    locked_out.append(week)
    for cause, weeks in {"a lock": locked_out, "a relay": by_beacon}.items():
        with room_for(f"schedules that wait for {cause}") as room:
            for week in weeks if room else ():
                with (
                    carrying_on("The schedule of lottery", week.lottery_id),
                    as_venue(week.lottery.locale),
                ):
                    _run(week, wait=True)


def _due() -> QuerySet[Week]:
    """Longest due first. A sealed week that waits for its host or its hour isn't even read."""
    drawing = Q(lottery__schedule_json__unattended=True, draws_at__lte=Clock())
    due = Week.objects.filter(Q(state__in=UNSEALED) | drawing, closes_at__lte=Clock())
    live = due.filter(lottery__status=Status.RUNNING).exclude(state__in=FINISHED)
    live = live.exclude(lottery__practice_ends_at__lte=Clock())
    return live.select_related("lottery", "rule_set").order_by("draws_at", "pk")


def _run(listed: Week, *, wait: bool) -> bool:
    """False if it was passed over, because someone else has its lottery locked."""
    lottery = listed.lottery
    row = Lottery.objects.filter(pk=lottery.pk).select_for_update(no_key=True, skip_locked=not wait)
    try:
        # Asked before the lock, since a week may wait for people for days.
        if listed.state == WeekState.CLOSED and not _may_seal(listed):
            return True
        with transaction.atomic():
            if not (fresh := row.first()):
                return False
            lottery, week = fresh, fresh.week(listed.number)
            if week.state != listed.state:
                # Someone else is at it. Workers leapfrog in this way, and so share a long list.
                return True
            # It may have been postponed since the sweep began.
            if week.state == WeekState.ON_SALE and week.is_past_deadline(clock.now()):
                week = close_week(lottery=lottery, number=week.number, by=SYSTEM)
        if week.state == WeekState.CLOSED and _may_seal(week):
            week = seal_week(
                lottery=lottery, number=week.number, by=SYSTEM, stops_for=waiting.stops_for
            )
        while waiting.is_unattended(week) and (stepped := _next_step(week)):
            week = stepped
    except Refusal as refusal:
        _explain_wait(listed, refusal)
    return True


def _may_seal(week: Week) -> bool:
    if not waiting.is_for_the_schedule(week):
        return False
    if items := waiting.stops_for(week):
        is_usual = not waiting.is_unattended(week) and items == closing.blockers(week)
        causes = [item.code for item in items]
        # Stripe is answering, and the last sessions take only seconds.
        _log_wait(week, causes, is_usual=is_usual or causes == ["cards_open"])
    return not items and not waiting.staff_are_counting(week)


def _next_step(week: Week) -> Week | None:
    """Each step takes the lock, and is refused unless the week still stands as it does here."""
    lottery, number, attempt = week.lottery, week.number, current_attempt(week)
    if state_of(lottery).departed_week == number:
        # Staff are finishing it with a drum and envelopes.
        return None
    if week.draws_at is None or week.draws_at > clock.now():
        return None
    match week.state:
        case WeekState.SEALED:
            return draw_ticket(lottery=lottery, number=number, by=SYSTEM, attempt=attempt)
        case WeekState.DRAWN:
            sale = drawn_sale(week)
            name = sale.buyer.name if sale and sale.buyer else ""
            return claim_ticket(
                lottery=lottery, number=number, by=SYSTEM, name=name, absent=True, attempt=attempt
            )
        case WeekState.CLAIMED:
            lowest = None if week.rules.pre_chosen else board_of(week).envelopes[0]
            return pick_envelope(
                lottery=lottery, number=number, by=SYSTEM, envelope=lowest, attempt=attempt
            )
        case WeekState.PICKED:
            return reveal_card(lottery=lottery, number=number, by=SYSTEM, attempt=attempt)
    return None


def _explain_wait(week: Week, refusal: Refusal) -> None:
    # Someone else got there first, or the pages already show what the wait is for.
    if refusal.code in ("wrong_state", "stale", "lottery_ended", "beacon_not_due", "cannot_seal"):
        return
    if refusal.detail != week.waiting_for:
        with locked(week.lottery):
            week.change(waiting_for=refusal.detail)
    _log_wait(week, [refusal.code], is_usual=refusal.code == "beacon_unreachable")


def _log_wait(week: Week, causes: list[str], *, is_usual: bool) -> None:
    """Once for each cause on each night. Managers are mailed from the log."""
    if is_usual and week.draws_at and clock.now() < week.draws_at + USUAL_WAIT:
        return
    waits = week.lottery.activity.filter(action="schedule_waiting", week=week.number)
    told = waits.filter(at__gte=week.closes_at, facts__causes__contains=causes)
    if not told.exists():
        with locked(week.lottery):
            if not told.exists():
                record(week.lottery, "schedule_waiting", by=SYSTEM, week=week.number, causes=causes)
