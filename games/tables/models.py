from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

import msgspec
from django.db import models
from django.utils.translation import gettext_lazy as _

from games.engines import old_maid, rules
from games.engines.catalogue import ENGINES, State
from games.engines.rules import Rules
from games.events.models import Event
from games.tables.players import VACANT, Player, Seat, known_by_name, person_key
from games.tables.shares import Share, total
from games.venue.models import VenueDetails
from lottery import clock, formats
from lottery.accounts.models import Organisation
from lottery.clock import Clock

SOONEST_REFRESH = timedelta(seconds=2)


class GameKind(models.TextChoices):
    PUB = "pub", _("Chase the Ace")
    OLD_MAID = "old_maid", _("Old Maid")
    SCOREKEEPER = "scorekeeper", _("Scorekeeper")


class Status(models.TextChoices):
    LOBBY = "lobby", _("Waiting for players")
    PLAYING = "playing", _("Playing")
    FINISHED = "finished", _("Finished")
    CLOSED = "closed", _("Closed")


@dataclass
class Notice:
    """Something that a table is told. notices.py words it in each reader's language."""

    kind: str
    name: str = ""
    # The device that lost its seat by it.
    device: str = ""
    amount: int = 0
    # What followed from it.
    then: str = ""
    # The step at which the room stops seeing it.
    until: int = 0


class Table(VenueDetails):
    """All of a live table is in this row, so a move takes one lock and a screen one read."""

    # Neither is set for a private table, which someone opened for themselves.
    organisation = models.ForeignKey(Organisation, models.PROTECT, null=True, related_name="+")
    event = models.ForeignKey(Event, models.CASCADE, null=True, related_name="tables")
    code = models.CharField(max_length=6, unique=True)
    name = models.CharField(max_length=40)
    game = models.CharField(max_length=12, choices=GameKind)
    one_device = models.BooleanField(default=False)
    # Nobody hosts it: players deal for themselves, and when idle it is cleared, not closed.
    is_standing = models.BooleanField(default=False)
    is_final = models.BooleanField(default=False, db_default=False)
    turn_seconds = models.PositiveSmallIntegerField(null=True)
    rules_data = models.JSONField()

    status = models.CharField(max_length=8, choices=Status, default=Status.LOBBY)
    paused = models.BooleanField(default=False)
    # The TV makes no sound.
    muted = models.BooleanField(default=False, db_default=False)
    seats_data = models.JSONField(default=list)
    state_data = models.JSONField(null=True)
    # Never used twice, so that a stale tap on "remove" can't hit a newcomer.
    last_seat_id = models.PositiveIntegerField(default=0)
    # The seat that has the device now, where one is passed round.
    holder = models.PositiveIntegerField(null=True)
    # What earlier games left in the pot.
    carried = models.BigIntegerField(default=0)
    # Whose money that is.
    pot_data = models.JSONField(default=list, db_default=[])
    notices_data = models.JSONField(default=list, db_default=[])
    games_dealt = models.PositiveIntegerField(default=0)
    current_game = models.ForeignKey("Game", models.SET_NULL, null=True, related_name="+")
    # `step` counts moves, and a move must name it. `version` counts every change.
    step = models.PositiveIntegerField(default=0)
    version = models.PositiveIntegerField(default=0)
    # When a bot moves, a turn runs out, the next round is dealt, or a cut has been turned over.
    due_at = models.DateTimeField(null=True)
    # When someone last did something here.
    used_at = models.DateTimeField(db_default=Clock())

    # The time, read once the row is locked.
    now: datetime

    class Meta:
        indexes = [
            models.Index(fields=["status"], name="tables_by_status"),
        ]
        constraints = [
            models.CheckConstraint(
                name="old_maid_has_no_stakes",
                condition=~models.Q(game="old_maid") | models.Q(rules_data__stake=0),
            )
        ]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def rules(self) -> Rules:
        return msgspec.convert(self.rules_data, Rules)

    @cached_property
    def seats(self) -> list[Seat]:
        """Clockwise. Those removed from a game stay here until it is over."""
        return msgspec.convert(self.seats_data, list[Seat])

    @cached_property
    def state(self) -> State | None:
        return msgspec.convert(self.state_data, ENGINES[self.game]) if self.state_data else None

    @cached_property
    def pot(self) -> list[Share]:
        return msgspec.convert(self.pot_data, list[Share])

    @cached_property
    def notices(self) -> list[Notice]:
        return msgspec.convert(self.notices_data, list[Notice])

    @cached_property
    def cutting_until(self) -> datetime | None:
        """While the screens turn over a cut for the pot: when a page may ask again who won."""
        if self.status != Status.FINISHED or not self.due_at or self.due_at <= (now := clock.now()):
            return None
        # A countdown that has run out by the time that its page arrives fetches nothing.
        return max(self.due_at, now + SOONEST_REFRESH)

    def save(self, **options: Any) -> None:
        self.seats_data = msgspec.to_builtins(self.seats)
        self.state_data = msgspec.to_builtins(self.state)
        self.pot_data = msgspec.to_builtins(self.pot)
        self.notices_data = msgspec.to_builtins(self.notices)
        super().save(**options)

    @property
    def topic(self) -> str:
        return f"table:{self.pk}"

    @property
    def spaced_code(self) -> str:
        return f"{self.code[:3]} {self.code[3:]}"

    @property
    def has_stakes(self) -> bool:
        return self.rules.most_at_risk > 0

    @property
    def players_run_it(self) -> bool:
        return self.event_id is None or self.one_device or self.is_standing

    @property
    def is_taken(self) -> bool:
        """One device has all its seats, so its code lets nobody else in."""
        return self.one_device and any(not seat.is_bot for seat in self.seated)

    @property
    def lone_finalist(self) -> Seat | None:
        """Whoever is left in a final that the others haven't come to."""
        is_alone = self.is_final and self.status == Status.LOBBY and len(self.seats) == 1
        return self.seats[0] if is_alone else None

    @property
    def most_players(self) -> int:
        return old_maid.MOST_PLAYERS if self.game == GameKind.OLD_MAID else rules.MOST_PLAYERS

    @property
    def seated(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.removed]

    @property
    def lineup(self) -> list[Seat]:
        """Those dealt in, in the engine's order."""
        return [seat for seat in self.seats if seat.place is not None]

    def seats_of(self, player: Player | None) -> list[Seat]:
        return [seat for seat in self.seated if player and seat.device == player.device]

    def seats_kept_for(self, player: Player) -> list[Seat]:
        """Vacant seats that this device may take with no code, since they were its own."""
        return [
            seat
            for seat in self.seated
            if seat.device == VACANT + player.device
            or (
                seat.is_vacant
                and not self.one_device
                and seat.person == person_key(player.device, seat.name)
            )
        ]

    def money(self, minor: int) -> str:
        return formats.money(minor, self)


class Game(models.Model):
    """With its moves, all that is needed to replay one game exactly."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="games")
    number = models.PositiveIntegerField()
    names = models.JSONField()
    setup = models.JSONField()
    deal = models.JSONField()
    is_finished = models.BooleanField(default=False)
    # The carried pot's shares as it found them and as it left them.
    pot_before_data = models.JSONField(default=list, db_default=[])
    pot_after_data = models.JSONField(default=list, db_default=[])
    # Its results while they are struck out, kept so that they can be restored.
    struck = models.JSONField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["table", "number"], name="one_game_a_number")
        ]

    @property
    def is_struck(self) -> bool:
        return self.struck is not None

    @property
    def is_friendly(self) -> bool:
        return bool(self.setup.get("friendly"))

    @property
    def pot_before(self) -> list[Share]:
        return msgspec.convert(self.pot_before_data, list[Share])

    @property
    def pot_after(self) -> list[Share]:
        return msgspec.convert(self.pot_after_data, list[Share])

    def struck_results(self) -> list["Result"]:
        return [Result(game=self, **fields) for fields in self.struck or []]


class RecordedMove(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="moves", db_index=False)
    step = models.PositiveIntegerField()
    move = models.JSONField()
    chance = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "step"], name="one_move_a_step")]


class Result(models.Model):
    """One person's finished game. Stakes are noted here and nowhere else: no ledger has them."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="results")
    name = models.CharField(max_length=40)
    won = models.BooleanField()
    net = models.BigIntegerField()
    person = models.CharField(max_length=100, default="", db_default="")

    @property
    def who(self) -> str:
        return self.person or known_by_name(self.name)


class PotMove(models.Model):
    """A carried pot that left a table: for a later one, or for those who staked it."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="pot_moves")
    to = models.ForeignKey(Table, models.SET_NULL, null=True, related_name="+")
    is_return = models.BooleanField()
    shares_data = models.JSONField()

    @property
    def shares(self) -> list[Share]:
        return msgspec.convert(self.shares_data, list[Share])

    @property
    def amount(self) -> int:
        return total(self.shares)


class Handover(models.Model):
    """A code that moves a seat to the phone that types it."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="handovers")
    # None where one device has all the seats.
    seat_id = models.PositiveIntegerField(null=True)
    letters = models.CharField(max_length=8, unique=True)
    expires_at = models.DateTimeField()

    @property
    def spaced_code(self) -> str:
        return f"{self.letters[:4]} {self.letters[4:]}"
