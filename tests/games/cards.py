"""Stacked packs, and whole games played at random, for the engines' tests."""

from random import Random
from typing import get_args

from hypothesis import strategies as st

from games.engines import rules
from games.engines.moves import Move, Recorder, Replay
from games.engines.pub import PubGame
from games.engines.rules import Rules
from games.engines.score import Setup
from lottery.cards import PACK

house_rules = st.builds(
    Rules,
    last_tie=st.sampled_from(get_args(rules.LastTie)),
    lives=st.integers(1, 9),
    stakes=st.sampled_from(get_args(rules.Stakes)),
    stake=st.integers(1, 997),
    dealer_swap=st.sampled_from(get_args(rules.DealerSwap)),
    kings=st.sampled_from(get_args(rules.Kings)),
    queens=st.sampled_from(get_args(rules.Court)),
    jacks=st.sampled_from(get_args(rules.Court)),
)


def setup_for(players, house=None, carried=0):
    house = house or Rules()
    return Setup(house, (house.stake,) * players, dealer=players - 1, carried=carried)


def stacked(top):
    return [*top.split(), *(card for card in PACK if card not in top.split())]


def dealt(cards, then="", carried=0, **house):
    """A game whose seats hold `cards`, the dealer's last, with `then` on top of the pack."""
    setup = setup_for(len(cards.split()), Rules(**house), carried)
    return PubGame.start(setup, Replay([stacked(f"{cards} {then}")]))


def played(game, actions, *outcomes):
    """A cut takes the top card, unless other outcomes are given."""
    chance = Replay(outcomes or [0] * 9)
    for action in actions.split():
        game = game.after(Move(action, game.turn), chance)
    return game


def random_pub_game(setup, seed, removing=0.0):
    """Yields each state, with the move and the chance that led to it."""
    random = Random(seed)
    chance = Recorder(random)
    game = PubGame.start(setup, chance)
    yield game, None, chance.outcomes
    while not game.over:
        if random.random() < removing:
            move = Move("remove", random.randrange(len(game.cards)))
        elif game.turn is None:
            move = Move("deal")
        else:
            move = Move(random.choice(game.actions(game.turn)), game.turn)
        chance = Recorder(random)
        game = game.after(move, chance)
        yield game, move, chance.outcomes
