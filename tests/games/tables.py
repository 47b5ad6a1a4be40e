"""A table, driven through the API as its host and its players would."""

from random import Random

import pytest

from games.tables import deadlines
from games.tables.models import Table
from tests.games.cards import stacked
from tests.support.lotteries import ok
from tests.support.people import ApiClient

TABLES = "/api/v1/games/tables/"
EVENTS = "/api/v1/games/events/"


def refusal(response):
    return response.status_code, response.json()["code"]


def allow_stakes(manager, limit="5.00"):
    body = {"stake_limit": limit, "currency": "CAD", "help_line": "Sample help line"}
    return ok(manager.api.post("/api/v1/games/stakes/", body))


def event_of(host, key=None):
    """The newest event, unless a key is given."""
    return ok(host.api.get(f"{EVENTS}{key or ok(host.api.get(EVENTS))[0]['key']}/"))


def nets(host, key=None):
    return {standing["label"]: standing["net"] for standing in event_of(host, key)["pub"]}


class Sitting:
    def __init__(self, host, names="Ann Ben Cat", **options):
        self.host, self.phones = host, {}
        self.code = ok(host.api.post(TABLES, options), 201)["code"]
        self.url = f"{TABLES}{self.code}/"
        for name in names.split():
            self.join(name)

    @classmethod
    def at(cls, host, code, phones):
        """A table that is already open."""
        table = cls.__new__(cls)
        vars(table).update(host=host, phones=phones, code=code, url=f"{TABLES}{code}/")
        return table

    def join(self, name, phone=None, **options):
        body = {"names": name.split(","), "accept": True, "adult": True} | options
        token = ok((phone or ApiClient()).post(f"{self.url}join/", body), 201)["token"]
        self.phones[name] = ApiClient(headers={"Authorization": f"Bearer {token}"})
        return self.phones[name]

    def take_over(self, name, code):
        token = ok(ApiClient().post("/api/v1/games/seats/", {"code": code}), 201)["token"]
        self.phones[name] = ApiClient(headers={"Authorization": f"Bearer {token}"})
        return self.phones[name]

    def accept(self):
        for phone in self.phones.values():
            ok(phone.post(f"{self.url}accept/"))
        return self

    def look(self, name=None):
        return ok((self.phones[name] if name else ApiClient()).get(self.url))

    def seats(self):
        return {seat["name"]: seat for seat in self.look()["seats"]}

    def press(self, control, **body):
        return self.host.api.post(f"{self.url}{control}/", body)

    def deal(self):
        ok(self.press("deal"))
        return self

    def move(self, name, action, **body):
        body = {"step": self.look()["step"], "action": action} | body
        return self.phones[name].post(f"{self.url}moves/", body)

    def whose_turn(self):
        table = self.look()
        return next((seat["name"] for seat in table["seats"] if seat["id"] == table["turn"]), None)

    def all_stand(self):
        while name := self.whose_turn():
            ok(self.move(name, "stand"))
        return self.look()

    def run_out(self, clock):
        """Lets the bots and the timer finish the game."""
        playing = Table.objects.filter(code=self.code, status="playing")
        for _move in range(1000):
            if not playing.exists():
                return self.look()
            clock.advance(seconds=31)
            deadlines.play_due_moves()
        raise AssertionError("The game didn't end")


@pytest.fixture
def stack(monkeypatch):
    """`stack("2S 9H")` puts those cards on top for the next shuffle. Later ones are seeded.

    It reaches only this process. What a browser asks the server to shuffle is truly random.
    """
    tops = []

    class Stacked(Random):
        def sample(self, cards, count):
            if not tops:
                return super().sample(cards, count)
            return [card for card in stacked(tops.pop(0)) if card in cards]

    source = Stacked(6)
    monkeypatch.setattr("games.tables.playing.SystemRandom", lambda: source)
    return lambda *shuffles: tops.extend(shuffles)
