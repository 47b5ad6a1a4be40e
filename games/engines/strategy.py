"""The threshold strategy of the pub game, which bots play and hints explain."""

from dataclasses import dataclass
from typing import Literal

from games.engines.pub import SeatView
from games.engines.rules import KING, RANK_OF

# The most players for whom each rank is the lowest worth keeping.
_KEEP_FROM = {2: 8, 5: 7, 7: 6, 11: 5, 17: 4, 26: 3}


@dataclass(frozen=True)
class Advice:
    action: Literal["stand", "swap"]
    reason: Literal["king", "shown", "safe", "high", "low"]
    keep_from: int


def usual_threshold(players: int) -> int:
    return next(rank for most, rank in _KEEP_FROM.items() if players <= most)


def advise(view: SeatView, keep_from: int | None = None) -> Advice:
    assert view.card is not None
    rank, keep_from = RANK_OF[view.card], keep_from or usual_threshold(view.players)
    if rank == KING:
        return Advice("stand", "king", keep_from)
    if view.shown:
        return Advice("stand", "shown", keep_from)
    if view.safe:
        return Advice("stand", "safe", keep_from)
    if rank >= keep_from:
        return Advice("stand", "high", keep_from)
    return Advice("swap", "low", keep_from)
