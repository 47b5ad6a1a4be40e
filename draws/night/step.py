"""What every step of a draw night starts with."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.errors import Conflict
from lottery.journal.store import record_of, sealed_record
from lottery.weeks.lock import locked
from lottery.weeks.models import UNSEALED, Lottery, Week, WeekState


@contextmanager
def step(
    lottery: Lottery, number: int, by: Actor, attempt: int | None, *states: WeekState
) -> Iterator[Week]:
    """The week, locked, if it is in one of these states and at the attempt on the screen."""
    by.require(Role.HOST, lottery)
    with locked(lottery):
        week = lottery.week(number)
        # Closing is never blocked.
        if states != (WeekState.ON_SALE,):
            lottery.require_running()
        week.expect(*states)
        if attempt not in (None, current_attempt(week)):
            detail = _("The night has moved on to ticket %d since this screen was loaded.")
            raise Conflict("stale", detail % current_attempt(week))
        if week.dice or week.waiting_for:
            week.change(dice="", waiting_for="")
        yield week


def current_attempt(week: Week) -> int:
    """The attempt under way, or the one about to be drawn."""
    record = record_of(week)
    drawn = len(record.attempts) if record else 0
    return drawn + (week.state in (*UNSEALED, WeekState.SEALED))


def ticket_named(week: Week, attempt: int | None = None) -> str:
    """With its series, since two rolls may share a number. By default, the last one drawn."""
    index = attempt - 1 if attempt else -1
    turn = sealed_record(week).attempts[index]
    return f"{turn.shown_series} {week.numbers[index]}".strip() if turn.ticket else ""
