"""A lottery's totals so far, paid out or not."""

from dataclasses import dataclass

from django.db.models import Sum

from lottery.journal.store import shares_of
from lottery.ledger.models import Account
from lottery.ledger.postings import balances
from lottery.rules.shares import Shares
from lottery.weeks.lock import held
from lottery.weeks.models import UNSEALED, Lottery


@dataclass(frozen=True)
class Books:
    """sales + funded = weekly_prizes + other_prizes + jackpot + reserve + beneficiary"""

    sales: int
    funded: int
    weekly_prizes: int
    other_prizes: int
    jackpot: int
    reserve: int
    beneficiary: int


_SET_ASIDE = (
    Account.WEEKLY_PRIZES,
    Account.OTHER_PRIZES,
    Account.JACKPOT,
    Account.RESERVE,
    Account.BENEFICIARY,
)


def books(lottery: Lottery) -> Books:
    """The ledger's balances, plus the shares that the open week's sales have earned."""
    with held(lottery):
        return read_books(lottery)


def read_books(lottery: Lottery) -> Books:
    """For a caller that already holds the lottery, or reads one snapshot."""
    week = lottery.latest_week()
    unsplit = shares_of(week) if week.state in UNSEALED else Shares()
    ledger = balances(lottery, Account.FUNDING, *_SET_ASIDE)
    sales = lottery.weeks.aggregate(total=Sum("sales"))["total"]
    return Books(
        sales=sales,
        funded=unsplit.funded + ledger[Account.FUNDING],
        weekly_prizes=unsplit.weekly_prize - ledger[Account.WEEKLY_PRIZES],
        other_prizes=-ledger[Account.OTHER_PRIZES],
        jackpot=unsplit.growth - ledger[Account.JACKPOT],
        reserve=unsplit.reserve - ledger[Account.RESERVE],
        beneficiary=unsplit.beneficiary - ledger[Account.BENEFICIARY],
    )
