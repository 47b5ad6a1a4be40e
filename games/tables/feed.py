"""A table's live stream. Each seat has its own, and all share one reading of each change."""

from functools import lru_cache, partial

from django.db import connection
from django.utils.translation import gettext as _

from games.tables.models import Table
from games.tables.picture import Picture, own_picture, shared_picture
from games.tables.players import Player
from lottery.errors import NotFound
from lottery.live.response import LiveResponse


def live(table: Table, player: Player | None) -> LiveResponse:
    player = player if table.seats_of(player) else None
    build = partial(_latest, table.pk, table.code, player)
    return LiveResponse(table.topic, build, audience=player.device if player else "")


def _latest(pk: int, code: str, player: Player | None) -> Picture:
    with connection.cursor() as cursor:
        cursor.execute("SELECT version FROM games_table WHERE id = %s", [pk])
        row = cursor.fetchone()
    if row is None:
        raise NotFound(_("This table has closed. Ask the host for a new one."))
    table, shared = _read(code, row[0])
    return shared | {"you": own_picture(table, player)}


@lru_cache(maxsize=256)
def _read(code: str, version: int) -> tuple[Table, Picture]:
    """The table at this version or, if it has just changed again, a later one."""
    table = Table.objects.get(code=code)
    return table, shared_picture(table)
