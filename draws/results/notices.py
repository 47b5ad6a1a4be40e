"""What the organiser has had to tell the public: corrections, delays, replaced tickets."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from lottery.activity.models import Activity
from lottery.weeks.models import Lottery, Week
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
    # Two postponements would give the room two dates, and a game that has ended has none.
    outdated = recent.filter(action="postponed").values("id")[0 if week.lottery.has_ended else 1 :]
    current = recent.exclude(action__in=NOT_FOR_THE_ROOM).exclude(id__in=outdated)
    return _worded(current[:MOST_ON_THE_TV], week.lottery)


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
