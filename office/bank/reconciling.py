"""The bank's balance against the books', at the end of a day."""

from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, NamedTuple

from django.db.models import Max, QuerySet, Sum
from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery
from office.bank.accounts import account_held, account_of, lotteries_of
from office.bank.items import Found, books_on, collect, open_items
from office.bank.matches import eve_of
from office.bank.models import BankAccount, BankLine, BankReconciliation, MatchKind

MOST_LISTED = 200


class Figure(NamedTuple):
    code: str
    words: str
    amount: int
    is_total: bool = False


@dataclass(frozen=True, kw_only=True)
class Reckoning:
    account: BankAccount
    day: date
    balance: int
    # In the books by that day, and not yet at the bank.
    outstanding: Found
    # At the bank by that day: with no match, or matched with what the books have later.
    lines: list[BankLine]
    line_count: int
    unmatched: int
    entered_later: int
    aside: int
    books: dict[Lottery, int]
    # What the account opened with, beyond what the starting point accounts for.
    at_the_start: int
    # The balance, less the opening balance and every line since.
    missing: int

    @property
    def adjusted(self) -> int:
        to_come = self.outstanding.money_in + self.outstanding.money_out
        return self.balance + to_come - self.entered_later - self.aside

    @property
    def difference(self) -> int:
        """Positive where the bank has more than the books."""
        return self.adjusted - sum(self.books.values())

    @property
    def is_reconciled(self) -> bool:
        """Faults that happen to cancel out don't count as agreement."""
        return not (self.causes or any(line.match_id is None for line in self.lines))

    @property
    def figures(self) -> list[Figure]:
        rows = [
            Figure("balance", _("Balance on the statement"), self.balance, True),
            Figure("receipts", _("Received, and not yet at the bank"), self.outstanding.money_in),
            Figure("payments", _("Paid, and not yet cleared"), self.outstanding.money_out),
            Figure("later", _("At the bank, and in the books on a later day"), -self.entered_later),
            Figure("aside", _("Not the lottery's money"), -self.aside),
            Figure("adjusted", _("The bank's balance, adjusted"), self.adjusted, True),
            *(
                Figure("lottery", lottery.name, amount)
                for lottery, amount in self.books.items()
                if len(self.books) > 1
            ),
            Figure("books", _("Balance in the books"), sum(self.books.values()), True),
            Figure("difference", _("Difference"), self.difference, True),
        ]
        return [row for row in rows if row.amount or row.is_total]

    @property
    def causes(self) -> list[Figure]:
        """They add up to the difference."""
        rows = [
            Figure("unmatched", _("Lines on the statement with no match"), self.unmatched),
            Figure("start", _("Unexplained before the first statement"), self.at_the_start),
            Figure("missing", _("Days with no statement, or a mistyped balance"), self.missing),
        ]
        rest = self.difference - sum(row.amount for row in rows)
        rows.append(Figure("other", _("Unexplained: run the audit"), rest))
        return [row for row in rows if row.amount]


def _total(rows: QuerySet[Any], name: str = "amount") -> int:
    return int(rows.aggregate(total=Sum(name, default=0))["total"])


def last_day_of(account: BankAccount) -> date | None:
    return account.statements.aggregate(day=Max("last_day"))["day"]  # type: ignore[no-any-return]


def stated_balance(account: BankAccount, day: date) -> int | None:
    """By the statement that has that day, or else as someone typed it for that day."""
    stating = account.statements.exclude(closing=None).filter(first_day__lte=day + timedelta(1))
    statement = stating.order_by("last_day", "pk").last()
    if statement and day <= statement.last_day:
        return (statement.closing or 0) - _total(statement.lines.filter(day__gt=day))
    if kept := account.reconciliations.filter(day=day).order_by("pk").last():
        return kept.balance
    if statement:
        since = account.lines.filter(day__gt=statement.last_day, day__lte=day)
        return (statement.closing or 0) + _total(since)
    return None


def opening_of(account: BankAccount) -> int | None:
    statements = list(account.statements.order_by("first_day", "pk"))
    for each in statements:
        if each.opening is not None:
            # Of two that share their first day, one may carry on from the other.
            ends = {x.closing for x in statements if x != each and x.last_day == each.first_day}
            if each.opening not in ends:
                return each.opening - _total(account.lines.filter(day__lt=each.first_day))
    return None


def reckon(
    lottery: Lottery, account: BankAccount, day: date | None = None, balance: int | None = None
) -> Reckoning:
    """Call it on one snapshot. With no day, it is the last statement's last."""
    eve, last = eve_of(account), last_day_of(account)
    if not (eve and last):
        raise Conflict("no_statement", _("Upload a statement first."))
    day = day or min(last, max(lottery.today(), eve))
    if not eve <= day <= max(last, lottery.today()):
        raise BadInput("day", _("Give a day from the first statement's up to today."))
    if balance is None and (balance := stated_balance(account, day)) is None:
        raise BadInput("balance", _("The statement gives no balance. Type the one for that day."))
    lotteries, lines = lotteries_of(account), account.lines.filter(day__lte=day)
    # A match that is complete only after that day leaves its earlier parts outstanding.
    later = account.matches.filter(first_day__lte=day, last_day__gt=day)
    straddling = list(later.values_list("pk", flat=True))
    unmatched, entered_later = lines.filter(match=None), lines.filter(match__in=straddling)
    listed = [*unmatched.order_by("day", "pk")[:MOST_LISTED]]
    listed += entered_later.order_by("day", "pk")[: MOST_LISTED - len(listed)]
    implied, opening = balance - _total(lines), opening_of(account)
    opening = implied if opening is None else opening
    return Reckoning(
        account=account,
        day=day,
        balance=balance,
        outstanding=open_items(lotteries, MOST_LISTED, until=day, straddling=straddling),
        lines=listed,
        line_count=unmatched.count() + entered_later.count(),
        unmatched=_total(unmatched),
        entered_later=_total(entered_later),
        aside=_total(account.matches.exclude(aside=0).filter(last_day__lte=day), "aside"),
        books=books_on(lotteries, day),
        at_the_start=opening - _total(account.matches.filter(kind=MatchKind.START)),
        missing=implied - opening,
    )


def keep_reckoning(
    *, lottery: Lottery, by: Actor, day: date | None = None, balance: int | None = None
) -> Reckoning:
    """It posts nothing. Keeping it again for the same day supersedes a mistyped balance."""
    with account_held(lottery, by) as account:
        now = _steady(lottery, account, day, balance)
        BankReconciliation.objects.create(
            account=account,
            day=now.day,
            balance=now.balance,
            outstanding=now.adjusted - now.balance,
            books=sum(now.books.values()),
            difference=now.difference,
            user_id=by.user_id,
        )
        kind = "differs" if now.difference else "agrees"
        for each in now.books:
            facts: dict[str, Any] = {"day": now.day, "balance": now.balance}
            record(each, "bank_reconciled", by=by, kind=kind, gap=abs(now.difference), **facts)
        return now


def _steady(
    lottery: Lottery, account: BankAccount, day: date | None, balance: int | None
) -> Reckoning:
    """Its statements must see the same books, so sales wait while they run."""
    collect(account)
    with ExitStack() as holding:
        for each in lotteries_of(account).values():
            holding.enter_context(held(each))
        return reckon(lottery, account, day, balance)


def for_a_report(lottery: Lottery, last_day: date) -> Reckoning | None:
    """At the latest day, up to this one, for which the bank's balance is known."""
    account = account_of(lottery)
    if not account or not (eve := eve_of(account)) or last_day <= eve:
        return None
    days = {}
    day = min(last_day, last_day_of(account) or last_day)
    if (balance := stated_balance(account, day)) is not None:
        days[day] = balance
    kept = account.reconciliations.filter(day__range=(eve, last_day)).order_by("day", "pk").last()
    if kept:
        days[kept.day] = kept.balance
    return reckon(lottery, account, *max(days.items())) if days else None
