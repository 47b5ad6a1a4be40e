"""An event's results across its tables, with each person apart from their namesakes."""

from dataclasses import dataclass

from games.events.models import Event
from games.tables.evening import Evening
from games.tables.models import GameKind, Table


@dataclass
class Standing:
    name: str
    place: int = 0
    played: int = 0
    won: int = 0
    # Prizes and returned stakes, less stakes, in minor units.
    net: int = 0
    person: str = ""
    # The name, with whatever tells it from a namesake's.
    label: str = ""


@dataclass(frozen=True)
class Leaderboard:
    pub: list[Standing]
    old_maid: list[Standing]
    # Any of the event's tables with stakes, which all have the one currency.
    staked_table: Table | None


def leaderboard(event: Event, *, as_seen: bool = False) -> Leaderboard:
    return boards_of(Evening(event, as_seen=as_seen))


def boards_of(evening: Evening) -> Leaderboard:
    pub: dict[str, Standing] = {}
    old_maid: dict[str, Standing] = {}

    def standing(board: dict[str, Standing], key: str) -> Standing:
        person = evening.people[key]
        return board.setdefault(key, Standing(person.name, person=key, label=person.label))

    for played in evening.played:
        board = old_maid if played.table.game == GameKind.OLD_MAID else pub
        for line in [] if played.game.is_struck else played.lines:
            own = standing(board, line.person.key)
            own.played += 1
            own.won += line.won
    # Someone may have had a stake back without playing here.
    for key, person in evening.people.items():
        if person.net:
            standing(pub, key).net = person.net
    return Leaderboard(_ranked(pub), _ranked(old_maid), evening.staked_table)


def staked_table(event: Event) -> Table | None:
    return event.tables.filter(rules_data__stake__gt=0).first()


def _ranked(board: dict[str, Standing]) -> list[Standing]:
    """Most wins first, and then fewest games. Those who are level share a place."""
    standings = sorted(
        board.values(), key=lambda s: (-s.won, not s.played, s.played, s.name.casefold())
    )
    places: dict[tuple[int, int], int] = {}
    for place, standing in enumerate(standings, start=1):
        standing.place = places.setdefault((standing.won, standing.played), place)
    return standings
