"""What the rest of a lottery may hold, if sales go as the organiser supposes.

The chances are exact. The money comes from the real rules, with each miss taking the average of
the card prizes, and with a must-go night's extra prizes left out.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count

from lottery.cards import JOKERS
from lottery.rules.board import Board
from lottery.rules.house import Rules
from lottery.rules.shares import Play, must_go, settle, split

MOST_WEEKS = 260
NEARLY_CERTAIN = Fraction(999, 1000)
_AVERAGE_MISS = "average"


@dataclass(frozen=True)
class Outlook:
    """One week. The amounts are what holds if the lottery ends in it."""

    week: int
    chance: Fraction
    ended_by: Fraction
    jackpot: int
    # From now until then.
    proceeds: int
    funded: int
    top_up: int


def forecast(
    board: Board, *, week: int, carried: int, sales: int, growth_percent: int = 0
) -> list[Outlook]:
    rules, outlooks = _averaged(board), list[Outlook]()
    ended, proceeds, funded = Fraction(0), 0, 0
    for number, chance in zip(range(week, week + MOST_WEEKS), _chances(board), strict=False):
        shares = split(rules, week=number, sales=sales, carried=carried)
        if must_go(rules, week=number, jackpot=shares.jackpot):
            chance = 1 - ended
        ended += chance
        won = settle(rules, shares, [Play(1, rules.target)])
        top_up = won.funded - shares.funded
        totals = proceeds + won.beneficiary, funded + won.funded
        outlooks.append(Outlook(number, chance, ended, won.jackpot, *totals, top_up))
        if ended > NEARLY_CERTAIN:
            break
        missed = settle(rules, shares, [Play(1, _AVERAGE_MISS)])
        carried, sales = missed.jackpot, sales * (100 + growth_percent) // 100
        proceeds, funded = proceeds + missed.beneficiary, funded + missed.funded
    return outlooks


def expected(outlooks: list[Outlook], amount: str) -> int:
    weighted = sum(each.chance * getattr(each, amount) for each in outlooks)
    return round(Fraction(weighted) / outlooks[-1].ended_by)


def middle(outlooks: list[Outlook]) -> Outlook:
    """The week by which the lottery is as likely as not to have ended."""
    return next((each for each in outlooks if each.ended_by >= Fraction(1, 2)), outlooks[-1])


def _averaged(board: Board) -> Rules:
    prizes = sum(prize for card, prize in board.rules.card_prizes if card not in board.gone)
    average = prizes // max(len(board.cards) - 1, 1)
    return replace(board.rules, card_prizes=((_AVERAGE_MISS, average),))


def _chances(board: Board) -> Iterator[Fraction]:
    """For each week in turn, the chance that its card is the target."""
    rules = board.rules
    jokers = set(JOKERS).intersection(rules.deck) - {rules.target}
    # By the number of cards left, and of jokers turned.
    boards = {(len(board.cards), len(jokers.intersection(board.gone))): Fraction(1)}
    for _week in count():
        yield sum((chance / left for (left, _), chance in boards.items()), Fraction(0))
        after: defaultdict[tuple[int, int], Fraction] = defaultdict(Fraction)
        for (left, turned), chance in boards.items():
            hidden = len(jokers) - turned
            resets = turned + 1 == rules.reset_jokers
            after[(len(rules.deck), 0) if resets else (left - 1, turned + 1)] += (
                chance * hidden / left
            )
            after[left - 1, turned] += chance * (left - 1 - hidden) / left
        boards = {key: chance for key, chance in after.items() if chance}
