"""What happens by itself: bots' moves, the turn timer, the next deal, and the end of idle tables.

Each is found from the database and checked again under the table's lock, so all are safe to repeat.
"""

import secrets
from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet

from games.engines.moves import Move
from games.engines.old_maid import OldMaid
from games.engines.pub import PubGame
from games.events.models import Event
from games.odds.hints import bot_move
from games.tables import playing
from games.tables.models import Status, Table
from games.tables.opening import shut
from games.tables.store import publish, relist
from lottery import clock
from lottery.clock import Clock
from lottery.sweeps import carrying_on

IDLE = timedelta(hours=2)
STANDING_IDLE = timedelta(minutes=15)
PRIVATE_KEPT = timedelta(days=1)
EVENT_KEPT = timedelta(days=90)
# For an event whose pot still waits to be played for or given back.
POT_KEPT = timedelta(days=365)


def _due() -> QuerySet[Table]:
    return Table.objects.filter(status=Status.PLAYING, due_at__lte=Clock())


def nudge(code: str) -> None:
    """Any screen may ask for this when a deadline passes, so that bots needn't await the sweep."""
    _act_on(_due().filter(code=code), _move_by_itself)


def play_due_moves() -> None:
    _sweep(_due(), _move_by_itself)


def expire_idle_tables() -> None:
    hosted = Q(is_standing=False, used_at__lt=Clock() - IDLE)
    standing = Q(is_standing=True, used_at__lt=Clock() - STANDING_IDLE)
    _sweep(Table.objects.exclude(status=Status.CLOSED).filter(hosted | standing), _expire)
    # Players' names are personal data, and nothing here is a record that must be kept.
    Table.objects.filter(event=None, used_at__lt=Clock() - PRIVATE_KEPT).delete()
    long_ago = Clock() - EVENT_KEPT
    wanted = Q(used_at__gte=long_ago) | Q(carried__gt=0, used_at__gte=Clock() - POT_KEPT)
    past = Event.objects.filter(created_at__lt=long_ago).exclude(day__gte=long_ago)
    past.exclude(pk__in=Table.objects.filter(wanted, event__isnull=False).values("event")).delete()


def _sweep(tables: QuerySet[Table], act: Callable[[Table], None]) -> None:
    for pk in list(tables.values_list("pk", flat=True)):
        with carrying_on("Sweeping card table", pk):
            _act_on(tables.filter(pk=pk), act)


@transaction.atomic
def _act_on(tables: QuerySet[Table], act: Callable[[Table], None]) -> None:
    for table in tables.select_for_update(no_key=True, skip_locked=True):
        table.now = clock.now()
        act(table)
        publish(table)


def _move_by_itself(table: Table) -> None:
    state = table.state
    assert isinstance(state, PubGame | OldMaid)
    if state.turn is None:
        playing.apply(table, Move("deal"))
        return
    seat = table.lineup[state.turn]
    seat.away = not seat.is_bot
    if isinstance(state, PubGame):
        playing.apply(table, Move(bot_move(state, easy=seat.easy), state.turn))
    else:
        view = state.table_view()
        assert view.takes_from is not None
        position = secrets.randbelow(view.held[view.takes_from])
        playing.apply(table, Move("take", state.turn, position))


def _expire(table: Table) -> None:
    if not table.is_standing:
        shut(table)
        return
    playing.clear_game(table)
    table.seats = [seat for seat in table.seats if seat.is_bot]
    table.used_at, table.notices = table.now, []
    relist(table)
