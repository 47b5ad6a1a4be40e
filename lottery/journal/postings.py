"""The postings that a week's record in the journal calls for."""

from lottery.journal.state import State, WeekRecord
from lottery.ledger.models import Account
from lottery.ledger.postings import Leg, move, negated
from lottery.rules.house import Rules
from lottery.rules.shares import Shares, among_beneficiaries


def week_postings(week: WeekRecord | None, rules: Rules) -> dict[str, list[Leg]]:
    """By kind. `rules` are the house's, since the journal's name no beneficiaries."""
    if week is None:
        return {"split": [], "settlement": [], "import": []}
    split = _legs(week.split, rules)
    return {
        "split": split,
        "settlement": _legs(week.shares, rules) + negated(split),
        "import": _already_happened(week.shares) if week.imported else [],
    }


def cancellation(state: State, rules: Rules) -> list[Leg]:
    if state.cancelled_to == "reserve":
        return move(state.jackpot, debit=Account.JACKPOT, credit=Account.RESERVE)
    return [Leg(Account.JACKPOT, state.jackpot), *_to_beneficiaries(state.jackpot, rules)]


def _legs(shares: Shares, rules: Rules) -> list[Leg]:
    return [
        Leg(Account.TAKINGS, shares.sales),
        Leg(Account.FUNDING, shares.funded),
        Leg(Account.WEEKLY_PRIZES, -shares.weekly_prize),
        Leg(Account.OTHER_PRIZES, -shares.other_prizes),
        Leg(Account.JACKPOT, -shares.growth),
        Leg(Account.RESERVE, -shares.reserve),
        *_to_beneficiaries(shares.beneficiary, rules),
    ]


def _to_beneficiaries(amount: int, rules: Rules) -> list[Leg]:
    parts = among_beneficiaries(rules, amount)
    return [Leg(Account.BENEFICIARY, -part, name) for name, part in parts.items()]


def _already_happened(shares: Shares) -> list[Leg]:
    """An imported week's money was banked, and its prizes paid, before the app knew of it."""
    paid = sum(award.amount for award in shares.awards)
    return [
        *move(shares.sales, debit=Account.BANK, credit=Account.TAKINGS),
        *move(paid, debit=Account.PRIZES_PAID, credit=Account.BANK),
    ]
