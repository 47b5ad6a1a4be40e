"""A week's money: split when the week is sealed, and settled when its cards are known.

Every step keeps sales + funded = weekly prize + other prizes + beneficiary + reserve + growth.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple, Self

from lottery.money import allocate, percent_of
from lottery.phrases import gettext_noop
from lottery.rules.house import Overflow, Rules
from lottery.rules.prizes import Basis, Occasion, Payer, PrizeLine, Taker


class PrizeKind(StrEnum):
    label: str

    WEEKLY = "weekly", gettext_noop("Weekly prize")
    JACKPOT = "jackpot", gettext_noop("Jackpot")
    CARD = "card", gettext_noop("Card prize")
    CONSOLATION = "consolation", gettext_noop("Consolation prize")
    MISS = "miss", gettext_noop("Prize for a miss")
    DRAWN = "drawn", gettext_noop("Prize for being drawn")
    RUNNER_UP = "runner_up", gettext_noop("Runner-up prize")

    def __new__(cls, code: str, label: str = "") -> Self:
        kind = str.__new__(cls, code)
        kind._value_, kind.label = code, label
        return kind


_KINDS: dict[object, PrizeKind] = {
    Occasion.DRAWN: PrizeKind.DRAWN,
    Occasion.MISS: PrizeKind.CONSOLATION,
    Occasion.LATER_MISS: PrizeKind.MISS,
    Occasion.RUNNER_UP: PrizeKind.RUNNER_UP,
}


class Award(NamedTuple):
    attempt: int
    kind: PrizeKind
    amount: int


class Play(NamedTuple):
    """A ticket that turned a card, or a runner-up, whose card is empty."""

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
    # The part of `jackpot` that isn't played for until next week.
    lagging: int = 0
    # The part of the other prizes that the jackpot paid.
    from_pot: int = 0

    @property
    def pot(self) -> int:
        """The jackpot as the venue advertises it."""
        return self.jackpot - self.lagging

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
    rounded = _prize_percent(rules, sales, rules.weekly_percent)
    shares = _take(replace(shares, weekly_prize=rounded), Payer.PROCEEDS, rounded - weekly)
    shares = _grow(rules, shares, growth)
    if rules.pot_lag:
        shares = replace(shares, lagging=shares.growth - seed)
    step = _below_cap(rules, shares, rules.step or 0) if week > 1 else 0
    return _add(shares, jackpot=step, funded=step)


def must_go(rules: Rules, *, week: int, jackpot: int) -> bool:
    at_cap = rules.cap_overflow == Overflow.MUST_GO and rules.cap and jackpot >= rules.cap
    return bool(at_cap or (rules.must_go_week and week >= rules.must_go_week))


def settle(
    rules: Rules, shares: Shares, plays: Sequence[Play], runners_up: Sequence[Play] = ()
) -> Shares:
    if not plays:
        return _grow(rules, replace(shares, weekly_prize=0, lagging=0), shares.weekly_prize)
    # What a percentage is of, before any line is paid.
    bases = {Basis.SALES: shares.sales, Basis.POT: shares.pot}
    misses = [play for play in plays if play.card not in rules.targets]
    takers = misses if rules.misses_share and misses else plays[:1]
    for play, part in zip(takers, allocate(shares.weekly_prize, [1] * len(takers)), strict=True):
        shares = _award(shares, play, PrizeKind.WEEKLY, part)
    earned = [(line, play) for play in plays for line in _earned(rules, play, play is plays[0])]
    for line, play in [*earned, *zip(rules.runner_up_lines, runners_up, strict=False)]:
        due = line.figure(play.absent)
        amount = _prize_percent(rules, bases[line.of], due) if line.of else int(due)
        if line.payer == Payer.POT:
            amount = min(amount, shares.pot)
        kind = _KINDS.get(line.occasion, PrizeKind.CARD)
        shares = _award(_take(shares, line.payer, amount), play, kind, amount)
    if plays[-1].card in rules.targets:
        shares = _split_the_pot(rules, shares, plays[-1])
    return replace(shares, lagging=0, awards=_summed(shares.awards))


def every_runner_up(rules: Rules, *, after: int) -> list[Play]:
    """For a night that is only supposed, or that was brought in from paper."""
    return [Play(after + n, "") for n, _line in enumerate(rules.runner_up_lines, 1)]


def if_won(
    rules: Rules, shares: Shares, missed: Sequence[Play] = (), *, absent: bool = False
) -> Shares:
    """The week's money if the next card were the target. Its `jackpot` is what the winner takes."""
    winner = Play(missed[-1].attempt + 1 if missed else 1, rules.target, absent)
    return settle(rules, shares, [*missed, winner], every_runner_up(rules, after=winner.attempt))


def among_beneficiaries(rules: Rules, amount: int) -> dict[str, int]:
    """By name. The name is empty where the rules give none."""
    weights = {b.name: b.percent or 1 for b in rules.beneficiaries} or {"": 1}
    return dict(zip(weights, allocate(amount, list(weights.values())), strict=True))


def _add(shares: Shares, **amounts: int) -> Shares:
    return replace(shares, **{name: getattr(shares, name) + n for name, n in amounts.items()})


def _award(shares: Shares, play: Play, kind: PrizeKind, amount: int) -> Shares:
    return replace(shares, awards=(*shares.awards, Award(play.attempt, kind, amount)))


def _summed(awards: Sequence[Award]) -> tuple[Award, ...]:
    """A ticket has one prize of each kind, however many lines add to it."""
    totals: Counter[tuple[int, PrizeKind]] = Counter()
    for attempt, kind, amount in awards:
        if amount:
            totals[attempt, kind] += amount
    return tuple(Award(attempt, kind, total) for (attempt, kind), total in totals.items())


def _below_cap(rules: Rules, shares: Shares, amount: int) -> int:
    return min(amount, max(rules.cap - shares.jackpot, 0)) if rules.cap else amount


def _grow(rules: Rules, shares: Shares, amount: int) -> Shares:
    if rules.cap_overflow == Overflow.MUST_GO:
        return _add(shares, jackpot=amount)
    kept = _below_cap(rules, shares, amount)
    return _add(shares, jackpot=kept, **{rules.cap_overflow.value: amount - kept})


def _prize_percent(rules: Rules, whole: int, percent: Decimal | int) -> int:
    if not (unit := rules.round_prizes_to):
        return percent_of(whole, percent)
    return (whole * Fraction(percent) / 100 / unit + Fraction(1, 2)) // 1 * unit


def _earned(rules: Rules, play: Play, is_first: bool) -> list[PrizeLine]:
    missed = play.card not in rules.targets
    holds: dict[object, bool] = {
        Occasion.DRAWN: True,
        Occasion.MISS: missed,
        Occasion.LATER_MISS: missed and not is_first,
    }
    return [n for n in rules.prize_lines if play.card in n.cards or holds.get(n.occasion)]


def _take(shares: Shares, payer: Payer | None, amount: int) -> Shares:
    """The organiser funds whatever the week's proceeds can't cover."""
    if payer == Payer.POT:
        return _add(shares, jackpot=-amount, from_pot=amount)
    covered = 0 if payer == Payer.ORGANISER else min(amount, shares.beneficiary)
    return _add(shares, beneficiary=-covered, funded=amount - covered)


def pot_parts(rules: Rules, pot: int, absent: bool = False) -> dict[Taker, int]:
    """Percentages first, then amounts as far as the pot goes, and then the rest."""
    parts, left, lines = dict.fromkeys(Taker, 0), pot, rules.pot_lines
    for line in sorted(lines, key=lambda line: line.percent is None):
        due = line.figure(absent)
        part = min(int(due), left) if line.percent is None else percent_of(pot, due)
        parts[line.to] += part
        left -= part
    parts[next((line for line in lines if not line.is_stated), lines[-1]).to] += left
    return parts


def _split_the_pot(rules: Rules, shares: Shares, play: Play) -> Shares:
    parts = pot_parts(rules, shares.pot, play.absent)
    top_up = max((rules.guarantee or 0) - pot_parts(rules, shares.pot)[Taker.WINNER], 0)
    for line in rules.pot_lines:
        # Absence shrinks the guarantee as it does the winner's own line.
        if line.to == Taker.WINNER and line.figure():
            top_up = top_up * Fraction(line.figure(play.absent)) // Fraction(line.figure())
    earned = parts[Taker.WINNER] + top_up
    paid = percent_of(earned, (play.absent and rules.absent_percent) or 100)
    kept = parts[Taker.RESERVE] + shares.lagging + earned - paid
    shares = _add(shares, funded=top_up, reserve=kept, beneficiary=parts[Taker.BENEFICIARY])
    return _award(replace(shares, jackpot=paid), play, PrizeKind.JACKPOT, paid)
