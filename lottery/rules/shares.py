"""A week's money: split when the week is sealed, and settled when its cards are known.

Every step keeps sales + funded = weekly prize + other prizes + beneficiary + reserve + growth.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple, Self

from lottery.money import allocate, percent_of
from lottery.rules.house import Overflow, Rules, Source


def gettext_noop(text: str) -> str:
    """Marks words for the catalogue, as Django's does. Whoever shows them translates them."""
    return text


class PrizeKind(StrEnum):
    label: str

    WEEKLY = "weekly", gettext_noop("Weekly prize")
    JACKPOT = "jackpot", gettext_noop("Jackpot")
    CARD = "card", gettext_noop("Card prize")
    CONSOLATION = "consolation", gettext_noop("Consolation prize")
    MISS = "miss", gettext_noop("Prize for a miss")

    def __new__(cls, code: str, label: str = "") -> Self:
        kind = str.__new__(cls, code)
        kind._value_, kind.label = code, label
        return kind


class Award(NamedTuple):
    attempt: int
    kind: PrizeKind
    amount: int


class Play(NamedTuple):
    """A ticket that turned a card."""

    attempt: int
    card: str
    absent: bool = False


@dataclass(frozen=True, kw_only=True)
class Shares:
    """`carried` and `jackpot` are the whole jackpot, before and after. The rest are the week's."""

    carried: int = 0
    jackpot: int = 0
    sales: int = 0
    funded: int = 0
    weekly_prize: int = 0
    beneficiary: int = 0
    reserve: int = 0
    awards: tuple[Award, ...] = ()

    @property
    def growth(self) -> int:
        return self.jackpot - self.carried

    @property
    def other_awards(self) -> list[Award]:
        return [a for a in self.awards if a.kind not in (PrizeKind.WEEKLY, PrizeKind.JACKPOT)]

    @property
    def other_prizes(self) -> int:
        return sum(award.amount for award in self.other_awards)


def split(rules: Rules, *, week: int, sales: int, carried: int) -> Shares:
    weekly = percent_of(sales, rules.weekly_percent)
    growth = percent_of(sales, rules.jackpot_percent)
    reserve = percent_of(sales, rules.reserve_percent or 0)
    seed = (rules.seed or 0) if week == 1 else 0
    shares = Shares(
        carried=carried,
        jackpot=carried + seed,
        sales=sales,
        funded=seed,
        weekly_prize=weekly,
        reserve=reserve,
        beneficiary=sales - weekly - growth - reserve,
    )
    shares = _grow(rules, shares, growth)
    step = _below_cap(rules, shares, rules.step or 0) if week > 1 else 0
    return _add(shares, jackpot=step, funded=step)


def must_go(rules: Rules, *, week: int, jackpot: int) -> bool:
    at_cap = rules.cap_overflow == Overflow.MUST_GO and rules.cap and jackpot >= rules.cap
    return bool(at_cap or (rules.must_go_week and week >= rules.must_go_week))


def settle(rules: Rules, shares: Shares, plays: Sequence[Play]) -> Shares:
    if not plays:
        return _grow(rules, replace(shares, weekly_prize=0), shares.weekly_prize)
    misses = [play for play in plays if play.card != rules.target]
    takers = misses if rules.misses_share and misses else plays[:1]
    for play, part in zip(takers, allocate(shares.weekly_prize, [1] * len(takers)), strict=True):
        shares = _award(shares, play, PrizeKind.WEEKLY, part)
    for play in misses:
        shares = _pay_for_card(rules, shares, play)
        shares = _from_proceeds(shares, play, PrizeKind.CONSOLATION, rules.consolation or 0)
        if play is not plays[0]:
            shares = _from_proceeds(shares, play, PrizeKind.MISS, rules.miss_prize or 0)
    return _pay_jackpot(rules, shares, plays[-1]) if plays[-1].card == rules.target else shares


def among_beneficiaries(rules: Rules, amount: int) -> dict[str, int]:
    """By name. The name is empty where the rules give none."""
    weights = {b.name: b.percent or 1 for b in rules.beneficiaries} or {"": 1}
    return dict(zip(weights, allocate(amount, list(weights.values())), strict=True))


def _add(shares: Shares, **amounts: int) -> Shares:
    return replace(shares, **{name: getattr(shares, name) + n for name, n in amounts.items()})


def _award(shares: Shares, play: Play, kind: PrizeKind, amount: int) -> Shares:
    award = Award(play.attempt, kind, amount)
    return replace(shares, awards=(*shares.awards, award)) if amount else shares


def _below_cap(rules: Rules, shares: Shares, amount: int) -> int:
    return min(amount, max(rules.cap - shares.jackpot, 0)) if rules.cap else amount


def _grow(rules: Rules, shares: Shares, amount: int) -> Shares:
    if rules.cap_overflow == Overflow.MUST_GO:
        return _add(shares, jackpot=amount)
    kept = _below_cap(rules, shares, amount)
    return _add(shares, jackpot=kept, **{rules.cap_overflow.value: amount - kept})


def _from_proceeds(shares: Shares, play: Play, kind: PrizeKind, amount: int) -> Shares:
    """The organiser funds whatever the week's proceeds can't cover."""
    covered = min(amount, shares.beneficiary)
    return _award(_add(shares, beneficiary=-covered, funded=amount - covered), play, kind, amount)


def _pay_for_card(rules: Rules, shares: Shares, play: Play) -> Shares:
    prize = dict(rules.card_prizes).get(play.card, 0)
    if rules.card_prizes_from == Source.PROCEEDS:
        return _from_proceeds(shares, play, PrizeKind.CARD, prize)
    prize = min(prize, shares.jackpot)
    return _award(_add(shares, jackpot=-prize), play, PrizeKind.CARD, prize)


def _pay_jackpot(rules: Rules, shares: Shares, play: Play) -> Shares:
    earned = percent_of(shares.jackpot, rules.winner_percent or 100)
    top_up = max((rules.guarantee or 0) - earned, 0)
    paid = percent_of(earned + top_up, (play.absent and rules.absent_percent) or 100)
    shares = _add(shares, funded=top_up, reserve=shares.jackpot + top_up - paid)
    return _award(replace(shares, jackpot=paid), play, PrizeKind.JACKPOT, paid)
