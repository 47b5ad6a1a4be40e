"""A table's live stream. A change is read once in each language, and each seat gets its part."""

from collections.abc import Callable
from functools import partial

from django.utils import translation

from games.tables.hinting import work_out_hint
from games.tables.models import Table
from games.tables.picture import Picture, own_picture, shared_picture
from games.tables.players import Player
from games.tables.store import find_table
from lottery.live.response import LiveResponse


def live(table: Table, player: Player | None) -> LiveResponse:
    language = translation.get_language() or "en"
    # Both run after the request is over.
    read = partial(_in_language, language, _read, table.code)
    tailor = partial(_in_language, language, _own_part, player, table.version)
    return LiveResponse(table.topic, read, audience=language, tailor=tailor)


def _in_language(language: str, work: Callable[..., object], *arguments: object) -> object:
    with translation.override(language):
        return work(*arguments)


def _read(code: str) -> tuple[Table, Picture]:
    table = find_table(code)
    work_out_hint(table)
    return table, shared_picture(table)


def _own_part(player: Player | None, since: int, reading: tuple[Table, Picture]) -> Picture | None:
    table, shared = reading
    # Someone who has just joined may connect before the reading that has them in it.
    return shared | {"you": own_picture(table, player)} if table.version >= since else None
