"""An event as it stands: its people, their games and money, and its knockout."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from games.events.models import Event, SamePerson
from games.tables.models import Game, GameKind, PotMove, Result, Status, Table
from games.tables.payments import payments

# The carried pot's place among the people who settle up.
POT = "pot"


@dataclass
class Person:
    key: str
    name: str
    # The name, with whatever tells it from a namesake's.
    label: str
    # Where they first played.
    table: Table
    # More than one where a host has said that they are the same person.
    keys: set[str] = field(default_factory=set)
    # Prizes and returned stakes, less stakes, in minor units.
    net: int = 0


@dataclass(frozen=True)
class Line:
    person: Person
    won: bool
    net: int


@dataclass(frozen=True)
class Played:
    table: Table
    game: Game
    lines: list[Line]

    @property
    def winners(self) -> list[Person]:
        return [] if self.game.is_struck else [line.person for line in self.lines if line.won]

    @property
    def carried_in(self) -> int:
        return int(self.game.setup["carried"])

    @property
    def carried_out(self) -> int:
        return self.carried_in - sum(line.net for line in self.lines)


@dataclass(frozen=True)
class Payment:
    """None is the carried pot, which the host keeps between events."""

    payer: Person | None
    payee: Person | None
    amount: int


@dataclass(frozen=True)
class Stage:
    """A heat or the final. Its first game that a person wins decides it, friendlies apart."""

    table: Table
    decider: Played | None

    @property
    def winners(self) -> list[Person]:
        return self.decider.winners if self.decider else []

    @property
    def is_awaited(self) -> bool:
        """Even an empty one is, or its winner could go through to a final that is over."""
        return not self.decider and self.table.status != Status.CLOSED


class Evening:
    def __init__(self, event: Event, *, as_seen: bool = False) -> None:
        """`as_seen` leaves out each game whose cut for the pot is still being turned over."""
        self.event = event
        self.tables = list(event.tables.order_by("pk"))
        self.cutting = [table for table in self.tables if as_seen and table.cutting_until]
        self.people: dict[str, Person] = {}
        self._same: dict[str, str] = {}
        for one, other in SamePerson.objects.filter(event=event).values_list("person", "same_as"):
            if (one := self.key_of(one)) != (other := self.key_of(other)):
                self._same[one] = other
        self.played = self._read_games()
        self.pot_moves = self._read_pot_moves() if self.staked_table else []
        self._tell_namesakes_apart()

    def key_of(self, person: str) -> str:
        while person in self._same:
            person = self._same[person]
        return person

    def knows(self, person: str) -> bool:
        """Whether this key is someone's here already: by a game, a seat, a stake or a hand-over."""
        keys = {*self.people, *self._same, *self._same.values()}
        for table in self.tables:
            keys.update((seat.who for seat in table.seats), (share.person for share in table.pot))
        return person in keys

    @cached_property
    def staked_table(self) -> Table | None:
        """Any table with stakes, since they all have the one currency."""
        return next((table for table in self.tables if table.rules.stake), None)

    @property
    def pot_net(self) -> int:
        """What this event leaves in carried pots, less what it took from earlier ones."""
        return -sum(person.net for person in self.people.values())

    @cached_property
    def payments(self) -> list[Payment]:
        balances = {key: person.net for key, person in self.people.items()} | {POT: self.pot_net}
        return [
            Payment(self.people.get(payer), self.people.get(payee), amount)
            for payer, payee, amount in payments(balances)
        ]

    @cached_property
    def namesakes(self) -> list[tuple[Person, Person]]:
        """Pairs with one name who never met at a table, and so may be one person."""
        first: dict[str, Person] = {}
        pairs = [(first.setdefault(p.name.casefold(), p), p) for p in self.people.values()]
        return [pair for pair in pairs if pair[0] is not pair[1] and not self.have_met(*pair)]

    @property
    def joined(self) -> list[Person]:
        """Those whose games on several phones, or at several shared ones, are added together."""
        return [person for person in self.people.values() if len(person.keys) > 1]

    def have_met(self, one: Person, other: Person) -> bool:
        both = {one.key, other.key}
        return any(both <= {line.person.key for line in each.lines} for each in self.played)

    @cached_property
    def final(self) -> Stage | None:
        """One that was closed with no champion doesn't count, so another can be opened."""
        finals = [self._stage(table) for table in self.tables if table.is_final]
        decided = [stage for stage in finals if stage.decider]
        return next(iter(decided or [s for s in finals if s.table.status != Status.CLOSED]), None)

    @cached_property
    def heats(self) -> list[Stage]:
        stages = [self._stage(table) for table in self.tables if self.would_be_heat(table)]
        return [stage for stage in stages if stage.decider or stage.table.status != Status.CLOSED]

    def stage_at(self, table: Table) -> Stage | None:
        stages = filter(None, [*self.heats, self.final])
        return next((stage for stage in stages if stage.table == table), None)

    def would_be_heat(self, table: Table) -> bool:
        """A table that is opened after the final is for friendly games."""
        in_time = self.final is None or table.pk < self.final.table.pk
        plays_it = table.game != GameKind.OLD_MAID and not table.is_final
        return self.event.is_knockout and plays_it and in_time

    @cached_property
    def finalists(self) -> list[Person]:
        return list({each.key: each for heat in self.heats for each in heat.winners}.values())

    @property
    def awaited(self) -> list[Table]:
        return [heat.table for heat in self.heats if heat.is_awaited]

    def _stage(self, table: Table) -> Stage:
        won = (each for each in self.played if each.table is table and each.winners)
        return Stage(table, next((each for each in won if not each.game.is_friendly), None))

    def _person(self, key: str, name: str, table: Table) -> Person:
        own = self.key_of(key)
        person = self.people.setdefault(own, Person(own, name, name, table))
        person.keys.add(key)
        return person

    def _read_games(self) -> list[Played]:
        tables = {table.pk: table for table in self.tables}
        games = Game.objects.filter(table__in=tables, is_finished=True).defer("deal", "names")
        results: dict[int, list[Result]] = {}
        for result in Result.objects.filter(game__table__in=tables).order_by("pk"):
            results.setdefault(result.game_id, []).append(result)
        played = []
        unseen = [table.current_game_id or 0 for table in self.cutting]
        for game in games.exclude(pk__in=unseen).order_by("pk"):
            table, lines = tables[game.table_id], []
            for result in game.struck_results() if game.is_struck else results.get(game.pk, []):
                person = self._person(result.who, result.name, table)
                person.net += 0 if game.is_struck else result.net
                lines.append(Line(person, result.won, result.net))
            played.append(Played(table, game, lines))
        return played

    def _read_pot_moves(self) -> list[tuple[PotMove, list[Line]]]:
        """Each pot that left a table, with what people got back from it."""
        moves = PotMove.objects.filter(table__in=self.tables).select_related("table", "to__event")
        found = []
        for move in moves.order_by("pk"):
            lines = []
            for share in move.shares if move.is_return else []:
                person = self._person(share.person, share.name, move.table)
                person.net += share.amount
                lines.append(Line(person, won=False, net=share.amount))
            found.append((move, lines))
        return found

    def _tell_namesakes_apart(self) -> None:
        people = self.people.values()
        names = Counter(person.name.casefold() for person in people)
        seen: Counter[str] = Counter()
        for person in people:
            if names[person.name.casefold()] > 1:
                label = f"{person.name} ({person.table.name})"
                seen[label.casefold()] += 1
                number = seen[label.casefold()]
                person.label = label if number == 1 else f"{label} {number}"
