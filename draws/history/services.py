"""Taking over a lottery that is part-way through."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from draws.history.past import PastWeek
from draws.night.settling import move_on
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import Conflict
from lottery.journal import store as journal
from lottery.weeks.lock import locked
from lottery.weeks.models import Lottery


def import_weeks(*, lottery: Lottery, weeks: Sequence[PastWeek], by: Actor) -> None:
    """All or nothing. The week after the last one goes on sale, unless the last was won."""
    by.require(Role.MANAGER, lottery)
    with locked(lottery):
        lottery.require_not_ended()
        if lottery.sales.exists():
            detail = _("Earlier weeks must be brought in before any ticket is sold here.")
            raise Conflict("too_late_to_import", detail)
        journal.freeze(lottery)
        for past in weeks:
            journal.append(
                lottery, "imported", by=by, **past.event_fields(journal.state_of(lottery))
            )
            week = lottery.latest_week()
            week.change(
                number=past.number,
                sales=past.sales,
                numbers=[turn.ticket for turn in past.turns],
                closes_at=None,
                draws_at=None,
            )
            move_on(week, by)
        if weeks:
            summary = _(
                "The weeks up to week %d were run elsewhere, and brought in from its records."
            )
            record(lottery, "imported", summary % weeks[-1].number, by=by, public=True)
