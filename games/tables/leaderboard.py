"""An event's results across its tables. With no accounts, a player is their name."""

from dataclasses import dataclass

from games.events.models import Event
from games.tables.models import GameKind, Result, Table


@dataclass
class Standing:
    name: str
    place: int = 0
    played: int = 0
    won: int = 0
    # Prizes less stakes, in minor units.
    net: int = 0


@dataclass(frozen=True)
class Leaderboard:
    pub: list[Standing]
    old_maid: list[Standing]
    # Any of the event's tables with stakes, which all have the one currency.
    staked_table: Table | None


def leaderboard(event: Event) -> Leaderboard:
    pub: dict[str, Standing] = {}
    old_maid: dict[str, Standing] = {}
    results = Result.objects.filter(game__table__event=event).order_by("pk")
    for game, name, won, net in results.values_list("game__table__game", "name", "won", "net"):
        board = old_maid if game == GameKind.OLD_MAID else pub
        standing = board.setdefault(name.casefold(), Standing(name))
        standing.played += 1
        standing.won += won
        standing.net += net
    return Leaderboard(_ranked(pub), _ranked(old_maid), staked_table(event))


def staked_table(event: Event) -> Table | None:
    return event.tables.filter(rules_data__stake__gt=0).first()


def _ranked(board: dict[str, Standing]) -> list[Standing]:
    """Most wins first, and then fewest games. Those who are level share a place."""
    standings = sorted(board.values(), key=lambda s: (-s.won, s.played, s.name.casefold()))
    places: dict[tuple[int, int], int] = {}
    for place, standing in enumerate(standings, start=1):
        standing.place = places.setdefault((standing.won, standing.played), place)
    return standings
