"""A table's live stream. A change is read once, and each seat gets its own part of it."""

from functools import partial

from games.tables.models import Table
from games.tables.picture import Picture, own_picture, shared_picture
from games.tables.players import Player
from games.tables.store import find_table
from lottery.live.response import LiveResponse


def live(table: Table, player: Player | None) -> LiveResponse:
    tailor = partial(_own_part, player, table.version)
    return LiveResponse(table.topic, partial(_read, table.code), tailor=tailor)


def _read(code: str) -> tuple[Table, Picture]:
    table = find_table(code)
    return table, shared_picture(table)


def _own_part(player: Player | None, since: int, reading: tuple[Table, Picture]) -> Picture | None:
    table, shared = reading
    # Someone who has just joined may connect before the reading that has them in it.
    return shared | {"you": own_picture(table, player)} if table.version >= since else None
