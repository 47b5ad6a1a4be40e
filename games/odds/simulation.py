"""Estimated odds for tables too big to count, from seeded deals of ranks alone."""

from random import Random

from games.engines.rules import KING, Rules
from games.odds.tally import RANKS, Tally

DEALS = 40_000


def simulate(
    players: int, keep_from: int, rules: Rules, deals: int = DEALS
) -> tuple[list[Tally], int]:
    """Each seat's tally, and the number of deals that it is out of."""
    random, pack = Random(players), [*RANKS] * 4
    powers = {rank: rules.power(rank) for rank in RANKS}
    tallies = [Tally() for _ in range(players)]

    def swap(cards: list[int], seat: int, fixed: set[int]) -> None:
        """The last of `cards` is the cut. `fixed` gathers the seats that have no choice left."""
        for other in range(seat + 1, players + 1):
            power = powers[cards[other]]
            if power == "ordinary" or (power == "pass" and other == players):
                cards[seat], cards[other] = cards[other], cards[seat]
                if cards[other] > cards[seat]:
                    fixed.add(other)
                return
            fixed.add(other)
            if power == "block":
                return

    def loses(dealt: list[int], seat: int, already_fixed: set[int], *, swaps: bool) -> bool:
        cards, fixed = dealt.copy(), already_fixed.copy()
        if swaps:
            swap(cards, seat, fixed)
        for later in range(seat + 1, players):
            if cards[later] < keep_from and later not in fixed:
                swap(cards, later, fixed)
            if cards[later] < cards[seat]:
                return False
        return min(cards[: seat + 1]) == cards[seat]

    for _ in range(deals):
        cards = random.sample(pack, players + 1)
        if rules.kings == "freeze" and KING in cards[:players]:
            lowest = min(cards[:players])
            for seat, tally in enumerate(tallies):
                tally.regardless += cards[seat] == lowest
            continue
        # At most one dealt card goes back to the pack, so no higher rank than this can lose.
        at_risk = sorted(cards[:players])[1]
        fixed: set[int] = set()
        for seat, tally in enumerate(tallies):
            rank, beside = cards[seat], cards[seat + 1]
            standing = rank <= at_risk and loses(cards, seat, fixed, swaps=False)
            if seat in fixed:
                tally.regardless += standing
                continue
            tally.standing[rank] += standing
            if beside <= at_risk or powers[beside] != "ordinary":
                tally.swapping[rank] += loses(cards, seat, fixed, swaps=True)
            if rank < keep_from:
                swap(cards, seat, fixed)
    return tallies, deals
