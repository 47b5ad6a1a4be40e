"""A lottery driven through its API, as an outside program would."""

import json
from itertools import count

import pytest

from lottery.journal.apply import apply
from lottery.journal.state import State
from lottery.journal.store import state_of
from lottery.prepared import Query, given
from lottery.weeks.models import Lottery

PRICES = [{"tickets": 1, "price": "5.00"}, {"tickets": 3, "price": "10.00"}]
WITNESSES = ["Sample Witness One", "Sample Witness Two"]
SOFTWARE = {"ticket_method": "server", "card_method": "server"}

_BY_SLUG = Query(lambda: Lottery.objects.filter(slug=given("slug")))


def ok(response, status=200):
    assert response.status_code == status, response.content
    return response.json()


def refused(response, code, status=409):
    problem = ok(response, status)
    assert problem["code"] == code, problem
    return problem


class Game:
    """`game.post("sales", body)` is `POST L/sales/`, and `game.step("draw")` the live week's."""

    def __init__(self, manager, slug):
        self.manager, self.slug = manager, slug
        self.url = f"/api/v1/lotteries/{slug}/"

    @property
    def lottery(self):
        return _BY_SLUG.first(slug=self.slug)

    def get(self, path=""):
        return ok(self.manager.api.get(self.url + (path and f"{path}/")))

    def post(self, path, body=None, **extra):
        return self.manager.api.post(f"{self.url}{path}/", body, **extra)

    def try_step(self, name, /, week=None, **body):
        return self.post(f"weeks/{week or self.lottery.latest_week().number}/{name}", body)

    def step(self, name, /, week=None, **body):
        return ok(self.try_step(name, week, **body))

    def sell(self, quantity=1, bundle=1, **body):
        return ok(self.post("sales", {"bundle": bundle, "quantity": quantity, **body}), 201)

    def proof(self):
        return json.loads(self.manager.api.get(f"{self.url}proof.json").content)

    def state(self):
        """The proof, folded afresh."""
        state = State()
        for event in self.proof()["events"]:
            state = apply(state, event)
        return state

    def draw(self):
        """From a drum, the lowest ticket that hasn't been drawn."""
        week = state_of(self.lottery).latest
        if not week.ticket_method.is_physical:
            return self.step("draw")
        drawn = {attempt.ticket for attempt in week.attempts}
        ticket = next(t for t in map(week.entries.at, count(1)) if t not in drawn)
        return self.step("draw", series=ticket.series, number=str(ticket.number))

    def turn(self, card=None, **claim):
        """Draw, claim, pick the lowest envelope and reveal: `card`, or the server's own."""
        self.draw()
        self.step("claim", **{"name": "Sample Winner"} | claim)
        self.step("pick", envelope=state_of(self.lottery).board.envelopes[0])
        return self.step("reveal", **{"card": card, "witnesses": WITNESSES} if card else {})

    def play_week(self, card=None, tickets=10, **claim):
        """Sell single tickets, close, and turn a card. The answer is the body of the week."""
        self.sell(tickets)
        self.step("close")
        return self.turn(card, **claim)


def start_game(manager, slug="legion", preset="ontario", prices=PRICES, rules=None, **more):
    body = {
        "slug": slug,
        "name": "Sample Legion Chase the Ace",
        "currency": "CAD",
        "time_zone": "America/Toronto",
        "preset": preset,
        "rules": rules or {},
        "prices": prices,
    }
    ok(manager.api.post("/api/v1/lotteries/", body | more), 201)
    return Game(manager, slug)


@pytest.fixture
def game(manager):
    """The Ontario preset, with a drum and envelopes, at $5 a ticket or 3 for $10."""
    return start_game(manager)
