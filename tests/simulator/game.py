"""One game: the product's API on one side, and what really happened on the other."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, auto
from itertools import count
from random import Random

from tests.simulator.bank import Bank
from tests.simulator.house import House
from tests.simulator.world import World
from tests.support.database import Clock
from tests.support.stripe.server import StandIn

SELLERS = ("seller", "walker", "host", "manager")
REASON = {"reason": "A slip"}


def dollars(amount):
    return str(Decimal(amount).scaleb(-2))


def cents(text):
    return int(Decimal(text).scaleb(2))


def tickets_of(sale):
    return run(sale["series"], int(sale["first"]), int(sale["last"]))


def which(prize):
    return prize["week"], prize["attempt"], prize["kind"]


def run(series, first, last):
    return {(series, number) for number in range(first, last + 1)}


class Wrong(AssertionError):
    """The product and the world differ."""


def expect(what, product, world):
    if product != world:
        raise Wrong(f"{what}: the product has {product!r}, and the world has {world!r}")


class By(Enum):
    """When a slip has been put right at the latest."""

    # Only staff know of it.
    CLOSE = auto()
    # The product knows of it, and so has to wait.
    SEAL = auto()
    END = auto()


@dataclass(eq=False)
class Slip:
    mend: Callable[[], None]
    by: By
    # Tickets that it rightly leaves in a seal, or out of one, until it is mended.
    tickets: set = field(default_factory=set)
    is_noticed: Callable[[], bool] = lambda: True


@dataclass
class Venue:
    """What outlasts a game. Every choice comes from `dice`, so a seed always tells one story."""

    dice: Random
    staff: dict
    clock: Clock
    stripe: StandIn
    # One for each game so far.
    worlds: list[World] = field(default_factory=list)
    bank: Bank = field(default_factory=Bank)
    story: list[str] = field(default_factory=list)
    serial: count = field(default_factory=lambda: count(1))


@dataclass
class Game:
    venue: Venue
    slug: str
    house: House
    world: World = field(default_factory=World)
    slips: list[Slip] = field(default_factory=list)
    # Whatever else a subject's moves need to remember, under that subject's name.
    notes: dict = field(default_factory=dict)

    def __post_init__(self):
        self.venue.worlds.append(self.world)

    @property
    def dice(self):
        return self.venue.dice

    @property
    def week(self):
        """The start of the live week's routes."""
        return f"weeks/{self.world.week.number}"

    def tell(self, words):
        self.venue.story.append(words)

    def id_of(self, name):
        return None if name == "bar" else self.venue.staff[name].user.pk

    def fetch(self, path):
        return self.venue.staff["manager"].api.get(f"/api/v1/lotteries/{self.slug}/{path}")

    def get(self, path):
        response = self.fetch(f"{path}/")
        expect(f"The status of GET {path}", response.status_code, 200)
        return response.json()

    def attempt(self, path, by="manager", **body):
        """A slip, which the product may refuse. The answer is then None."""
        response = self._send(path, by, body)
        if response.status_code not in (200, 201, 400, 409):
            raise Wrong(f"POST {path} answered {response.status_code}")
        return response.json() if response.status_code < 400 else None

    def post(self, path, by="manager", **body):
        """The truth, which the product has to accept."""
        response = self._send(path, by, body)
        if response.status_code >= 400:
            raise Wrong(f"The truth was refused: {self.venue.story[-1].strip()}")
        return response.json()

    def _send(self, path, by, body):
        response = self.venue.staff[by].api.post(f"/api/v1/lotteries/{self.slug}/{path}/", body)
        refusal = response.json().get("detail") if response.status_code >= 400 else ""
        self.tell(f"    {by}: {path} {json.dumps(body)} → {response.status_code} {refusal}")
        return response

    def later(self, by, **more):
        """Decorates what puts a slip right. Other moves may come first."""
        return lambda mend: self.slips.append(Slip(mend, by, **more))

    def mend(self, *due):
        """Those that are due, or all."""
        for slip in [slip for slip in self.slips if slip.by in (due or By)]:
            self.mend_one(slip)

    def mend_one(self, slip):
        if slip in self.slips and slip.is_noticed():
            self.slips.remove(slip)
            self.tell(f"  {slip.mend.__name__.replace('_', ' ')}")
            slip.mend()

    def way_to_pay(self, amount):
        """Nobody takes cash from the box while the books are known to be wrong."""
        has_cash = amount <= self.world.box and not self.slips
        return self.dice.choice(["cash", "cash", "cheque"]) if has_cash else "cheque"
