"""Hosts, players and the timer act at random. Each act works or is refused, and no cent goes."""

from contextlib import suppress
from random import Random

import pytest
from django.db.models import Sum

from games.tables import deadlines, playing, seating
from games.tables.models import Result, Table
from games.tables.opening import open_table
from games.tables.picture import picture
from games.tables.players import Player
from lottery.errors import Refusal
from tests.games.tables import allow_stakes

PILES = {"lives": 2, "stakes": "piles", "stake": "0.35"}
TABLES = [
    {"rules": {"lives": 1, "stake": "0.35", "last_tie": "carry"}},
    {"rules": PILES | {"last_tie": "share", "kings": "freeze", "queens": "pass"}},
    {"game": "scorekeeper", "rules": PILES | {"last_tie": "cut"}},
    {"game": "old_maid"},
    {"game": "old_maid", "one_device": True},
]


@pytest.mark.parametrize("options", TABLES)
@pytest.mark.parametrize("acts", [150, pytest.param(900, marks=pytest.mark.slow)])
def test_a_table_survives_anything_in_any_order(manager, organisation, clock, stack, options, acts):
    allow_stakes(manager)
    table = open_table(organisation=organisation, by=manager.actor, **options)
    random, host = Random(acts), {"code": table.code, "by": manager.actor}
    players = [Player(f"device {number}") for number in range(1 if table.one_device else 4)]

    def join(player):
        names = [random.choice("ABCDE")]
        seating.join(code=table.code, names=names, accept=True, adult=True, by=player)
        seating.accept_terms(code=table.code, by=player)

    def move(player):
        you = picture(table, player)["you"]
        if you and you["actions"]:
            seats = [seat.id for seat in table.seated if random.random() < 0.5]
            asked = {"action": random.choice(you["actions"]), "position": 0, "seats": seats}
            playing.make_move(code=table.code, step=table.step, by=player, **asked)

    def wait(_player):
        clock.advance(seconds=31)
        deadlines.play_due_moves()

    def remove(_player):
        seating.remove_seat(seat_id=random.randint(0, table.last_seat_id), **host)

    weights = {
        join: 10,
        move: 16,
        wait: 10,
        remove: 2,
        lambda player: seating.leave(code=table.code, by=player): 0.3,
        lambda _: seating.add_bots(**host): 0.5,
        lambda _: playing.deal(**host): 4,
        lambda _: playing.pause(paused=random.random() < 0.1, **host): 3,
        lambda _: playing.rematch(ante=random.random() < 0.7, **host): 4,
    }
    for act in random.choices(list(weights), list(weights.values()), k=acts):
        with suppress(Refusal):
            act(random.choice(players))
        table = Table.objects.get()
        body = picture(table, random.choice(players))
        assert body["turn"] in [None, *(seat["id"] for seat in body["seats"])]
        assert Result.objects.aggregate(net=Sum("net", default=0))["net"] + table.carried == 0
    assert table.games_dealt > 0
