"""Writing to the ledger and reading its balances. Write only with the lottery locked."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import QuerySet, Sum

from lottery.accounts.actor import Actor
from lottery.ledger.models import Account, Line, Posting
from lottery.weeks.models import Lottery


class Leg(NamedTuple):
    account: str
    amount: int
    party: str = ""


def move(amount: int, *, debit: Account, credit: Account) -> list[Leg]:
    return [Leg(debit, amount), Leg(credit, -amount)]


def negated(legs: Iterable[Leg]) -> list[Leg]:
    return [leg._replace(amount=-leg.amount) for leg in legs]


def netted(legs: Iterable[Leg]) -> list[Leg]:
    """One leg for each account and party, debits first, and none for nothing."""
    totals: Counter[tuple[str, str]] = Counter()
    for leg in legs:
        totals[leg.account, leg.party] += leg.amount
    net = [Leg(account, amount, party) for (account, party), amount in totals.items() if amount]
    return sorted(net, key=lambda leg: (leg.amount < 0, leg.account, leg.party))


def legs_of(lines: QuerySet[Line]) -> list[Leg]:
    totals = lines.values("account", "party").annotate(total=Sum("amount"))
    return netted(Leg(row["account"], row["total"], row["party"]) for row in totals)


def post(
    lottery: Lottery,
    kind: str,
    legs: Iterable[Leg],
    *,
    by: Actor,
    week: int | None = None,
    memo: str = "",
    subject: str = "",
    is_reversal: bool = False,
) -> Posting | None:
    """Nothing is posted if no money moves. A memo can't be erased, so it names no buyer."""
    if not (legs := netted(legs)):
        return None
    posting = lottery.postings.create(
        week=week,
        kind=kind,
        subject=subject,
        memo=memo,
        is_reversal=is_reversal,
        user_id=by.user_id,
        line_count=len(legs),
    )
    Line.objects.bulk_create(
        Line(posting=posting, lottery=lottery, week=week, **leg._asdict()) for leg in legs
    )
    return posting


def restate(
    lottery: Lottery,
    kind: str,
    legs: Iterable[Leg],
    *,
    by: Actor,
    week: int,
    memo: str = "",
    subject: str = "",
) -> None:
    """Make the postings of this kind, week and subject come to `legs`, by reversing any others."""
    postings = lottery.postings.filter(kind=kind, week=week, subject=subject)
    standing = legs_of(Line.objects.filter(posting__in=postings))
    if standing != (legs := netted(legs)):
        for lines, undo in ((negated(standing), True), (legs, False)):
            post(
                lottery, kind, lines, by=by, week=week, memo=memo, subject=subject, is_reversal=undo
            )


def balances(lottery: Lottery, *accounts: Account) -> dict[Account, int]:
    lines = lottery.lines.filter(account__in=accounts)
    totals = dict(lines.values_list("account").annotate(Sum("amount")))
    return {account: totals.get(account, 0) for account in accounts}
