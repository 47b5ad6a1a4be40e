"""The better move for the seat in turn, which hints explain and the best bots play."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from games.engines.pub import PubGame
from games.engines.rules import ACE, KING
from games.engines.seen import Seen, seen_in_turn
from games.engines.strategy import advise
from games.odds.chances import Chance, chances
from games.odds.counting import SUITS

Action = Literal["stand", "swap"]
Reason = Literal["lost", "safe", "king", "tie", "high", "low"]
# Chances that agree to this many places differ only by rounding.
PLACES = 9


@dataclass(frozen=True)
class Hint:
    action: Action
    reason: Reason
    # The chance of losing a life this round, if the others play the usual threshold.
    stand: float
    swap: float
    exact: bool
    # The moves that lose a life however the others play.
    certain: tuple[Action, ...]


def bot_move(game: PubGame, *, easy: bool = False) -> Action:
    assert game.turn is not None
    return (advise(game.seat_view(game.turn)) if easy else best(seen_in_turn(game))).action


@lru_cache(maxsize=4096)
def best(seen: Seen) -> Hint:
    standing, swapping, exact = chances(seen)
    found: dict[Action, Chance] = {"stand": standing, "swap": swapping}
    players = len(seen.held)
    free_tie = seen.last_lives and seen.rules.last_tie == "replay"
    loses = {
        move: round(chance.lowest - chance.all_level * free_tie, PLACES)
        for move, chance in found.items()
    }

    def harm(move: Action) -> tuple[float, float, bool]:
        level = found[move].all_level
        # A last tie leaves an even share of the game, which is worth most of a life.
        cost = round(found[move].lowest - level * seen.last_lives * (1 - 1 / players), PLACES)
        # With nothing to lose, take the others down too, or hope that they played oddly.
        hopeful = cost == 1 and not _is_blocked(seen)
        return cost, -round(level, PLACES), hopeful != (move == "swap")

    action = min(found, key=harm)
    certain = tuple(move for move in found if loses[move] == 1 and _is_sure(seen, move, free_tie))
    reason: Reason = "high" if action == "stand" else "low"
    sure_tie = seen.last_lives and round(found[action].all_level, PLACES) == 1
    if sure_tie or loses[action] > min(loses.values()):
        reason = "tie"
    elif action in certain:
        reason = "lost"
    elif action == "stand" and any(card and card < seen.card for card in seen.held[: seen.place]):
        reason = "safe"
    elif action == "stand" and seen.card == KING:
        reason = "king"
    return Hint(action, reason, loses["stand"], loses["swap"], exact, certain)


def _is_blocked(seen: Seen) -> bool:
    """Whether a swap is known to end at a card that refuses it."""
    powers = (card and seen.rules.power(card) for card in seen.held[seen.place + 1 :])
    return next((power for power in powers if power != "pass"), None) == "block"


def _is_sure(seen: Seen, move: Action, free_tie: bool) -> bool:
    """Whether this move's chance of losing owes nothing to how the others play."""
    if seen.is_all_known:
        return True
    may_tie = free_tie and len(seen.held) <= SUITS
    return seen.card == ACE and not may_tie and (move == "stand" or _is_blocked(seen))
