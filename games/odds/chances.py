"""The chance that the seat in turn ends with the lowest card, by standing and by swapping.

The others are taken to play the usual threshold. An earlier choice that no hidden cards could
explain in that way tells nothing.

For each rank that the seat might end with, the *floor*, the round is played again from the dealer's
left. A hidden card is dealt only when it is reached, and a line of play is dropped once it differs
from what was seen, or leaves someone below the floor. Ranks that would play alike are dealt as one,
and lines that leave the same cards are added together, so a table of any size has few of them.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import mul

from games.engines.moves import put
from games.engines.rules import ACE, KING
from games.engines.seen import Seen, Swap
from games.engines.strategy import usual_threshold
from games.odds.counting import SUITS
from games.odds.tally import RANKS

# The count is exact if it follows no more lines than this, over all its turns. A larger table
# would often run over, so it gives up sooner.
SMALL_TABLE, MOST_LINES, MOST_AT_A_LARGE_TABLE = 6, 3000, 300
# Otherwise it starts again, and keeps to about this many at each turn.
FEW_LINES = 8

# How many unseen cards are left of each group of ranks.
Pack = tuple[float, ...]
# A card, and whether its holder would swap it.
Hand = tuple[int, bool]
# The pack, the hands of the next places that have been reached, and whether all so far are level.
Line = tuple[Pack, tuple[Hand, ...], bool]
Lines = dict[Line, float]


@dataclass(frozen=True)
class Chance:
    lowest: float
    # The part of that in which everyone has the same rank.
    all_level: float


class _TooLong(Exception):
    pass


def chances(seen: Seen, most_lines: int | None = None) -> tuple[Chance, Chance, bool]:
    """By standing, by swapping, and whether both are exact.

    The bound is on work and not on a clock, so the same sight always gets the same answer.
    """
    left = most_lines or (MOST_LINES if len(seen.dealt) <= SMALL_TABLE else MOST_AT_A_LARGE_TABLE)

    def all_of(lines: Lines) -> Lines:
        nonlocal left
        left -= len(lines)
        if left < 0:
            raise _TooLong
        return lines

    try:
        return *_count(seen, all_of), True
    except _TooLong:
        return *_count(seen, _few_of), False


def _few_of(lines: Lines) -> Lines:
    """Lines that differ only in their packs go on as one, with the average pack."""
    if len(lines) <= FEW_LINES:
        return lines
    alike: dict[tuple[tuple[Hand, ...], bool], dict[Pack, float]] = defaultdict(dict)
    for (pack, hands, level), weight in lines.items():
        alike[hands, level][pack] = weight
    few: Lines = {}
    for (hands, level), packs in alike.items():
        weight = sum(packs.values())
        counts = zip(*packs, strict=True)
        pack = tuple(sum(map(mul, count, packs.values())) / weight for count in counts)
        few[pack, hands, level] = weight
    return few


def _count(seen: Seen, follow: Callable[[Lines], Lines]) -> tuple[Chance, Chance]:
    lowest, level = [0.0, 0.0], [0.0, 0.0]
    surprises: set[int] = set()
    whole = 1.0
    for floor in RANKS:
        play = _Play(seen, floor, follow)
        lines = play.so_far(surprises)
        if floor == ACE:
            # Nothing is below an ace, so these are all the deals that fit what was seen.
            whole = sum(lines.values())
        for swaps in (False, True) if floor == seen.card else (True,):
            found = play.to_the_end(lines, swaps)
            lowest[swaps] += found.lowest / whole
            level[swaps] += found.all_level / whole
    stand, swap = (Chance(min(1, low), min(1, tie)) for low, tie in zip(lowest, level, strict=True))
    return stand, swap


class _Play:
    def __init__(self, seen: Seen, floor: int, follow: Callable[[Lines], Lines]) -> None:
        self.seen, self.floor, self.follow = seen, floor, follow
        self.players = len(seen.dealt)
        self.keep = usual_threshold(self.players)
        self.powers = {rank: seen.rules.power(rank) for rank in RANKS}
        # Where a dealt King stops the round, a round in play has none.
        self.undealt = KING if seen.rules.kings == "freeze" else None
        out = Counter(seen.dealt + seen.refused)
        groups: dict[object, list[int]] = defaultdict(list)
        for rank in RANKS:
            apart = rank in (floor, self.undealt) or floor < rank < self.keep
            alike = (rank < floor, rank < self.keep, self.powers[rank])
            groups[rank if apart else alike].append(rank)
        self.ranks = [group[0] for group in groups.values()]
        self.pack = tuple(sum(SUITS - out[rank] for rank in group) for group in groups.values())
        self.draws: dict[tuple[Pack, bool], list[tuple[Hand, Pack, float]]] = {}

    def so_far(self, surprises: set[int]) -> Lines:
        """The first floor finds the surprises, and the rest are told of them."""
        lines: Lines = {(self.pack, (), self.players <= SUITS): 1}
        for place, swap in enumerate(self.seen.turns):
            after = self._turn(lines, place, bool(swap), swap, usual=place not in surprises)
            if not after and self.floor == ACE:
                surprises.add(place)
                after = self._turn(lines, place, bool(swap), swap)
            lines = after
        return lines

    def to_the_end(self, lines: Lines, swaps: bool) -> Chance:
        lines, settled = self._turn(lines, self.seen.place, swaps), 0.0
        if self.floor == ACE:
            settled = sum(weight for line, weight in lines.items() if not line[2])
            lines = {line: weight for line, weight in lines.items() if line[2]}
        for place in range(self.seen.place + 1, self.players):
            lines = self._turn(lines, place)
        level = sum(weight for line, weight in lines.items() if line[2])
        return Chance(settled + sum(lines.values()), level)

    def _turn(
        self,
        lines: Lines,
        place: int,
        swaps: bool | None = None,
        ended: Swap | None = None,
        *,
        usual: bool = False,
    ) -> Lines:
        """`swaps` and `ended` are what is known of this turn. With `usual`, it was by the book."""
        after: Lines = defaultdict(float)
        floor, own = self.floor, place == self.seen.place
        for (pack, hands, level), weight in self.follow(lines).items():
            later = hands[1:]
            for (card, would), left, share in self._hands(place, pack, hands):
                if usual and would != swaps:
                    continue
                if not (would if swaps is None else swaps):
                    if card == floor or (card > floor and not own):
                        after[left, later, level and card == floor] += weight * share
                    continue
                for got, rest, ahead, part, end in self._swaps(card, place + 1, left, later, ended):
                    if (got == floor or (got > floor and not own)) and ended in (None, end):
                        after[rest, ahead, level and got == floor] += weight * share * part
        return after

    def _swaps(
        self, card: int, place: int, pack: Pack, hands: tuple[Hand, ...], ended: Swap | None
    ) -> Iterator[tuple[int, Pack, tuple[Hand, ...], float, Swap]]:
        """Each way that `card`, offered to `place`, can leave its holder, the pack and the rest."""
        if place == self.players and ended == (place, False):
            # The card that was refused is known, and is out of the pack already.
            yield card, pack, (), 1, ended
            return
        if place == self.players:
            for (cut, _would), left, share in self._draw(pack, dealing=False):
                takes = self.powers[cut] != "block"
                yield cut if takes else card, left, (), share, (place, takes)
            return
        later = hands[1:]
        for hand, left, share in self._hands(place, pack, hands):
            theirs = hand[0]
            power = self.powers[theirs]
            if power == "ordinary":
                would = card < self.keep and card <= theirs
                yield theirs, left, ((card, would), *later), share, (place, True)
            elif power == "block":
                yield card, left, (hand, *later), share, (place, False)
            else:
                for got, rest, ahead, part, end in self._swaps(card, place + 1, left, later, ended):
                    yield got, rest, (hand, *ahead), share * part, end

    def _hands(
        self, place: int, pack: Pack, hands: tuple[Hand, ...]
    ) -> list[tuple[Hand, Pack, float]]:
        if hands:
            return [(hands[0], pack, 1)]
        if known := self.seen.dealt[place]:
            return [((known, known < self.keep), pack, 1)]
        return self._draw(pack, dealing=True)

    def _draw(self, pack: Pack, *, dealing: bool) -> list[tuple[Hand, Pack, float]]:
        if (pack, dealing) not in self.draws:
            groups = [
                (group, rank, count)
                for group, (rank, count) in enumerate(zip(self.ranks, pack, strict=True))
                if count and not (dealing and rank == self.undealt)
            ]
            cards = sum(count for _group, _rank, count in groups)
            self.draws[pack, dealing] = [
                ((rank, rank < self.keep), put(pack, group, max(0, count - 1)), count / cards)
                for group, rank, count in groups
            ]
        return self.draws[pack, dealing]
