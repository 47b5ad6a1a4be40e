"""What the screens show of the whole event."""

from games.tables.leaderboard import Standing, leaderboard
from games.tables.models import GameKind, Status, Table

LEADERS = 5


def leaders(table: Table) -> list[Standing]:
    if table.event is None or table.status == Status.PLAYING:
        return []
    boards = leaderboard(table.event)
    standings = boards.old_maid if table.game == GameKind.OLD_MAID else boards.pub
    return [standing for standing in standings if standing.played][:LEADERS]
