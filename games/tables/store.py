"""Finding a table, changing it under its lock, and who may do so."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from games.events.models import event_topic, venue_topic
from games.events.services import lock_games
from games.tables.models import Status, Table
from games.tables.players import Player, Seat
from lottery import clock
from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation, Role
from lottery.activity.log import record
from lottery.errors import Conflict, Forbidden, NotFound
from lottery.live.response import announce

# No vowels, so no words; and no digits, so nothing to mistake for a letter.
CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
CODE_LENGTH = 6


def random_letters(length: int) -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _letter in range(length))


def typed_code(text: str) -> str:
    """A code may be typed in either case, with spaces or dashes."""
    return re.sub("[^A-Z0-9]", "", text.upper())


def new_code() -> str:
    while True:
        code = random_letters(CODE_LENGTH)
        if not Table.objects.filter(code=code).exists():
            return code


def find_table(code: str, *, of: Organisation | None = None, lock: bool = False) -> Table:
    tables = Table.objects.select_for_update(no_key=True) if lock else Table.objects.all()
    try:
        table = tables.get(code=typed_code(code))
    except Table.DoesNotExist:
        table = None
    if table is None or (of and table.organisation_id != of.pk):
        raise NotFound(_("No table has that code. Check the six letters on the screen."))
    return table


@contextmanager
def changing(code: str, *, run_by: Actor | Player | None = None) -> Iterator[Table]:
    """Lock a table for something that a person does. `run_by` must be in charge of it."""
    with transaction.atomic():
        table = find_table(code, lock=True)
        if isinstance(run_by, Actor):
            run_by.require(Role.HOST, Organisation(pk=table.organisation_id))
        elif run_by and not (table.players_run_it and table.seats_of(run_by)):
            raise Forbidden(_("Only the host can do that at this table."))
        if table.status == Status.CLOSED:
            raise Conflict("table_closed", _("This table has closed. Ask the host for a new one."))
        table.now = table.used_at = clock.now()
        listed = _as_listed(table)
        yield table
        publish(table)
        if _as_listed(table) != listed:
            relist(table)


@contextmanager
def rearranging(code: str, by: Actor) -> Iterator[Table]:
    """Lock a table, open or closed, for a host who may go on to lock others."""
    with transaction.atomic():
        organisation_id = find_table(code).organisation_id
        by.require(Role.HOST, Organisation(pk=organisation_id))
        lock_games(organisation_id)
        table = find_table(code, lock=True)
        yield table
        publish(table)
        relist(table)


def _as_listed(table: Table) -> object:
    return table.status, [(seat.name, seat.accepted) for seat in table.seated]


def relist(table: Table) -> None:
    """Wake the pages that list this table."""
    if table.event_id and table.organisation_id:
        announce(event_topic(table.event_id))
        announce(venue_topic(table.organisation_id))


def publish(table: Table) -> None:
    table.version += 1
    table.save(force_update=True)
    announce(table.topic)


def own_seats(table: Table, player: Player) -> list[Seat]:
    if seats := table.seats_of(player):
        return seats
    raise Forbidden(_("You have no seat at this table. Join it first."))


def expect(table: Table, status: Status) -> None:
    if table.status != status:
        details = {
            Status.LOBBY: _("The cards haven’t been dealt yet."),
            Status.PLAYING: _("A game is being played. Wait for it to end."),
            Status.FINISHED: _("The game is over. Start a rematch first."),
        }
        raise Conflict("table_state", details[Status(table.status)])


def log(table: Table, action: str, summary: str = "", *, by: Actor | Player, **facts: Any) -> None:
    """What staff do goes in the activity log, which is never erased and so names no player."""
    if isinstance(by, Actor):
        where = Organisation(pk=table.organisation_id)
        record(where, f"games.{action}", summary, by=by, table=table.name, code=table.code, **facts)
