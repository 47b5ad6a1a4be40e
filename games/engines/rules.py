"""The house rules of the pub game."""

from dataclasses import dataclass
from typing import Literal

from lottery.cards import PACK, RANKS

LastTie = Literal["replay", "share", "cut", "carry"]
Stakes = Literal["none", "pot", "piles"]
DealerSwap = Literal["cut", "top"]
Kings = Literal["block", "trade", "freeze"]
Court = Literal["ordinary", "block", "pass"]

MOST_PLAYERS = 26
MOST_LIVES = 9
ACE, JACK, QUEEN, KING = 1, 11, 12, 13
RANK_OF = {card: RANKS.index(card[:-1]) + 1 for card in PACK}


@dataclass(frozen=True)
class Rules:
    last_tie: LastTie = "replay"
    lives: int = 3
    stakes: Stakes = "none"
    # In minor units: one player's stake, or one pile.
    stake: int = 0
    dealer_swap: DealerSwap = "cut"
    kings: Kings = "block"
    queens: Court = "ordinary"
    jacks: Court = "ordinary"
    fewest_players: int = 2

    @property
    def most_at_risk(self) -> int:
        """What one player can lose in one game."""
        return self.stake * {"none": 0, "pot": 1, "piles": self.lives}[self.stakes]

    def power(self, rank: int) -> Court:
        """What a card of this rank does to a swap that reaches it."""
        if rank == KING:
            # Where a dealt King freezes the round, only a cut King is left to refuse.
            return "ordinary" if self.kings == "trade" else "block"
        return self.queens if rank == QUEEN else self.jacks if rank == JACK else "ordinary"


PRESETS = {
    "british": Rules(),
    "american": Rules(lives=4, stakes="piles", fewest_players=3),
}
