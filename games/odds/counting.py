"""Exact odds, by counting deals that are alike together.

Eight players can be dealt 3e13 ways, but a round turns only on how their cards compare with each
other, with the threshold, and with the ranks that have powers. So the ranks are cut into *bands*
at those points, and a *shape* says how many cards of each distinct rank are out, lowest first, and
in which band: not which ranks they are. The deal goes seat by seat, each new card joining a rank
of the shape or opening a new one. At the end each shape stands for every way of choosing its ranks.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import comb, perm, prod

from games.engines.rules import KING, Rules
from games.odds.tally import RANKS, Tally

SUITS = 4
CARDS = SUITS * KING

# For each distinct rank that is out: its band's lowest rank, and how many of its cards are out.
Shape = tuple[tuple[int, int], ...]
# Three places in a shape, or NONE: the card that is on offer to the next seat, the lowest card that
# can't move again, and the card on which the watched seat chose. Then how far that seat has got.
Round = tuple[int, int, int, int]
Rounds = dict[Shape, dict[Round, int]]

NONE = 99
UNWATCHED, OFFERING, LOWEST = range(3)
STOOD, SWAPPED, NO_CHOICE = CHOICES = range(3)


def count(players: int, keep_from: int, rules: Rules) -> tuple[list[Tally], int]:
    """Each seat's tally, and the number of deals (with one cut) that it is out of."""
    return _Count(players, keep_from, rules).run(), perm(CARDS, players + 1)


class _Count:
    def __init__(self, players: int, keep_from: int, rules: Rules) -> None:
        self.players, self.keep_from, self.rules = players, keep_from, rules
        special = [rank for rank in RANKS if rules.power(rank) != "ordinary"]
        edges = sorted({1, keep_from, KING + 1, *special, *(rank + 1 for rank in special)})
        self.widths = {low: high - low for low, high in pairwise(edges)}
        # One long integer holds a count for each watched seat and choice, side by side, so that
        # one multiplication serves them all.
        self.bits = perm(CARDS, players + 1).bit_length()

    def run(self) -> list[Tally]:
        rounds: Rounds = {(): {(NONE, NONE, NONE, UNWATCHED): 1}}
        for seat in range(self.players):
            rounds = self._deal_to(seat, rounds)
        tallies = self._tally(self._cut(rounds))
        if self.rules.kings == "freeze":
            for tally in tallies:
                tally.regardless += self._frozen_losses()
        return tallies

    def _next_cards(self, shape: Shape) -> Iterator[tuple[Shape, int, int, int]]:
        """The new shape, the card's place, the first place that moved up, and the suits left."""
        for place, (band, out) in enumerate(shape):
            if out < SUITS:
                yield (
                    (*shape[:place], (band, out + 1), *shape[place + 1 :]),
                    place,
                    NONE,
                    SUITS - out,
                )
        first = 0
        for band, width in self.widths.items():
            used = sum(other == band for other, _ in shape)
            for place in range(first, first + used + 1) if used < width else ():
                yield (*shape[:place], (band, 1), *shape[place:]), place, place, SUITS
            first += used

    def _deal_to(self, seat: int, rounds: Rounds) -> Rounds:
        after: Rounds = defaultdict(lambda: defaultdict(int))
        stood, swapped, no_choice = (self.bits * (seat * 3 + choice) for choice in CHOICES)
        for old_shape, states in rounds.items():
            for shape, card, moved, suits in self._next_cards(old_shape):
                if self.rules.kings == "freeze" and shape[card][0] == KING:
                    continue
                power, counts = self.rules.power(shape[card][0]), after[shape]
                for (offer, lowest, chosen, watch), ways in states.items():
                    offer += moved <= offer < NONE
                    lowest += moved <= lowest < NONE
                    chosen += moved <= chosen < NONE
                    held, free, ways = card, True, ways * suits
                    if offer != NONE and power == "pass":
                        free = False
                    elif offer != NONE:
                        settled = offer if power == "block" else card
                        if not _stays_lowest(watch, settled, lowest):
                            continue
                        lowest, watch = min(lowest, settled), watch and LOWEST
                        if power == "ordinary":
                            held = offer
                        free, offer = power == "ordinary" and held <= card, NONE
                    if free and shape[held][0] < self.keep_from:
                        counts[held, lowest, chosen, watch] += ways
                    elif watch != LOWEST or held >= lowest:
                        counts[offer, min(lowest, held), chosen, watch] += ways
                    if watch == UNWATCHED:
                        # From here on, also follow this seat, for as long as it might lose.
                        if held <= lowest:
                            counts[offer, held, held, LOWEST] += ways << (
                                stood if free else no_choice
                            )
                        if free:
                            counts[held, lowest, held, OFFERING] += ways << swapped
        return after

    def _cut(self, rounds: Rounds) -> dict[tuple[int, int, int], int]:
        """Losing deals, by the chosen card's band, its place in it, and the ranks out of it."""
        losses: dict[tuple[int, int, int], int] = defaultdict(int)
        for old_shape, states in rounds.items():
            watched = [(state, ways) for state, ways in states.items() if state[3] != UNWATCHED]
            for shape, card, moved, suits in self._next_cards(old_shape):
                refused = self.rules.power(shape[card][0]) == "block"
                by_choice: dict[int, int] = defaultdict(int)
                for (offer, lowest, chosen, watch), ways in watched:
                    settled = offer + (moved <= offer) if refused else card
                    if offer == NONE or _stays_lowest(watch, settled, lowest + (moved <= lowest)):
                        by_choice[chosen + (moved <= chosen)] += ways
                bands = [band for band, _ in shape]
                used = Counter(bands)
                namings = {band: comb(self.widths[band], ranks) for band, ranks in used.items()}
                every_naming = prod(namings.values())
                for chosen, ways in by_choice.items():
                    band = bands[chosen]
                    others = every_naming // namings[band]
                    losses[band, chosen - bands.index(band), used[band]] += ways * (suits * others)
        return losses

    def _tally(self, losses: dict[tuple[int, int, int], int]) -> list[Tally]:
        tallies = [Tally() for _ in range(self.players)]
        for (band, below, used), packed in losses.items():
            width = self.widths[band]
            for step in range(width):
                namings = comb(step, below) * comb(width - step - 1, used - below - 1)
                for seat, tally in enumerate(tallies):
                    stood, swapped, no_choice = (
                        namings * (packed >> self.bits * (seat * 3 + choice) & ~(-1 << self.bits))
                        for choice in CHOICES
                    )
                    tally.standing[band + step] += stood
                    tally.swapping[band + step] += swapped
                    tally.regardless += no_choice
        return tallies

    def _frozen_losses(self) -> int:
        """Deals with a King in them, in which a given seat has the lowest card."""
        others, losses = self.players - 1, 0
        for rank in RANKS:
            no_lower = SUITS * (KING - rank + 1) - 1
            kingless = 0 if rank == KING else perm(no_lower - SUITS, others)
            losses += SUITS * (perm(no_lower, others) - kingless)
        return losses * (CARDS - self.players)


def _stays_lowest(watch: int, settled: int, lowest: int) -> bool:
    """Whether the watched seat can still lose, once a swap leaves its maker with `settled`."""
    return watch == UNWATCHED or (settled <= lowest if watch == OFFERING else settled >= lowest)
