"""What counting and simulating both produce: each seat's losses, by the card that it chose on."""

from games.engines.rules import KING

RANKS = range(1, KING + 1)


class Tally:
    """Weighs the deals in which one seat loses, while every other seat keeps from the same rank.

    A seat's choice for one rank has no bearing on deals where it holds another, so these sums give
    its chance of losing under every threshold at once.
    """

    def __init__(self) -> None:
        self.standing = dict.fromkeys(RANKS, 0)
        self.swapping = dict.fromkeys(RANKS, 0)
        # With no choice to make: its card was shown, or a King froze the round.
        self.regardless = 0

    def losses(self, keep_from: int) -> int:
        chosen = (self.standing if rank >= keep_from else self.swapping for rank in RANKS)
        return self.regardless + sum(row[rank] for rank, row in zip(RANKS, chosen, strict=True))
