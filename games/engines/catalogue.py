"""The games by name, and how a finished one is replayed from its record."""

from collections.abc import Iterable
from typing import Any

from games.engines.moves import Move, Replay
from games.engines.old_maid import OldMaid
from games.engines.pub import PubGame
from games.engines.score import Setup
from games.engines.scorekeeper import Scorekeeper

State = PubGame | OldMaid | Scorekeeper

ENGINES: dict[str, type[State]] = {"pub": PubGame, "old_maid": OldMaid, "scorekeeper": Scorekeeper}


def replay(
    game: str, setup: Setup, deal: list[Any], moves: Iterable[tuple[Move, list[Any]]]
) -> State:
    """`deal` is the chance that the start met, and each move comes with its own."""
    state = ENGINES[game].start(setup, Replay(deal))
    for move, outcomes in moves:
        state = state.after(move, Replay(outcomes))
    return state
