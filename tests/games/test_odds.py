import json
from collections import Counter
from io import StringIO
from itertools import product
from math import perm, prod, sqrt
from random import Random

import pytest
from django.core.management import CommandError, call_command

from games.engines.moves import Move, Recorder, Replay
from games.engines.pub import PubGame
from games.engines.rules import Rules
from games.engines.strategy import advise, usual_threshold
from games.odds.counting import count
from games.odds.seats import odds
from games.odds.simulation import simulate
from lottery.cards import RANKS, SUITS
from tests.games.cards import setup_for, stacked

# Found by enumerating every deal.
ENUMERATED = {
    (4, 7): ".2018838 .2704762 .3045206 .3189910",
    (6, 6): ".1168064 .1662706 .1945042 .2115376 .2216929 .2261741",
    (8, 5): ".0780876 .1153747 .1392996 .1551614 .1660043 .1735028 .1784758 .1811627",
    (4, 1): ".2802881 " * 4,
    (6, 1): ".1979643 " * 6,
}
VARIANTS = [
    Rules(),
    Rules(kings="trade", queens="block"),
    Rules(kings="freeze", jacks="pass"),
    Rules(queens="pass", jacks="block"),
]


def losers(setup, chance, thresholds):
    game = PubGame.start(setup, chance)
    while game.turn is not None:
        advice = advise(game.seat_view(game.turn), thresholds[game.turn])
        game = game.after(Move(advice.action, game.turn), chance)
    return game.score.losers


@pytest.mark.parametrize(("players", "keep"), ENUMERATED)
def test_counting_by_rank_matches_the_enumeration_of_every_deal(players, keep):
    found = odds(players, keep, Rules())
    assert found.exact
    assert [f"{chance:.7f}"[1:] for chance in found.seats] == ENUMERATED[players, keep].split()


def test_the_best_threshold_depends_on_the_seat():
    assert odds(4, 7, Rules()).best == (6, 7, 8, 7)
    assert odds(6, 6, Rules()).best == (5, 6, 6, 6, 6, 6)


@pytest.mark.parametrize("players", range(2, 9))
def test_no_seat_gains_a_point_by_leaving_the_bots_threshold(players):
    found = odds(players, usual_threshold(players), Rules())
    assert max(a - b for a, b in zip(found.seats, found.at_best, strict=True)) < 0.01


@pytest.mark.parametrize("house", VARIANTS)
@pytest.mark.parametrize("players", [2, pytest.param(3, marks=pytest.mark.slow)])
def test_counting_equals_every_deal_played_through_the_engine(house, players):
    """The first seat has a threshold of its own, as it has when its best one is sought."""
    lost, thresholds = 0, [13] + [6] * (players - 1)
    for ranks in product(RANKS, repeat=players + 1):
        cards = " ".join(rank + suit for rank, suit in zip(ranks, SUITS, strict=False))
        if 0 in losers(setup_for(players, house), Replay([stacked(cards), 0, 0]), thresholds):
            lost += prod(perm(4, times) for times in Counter(ranks).values())
    assert count(players, 6, house)[0][0].losses(13) == lost


@pytest.mark.parametrize(
    ("players", "keep", "house"),
    [(4, 7, Rules()), (6, 6, Rules(dealer_swap="top")), (8, 5, Rules()), (4, 13, VARIANTS[3])],
)
def test_seeded_play_through_the_engine_agrees_within_its_sampling_error(players, keep, house):
    rounds, chance, setup = 4000, Recorder(Random(players)), setup_for(players, house)
    lost = Counter(seat for _ in range(rounds) for seat in losers(setup, chance, [keep] * players))
    for seat, chance_of_losing in enumerate(odds(players, keep, house).seats):
        error = sqrt(chance_of_losing * (1 - chance_of_losing) / rounds)
        assert lost[seat] / rounds == pytest.approx(chance_of_losing, abs=3.5 * error)


@pytest.mark.parametrize("house", VARIANTS)
def test_simulation_agrees_with_counting_at_every_threshold(house):
    (counted, deals), (simulated, tries) = count(5, 6, house), simulate(5, 6, house, 20_000)
    for exact, estimate in zip(counted, simulated, strict=True):
        for keep in range(1, 14):
            expected = exact.losses(keep) / deals
            assert estimate.losses(keep) / tries == pytest.approx(expected, abs=0.011)


def run(arguments):
    printed = StringIO()
    call_command("odds", *arguments.split(), stdout=printed)
    return printed.getvalue()


def test_the_command_prints_json_with_no_database():
    answer = json.loads(run("--players 4 --keep 7 --json"))
    assert answer["exact"] is True
    assert answer["seats"] == pytest.approx([0.2018838, 0.2704762, 0.3045206, 0.318991], abs=1e-7)
    assert answer["best"] == ["6", "7", "8", "7"]
    assert run("--players 3 --keep jack") == run("--players 3 --keep 11")


def test_a_big_table_is_simulated_and_shows_its_margin():
    answer = json.loads(run("--players 12 --json"))
    assert (answer["exact"], len(answer["seats"])) == (False, 12)
    assert 0 < answer["margin"] < 0.004
    assert f"within {answer['margin']:.4f}" in run("--players 12")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("--players 1", "2 to 26"), ("--players 27", "2 to 26"), ("--players 4 --keep 14", "--keep")],
)
def test_the_command_names_what_is_wrong(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        run(arguments)
