"""What the organiser has had to tell the public: corrections, delays, replaced tickets."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from lottery import clock
from lottery.activity.models import Activity
from lottery.weeks.models import FINISHED, Lottery, Week
from lottery.wording.reading import said

HEADINGS = {
    "amended": _("Change to the house rules"),
    "amendment_withdrawn": _("Change to the house rules withdrawn"),
    "cancelled": _("Lottery cancelled"),
    "catching_up_again": _("Records being brought up to date"),
    "caught_up": _("Records brought up to date"),
    "corrected": _("Result corrected"),
    "deck_left_over": _("Remaining envelopes opened"),
    "deck_rebuilt": _("Deck rebuilt"),
    "departed": _("Draw finished by hand"),
    "imported": _("Earlier weeks brought in"),
    "late_entry": _("Draw entered afterwards"),
    "missed_sales": _("Tickets entered again"),
    "missed_sales_undone": _("Entry undone"),
    "next_game": _("Next game started"),
    "numbers_lost": _("Tickets missing from the records"),
    "postponed": _("Draw postponed"),
    "practice_put_away": _("Practice night"),
    "range_voided": _("Tickets replaced"),
    "reopened": _("Sales reopened"),
    "restored": _("Records restored"),
    "resumed": _("Lottery resumed"),
    "roll_recalled": _("Tickets recalled"),
    "schedule_changed": _("New schedule"),
    "set_aside": _("Stub set aside"),
    "suspended": _("Lottery suspended"),
    "time_zone_changed": _("Time zone corrected"),
    "unsealed": _("Seal withdrawn"),
}
# The TV says by other means whether the lottery is suspended.
NOT_FOR_THE_ROOM = ("suspended", "resumed", "imported")
MOST_ON_THE_TV = 3
# A notice is out of date once one of these has followed it, for the same week.
_OVERTAKEN_BY = {
    "amended": ("amendment_withdrawn",),
    "catching_up_again": ("caught_up",),
    "deck_left_over": ("deck_left_over",),
    "missed_sales": ("missed_sales_undone",),
    "postponed": ("postponed", "closed", "reopened", "drawn", "claimed", "forfeited", "revealed"),
    "reopened": ("closed", "cancelled"),
    "resumed": ("suspended", "restored", "catching_up_again"),
    "schedule_changed": ("schedule_changed",),
    "suspended": ("resumed",),
    "time_zone_changed": ("time_zone_changed",),
}


@dataclass(frozen=True)
class Notice:
    id: int
    at: datetime
    heading: str
    summary: str
    week: int | None = None
    action: str = ""
    # A sentence that was stored stays in the English in which it was written.
    is_english: bool = False


def notices_of(lottery: Lottery, most: int | None = None, **only: object) -> list[Notice]:
    """Newest first."""
    return _worded(_public(lottery).filter(**only)[:most], lottery)


def for_the_room(week: Week) -> list[Notice]:
    """The latest that have been given since the last draw."""
    recent = _public(week.lottery).filter(at__gte=week.opened_at)
    return _current(recent.exclude(action__in=NOT_FOR_THE_ROOM), week, MOST_ON_THE_TV)


def current_notices(week: Week, most: int) -> list[Notice]:
    """The latest that still hold, where `week` is the live one."""
    return _current(_public(week.lottery), week, most)


def _current(rows: Iterable[Activity], week: Week, most: int) -> list[Notice]:
    return _worded(islice((row for row in rows if _holds(row, week)), most), week.lottery)


def _holds(row: Activity, week: Week) -> bool:
    if row.action == "postponed" and not _is_awaited(row, week):
        return False
    if row.action in ("suspended", "resumed") and week.lottery.has_ended:
        return False
    if not (actions := _OVERTAKEN_BY.get(row.action)):
        return True
    later = week.lottery.activity.filter(week=row.week, id__gt=row.pk)
    if row.action == "missed_sales":
        later = later.filter(facts__sale=(row.facts or {}).get("sale", 0))
    return not later.filter(action__in=actions).exists()


def _is_awaited(move: Activity, week: Week) -> bool:
    """The time that it gives is still to come, and is still the night's."""
    if move.week != week.number or week.state in FINISHED or not week.draws_at:
        return False
    until = (move.facts or {}).get("until")
    given = datetime.fromisoformat(until) if until else week.draws_at
    # The log keeps a time only to the millisecond.
    return given > clock.now() and abs(given - week.draws_at) < timedelta(seconds=1)


def _public(lottery: Lottery) -> QuerySet[Activity]:
    return lottery.activity.filter(is_public=True).order_by("-id")


def _heading(row: Activity) -> str:
    if row.action == "postponed" and (row.facts or {}).get("kind", "").startswith("earlier"):
        return str(_("Draw brought forward"))
    return str(HEADINGS.get(row.action, _("Notice")))


def _worded(rows: Iterable[Activity], lottery: Lottery) -> list[Notice]:
    return [
        Notice(
            id=row.pk,
            at=row.at,
            heading=_heading(row),
            summary=said(row, lottery),
            week=row.week,
            action=row.action,
            is_english=bool(row.summary),
        )
        for row in rows
    ]
