"""The best bot against the threshold, in seeded rounds through the real engine.

Each deal is played by threshold bots. At each turn the best bot is asked too, and where it would
move otherwise, the round is also played out from its move, with the same cut. So each seat gives
a pair of results that differ in nothing but who sat there.
"""

from dataclasses import dataclass
from functools import cache
from math import sqrt
from pathlib import Path
from random import Random
from statistics import fmean, stdev

import msgspec

from games.engines.moves import Move, Recorder, Replay
from games.engines.pub import PubGame
from games.engines.rules import Rules
from games.engines.score import Setup
from games.engines.seen import seen_in_turn
from games.odds.hints import best, bot_move

TABLES = (2, 4, 6, 8)
DEALS = 20_000
SEED = 1
# What `compare-bots --json` printed, for the odds page.
FIGURES = Path(__file__).with_name("compared.json")
_Z_95 = 1.96


@dataclass(frozen=True)
class Comparison:
    """Lives lost in 100 rounds, averaged over the seats."""

    players: int
    deals: int
    seed: int
    threshold: float
    best: float
    saved: float
    # Of `saved`, 95 times in 100.
    margin: float


def compare(players: int, deals: int = DEALS, seed: int = SEED) -> Comparison:
    random = Random(f"{seed} {players}")
    setup = Setup(Rules(), (0,) * players, dealer=players - 1)
    # The same sights come up again and again, and there are more than a live table keeps.
    choose = cache(best)
    lost, saved = [], []
    for _deal in range(deals):
        game = PubGame.start(setup, Recorder(random))
        cut = random.randrange(len(game.pack))
        otherwise = {}
        while (seat := game.turn) is not None:
            usual, better = bot_move(game, easy=True), choose(seen_in_turn(game)).action
            if better != usual:
                otherwise[seat] = seat in _losers(_after(game, better, cut), cut)
            game = _after(game, usual, cut)
        losers = game.score.losers
        lost.append(100 * len(losers) / players)
        saved.append(100 * sum((s in losers) - loses for s, loses in otherwise.items()) / players)
    usually, fewer = fmean(lost), fmean(saved)
    figures = (usually, usually - fewer, fewer, _Z_95 * stdev(saved) / sqrt(deals))
    return Comparison(players, deals, seed, *(round(figure, 3) for figure in figures))


@cache
def published() -> list[Comparison]:
    return msgspec.json.decode(FIGURES.read_bytes(), type=list[Comparison])


def _after(game: PubGame, action: str, cut: int) -> PubGame:
    return game.after(Move(action, game.turn), Replay([cut]))


def _losers(game: PubGame, cut: int) -> tuple[int, ...]:
    while game.turn is not None:
        game = _after(game, bot_move(game, easy=True), cut)
    return game.score.losers
