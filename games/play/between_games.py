"""What the screens show of the whole event."""

from django.utils.translation import gettext as _

from games.tables.evening import Evening
from games.tables.leaderboard import Standing, leaderboard
from games.tables.models import GameKind, Status, Table
from games.tables.players import Player
from games.tables.playing import seat_in_view
from lottery.formats import money

LEADERS = 5


def leaders(table: Table) -> list[Standing]:
    if table.event is None or table.status == Status.PLAYING:
        return []
    boards = leaderboard(table.event, as_seen=True)
    standings = boards.old_maid if table.game == GameKind.OLD_MAID else boards.pub
    return [standing for standing in standings if standing.played][:LEADERS]


def so_far(table: Table, player: Player) -> str:
    """How far a phone's holder is up or down over the event's finished games, as they settle up."""
    seat = seat_in_view(table, player)
    if seat is None or table.event is None or not table.has_stakes:
        return ""
    evening = Evening(table.event)
    if (person := evening.people.get(evening.key_of(seat.who))) is None:
        return ""
    if not person.net:
        return _("All your finished games: even")
    up, down = _("All your finished games: %s up"), _("All your finished games: %s down")
    return (up if person.net > 0 else down) % money(abs(person.net), table)
