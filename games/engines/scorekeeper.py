"""The pub game's score, for a group that plays with real cards."""

from dataclasses import dataclass
from functools import reduce
from typing import Self

from games.engines.moves import Chance, IllegalMove, Move
from games.engines.score import Outcome, Score, Setup


@dataclass(frozen=True)
class Scorekeeper:
    score: Score
    entries: tuple[Move, ...] = ()

    @classmethod
    def start(cls, setup: Setup, chance: Chance) -> Self:
        return cls(Score.start(setup))

    @property
    def turn(self) -> None:
        """Turns are taken at the real table."""

    @property
    def over(self) -> bool:
        return self.score.ending is not None

    def outcomes(self) -> list[Outcome]:
        return self.score.outcomes()

    def actions(self) -> tuple[str, ...]:
        entry = () if self.over else ("cut",) if self.score.awaits_cut else ("lose",)
        # Someone who was removed has gone, so undo stops there.
        can_undo = self.entries and self.entries[-1].action != "remove"
        return (*entry, "undo") if can_undo else entry

    def after(self, move: Move, chance: Chance) -> Self:
        """Who did "lose" the round, who won the "cut", "undo", or "remove" a seat."""
        if move.action == "undo" and "undo" in self.actions():
            entries = self.entries[:-1]
            return type(self)(reduce(_enter, entries, Score.start(self.score.setup)), entries)
        return type(self)(_enter(self.score, move), (*self.entries, move))

    def last_round(self) -> Score | None:
        """The score as the last entry left it, before the deal moved on."""
        if self.over or self.score.awaits_cut:
            return self.score
        if not self.entries or self.entries[-1].action != "lose":
            return None
        before = reduce(_enter, self.entries[:-1], Score.start(self.score.setup))
        return before.lose(self.entries[-1].seats)


def _enter(score: Score, move: Move) -> Score:
    match move:
        case _ if score.ending:
            pass
        case Move("lose", seats=seats) if seats and set(seats) <= set(score.order):
            score = score.lose(seats)
            return score if score.ending or score.awaits_cut else score.next_round()
        case Move("cut", seats=(winner,)) if score.awaits_cut and winner in score.losers:
            return score.award((winner,), "cut")
        case Move("remove", int(seat)):
            score = score.without(seat)
            playing = not (score.ending or score.awaits_cut)
            return score.next_round() if playing and seat == score.dealer else score
    raise IllegalMove(move)
