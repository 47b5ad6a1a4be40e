"""When a week's sales start and stop."""

from datetime import datetime

from django.db.models import Max

from lottery import clock
from lottery.accounts.actor import Actor
from lottery.activity.log import record
from lottery.weeks.models import Lottery, Week, WeekState


def next_deadlines(lottery: Lottery, after: datetime | None = None) -> dict[str, datetime | None]:
    """The next draw whose sales haven't closed, so that nights missed in an outage are dropped."""
    if (schedule := lottery.schedule) is None:
        return {"closes_at": None, "draws_at": None}
    earliest = clock.now() + schedule.lead
    draws_at = schedule.draw_after(max(earliest, after or earliest), lottery.zone)
    return {"closes_at": draws_at - schedule.lead, "draws_at": draws_at}


def open_week(lottery: Lottery, number: int, after: datetime | None = None) -> Week:
    fields = {"rule_set": lottery.rule_set_for(number), "state": WeekState.ON_SALE}
    week, _created = lottery.weeks.update_or_create(
        number=number, defaults=fields | next_deadlines(lottery, after)
    )
    return week


def stop_sales(week: Week, by: Actor) -> None:
    week.change(state=WeekState.CLOSED)
    record(week.lottery, "closed", by=by, week=week.number)


def sales_ended_at(week: Week) -> datetime | None:
    """When they last stopped, by hand or at the deadline. None while they go on."""
    endings, now = [week.closes_at], clock.now()
    if week.state != WeekState.ON_SALE:
        closings = week.lottery.activity.filter(week=week.number, action="closed")
        endings.append(closings.aggregate(last=Max("at"))["last"])
    return min((ending for ending in endings if ending and ending <= now), default=None)


def record_longer_sales(week: Week, by: Actor) -> None:
    """Rolls at the bar that were counted before this must be counted again."""
    record(week.lottery, "sales_extended", by=by, week=week.number)
