"""Lives, the dealer and the pot: all of the pub game that isn't cards.

The game on phones and the scorekeeper for real cards both keep score with this.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal, Self

from games.engines.moves import clockwise, put
from games.engines.rules import Rules
from lottery.money import allocate

Ending = Literal["won", "shared", "cut", "void"]


@dataclass(frozen=True)
class Setup:
    """All that is settled before the first shuffle."""

    rules: Rules
    # Each seat's stake or pile. It is nothing for a bot, or where a fresh ante is waived.
    stakes: tuple[int, ...]
    dealer: int
    carried: int = 0
    # Dealt at a knockout with no heat or final hanging on it, so it can never decide one.
    friendly: bool = False


@dataclass(frozen=True)
class Outcome:
    won: bool
    paid: int = 0
    prize: int = 0


@dataclass(frozen=True)
class Score:
    setup: Setup
    lives: tuple[int, ...]
    dealer: int
    paid: tuple[int, ...]
    prizes: tuple[int, ...]
    round: int = 1
    losers: tuple[int, ...] = ()
    # Everyone left has just lost their last life together.
    tied: bool = False
    winners: tuple[int, ...] = ()
    ending: Ending | None = None

    @classmethod
    def start(cls, setup: Setup) -> Self:
        nothing = (0,) * len(setup.stakes)
        paid = setup.stakes if setup.rules.stakes == "pot" else nothing
        lives = (setup.rules.lives,) * len(nothing)
        # Someone with nobody to play has a walkover.
        return cls(setup, lives, setup.dealer, paid, nothing)._crown_the_last()

    @property
    def pot(self) -> int:
        """After a void game, this is what the next one starts with."""
        return self.setup.carried + sum(self.paid) - sum(self.prizes)

    @property
    def order(self) -> list[int]:
        """Those still in, from the dealer's left to the dealer."""
        return [seat for seat in clockwise(self.dealer, len(self.lives)) if self.lives[seat]]

    @property
    def awaits_cut(self) -> bool:
        return self.tied and self.setup.rules.last_tie == "cut" and not self.ending

    def lose(self, losers: Collection[int]) -> Self:
        """End the round, in which these seats held the lowest rank."""
        in_order = tuple(seat for seat in self.order if seat in losers)
        tied = len(in_order) == sum(self.lives)
        score, last_tie = replace(self, losers=in_order, tied=tied), self.setup.rules.last_tie
        if tied and last_tie == "replay":
            return score
        for seat in in_order:
            score = score._take_lives(seat, 1)
        if tied and last_tie == "share":
            return score.award(in_order, "shared")
        if tied and last_tie == "carry":
            return replace(score, ending="void")
        return score._crown_the_last()

    def without(self, seat: int) -> Self:
        """A player leaves. All that they staked stays in the pot."""
        score = self._take_lives(seat, self.lives[seat])
        if self.awaits_cut:
            score = replace(score, losers=tuple(other for other in self.losers if other != seat))
            return score.award(score.losers, "won") if len(score.losers) == 1 else score
        return score._crown_the_last()

    def next_round(self) -> Self:
        return replace(self, dealer=self.order[0], round=self.round + 1, losers=(), tied=False)

    def award(self, winners: tuple[int, ...], ending: Ending) -> Self:
        """Odd cents go to those nearest the dealer's left."""
        shares = dict(zip(winners, allocate(self.pot, [1] * len(winners)), strict=True))
        prizes = tuple(shares.get(seat, 0) for seat in range(len(self.lives)))
        return replace(self, winners=winners, prizes=prizes, ending=ending)

    def outcomes(self) -> list[Outcome]:
        return [
            Outcome(seat in self.winners, paid, self.prizes[seat])
            for seat, paid in enumerate(self.paid)
        ]

    def _take_lives(self, seat: int, count: int) -> Self:
        piles = count * self.setup.stakes[seat] if self.setup.rules.stakes == "piles" else 0
        return replace(
            self,
            lives=put(self.lives, seat, self.lives[seat] - count),
            paid=put(self.paid, seat, self.paid[seat] + piles),
        )

    def _crown_the_last(self) -> Self:
        still_in = self.order
        return self.award(tuple(still_in), "won") if len(still_in) == 1 else self
