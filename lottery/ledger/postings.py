"""Writing to the ledger and reading its balances. Write only with the lottery locked."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import QuerySet, Sum

from lottery import prepared
from lottery.accounts.actor import Actor
from lottery.ledger.models import Account, Line, Posting
from lottery.weeks.models import Lottery

_POST = """
WITH given AS (
    SELECT *, nextval('lottery_posting_id_seq') AS id
    FROM json_to_recordset(%(postings)s::json) AS (
        week int, kind text, subject text, memo text, is_reversal bool, user_id bigint,
        line_count smallint, legs json
    )
), lines AS (
    INSERT INTO lottery_line (posting_id, lottery_id, week, account, party, amount)
    SELECT id, %(lottery)s, week, account, party, amount
    FROM given, json_to_recordset(legs) AS (account text, party text, amount bigint)
), postings AS (
    INSERT INTO lottery_posting
        (id, lottery_id, week, kind, subject, memo, is_reversal, user_id, line_count)
    SELECT id, %(lottery)s, week, kind, subject, memo, is_reversal, user_id, line_count FROM given
    RETURNING id, at, checksum
)
SELECT id, at, checksum FROM postings ORDER BY id
"""
_COLUMNS = ("week", "kind", "subject", "memo", "is_reversal", "user_id", "line_count")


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
    posting = Posting(
        week=week,
        kind=kind,
        subject=subject,
        memo=memo,
        is_reversal=is_reversal,
        user_id=by.user_id,
    )
    return post_many(lottery, [(posting, legs)])[0]


def post_many(
    lottery: Lottery, drafts: Iterable[tuple[Posting, Iterable[Leg]]]
) -> list[Posting | None]:
    """As `post`, for unsaved postings with their legs, in one statement."""
    outcomes, rows = list[Posting | None](), []
    for posting, legs in drafts:
        lines = [leg._asdict() for leg in netted(legs)]
        outcomes.append(posting if lines else None)
        if lines:
            posting.lottery, posting.line_count = lottery, len(lines)
            rows.append({name: getattr(posting, name) for name in _COLUMNS} | {"legs": lines})
    if rows:
        # A memo may be a lazy translation.
        values = {"postings": json.dumps(rows, default=str), "lottery": lottery.pk}
        for posting, row in zip(filter(None, outcomes), prepared.run(_POST, values), strict=True):
            posting.pk, posting.at, posting.checksum = row
            posting._state.adding = False
    return outcomes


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
    totals = dict(lottery.totals.filter(name__in=accounts).values_list("name", "amount"))
    return {account: totals.get(account, 0) for account in accounts}
