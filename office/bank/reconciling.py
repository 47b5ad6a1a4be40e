"""The bank's balance against the books', at the end of a day."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, NamedTuple

from django.db.models import Exists, Max, OuterRef, Q, QuerySet, Sum
from django.utils.translation import gettext as _

from lottery import formats
from lottery.accounts.actor import Actor
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery
from office.bank.accounts import account_held, account_of, lotteries_of, told_apart
from office.bank.items import TERMINAL, Found, Item, books_on, collect, open_items
from office.bank.matches import eve_of
from office.bank.models import (
    ITS_STATEMENT_IS_UNDONE,
    BankAccount,
    BankLine,
    BankReconciliation,
    BookItem,
    MatchKind,
)
from office.bank.suggestions import USUAL_DAYS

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
    # Those of them that reverse what the bank has paid or received, each with that match.
    reversed: dict[Item, int]
    # The part of them that was received too long ago to be on its way.
    overdue: int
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
    # The last day that any statement has.
    known_until: date

    @property
    def receipts(self) -> int:
        return self.outstanding.money_in - sum(max(x.amount, 0) for x in self.reversed)

    @property
    def payments(self) -> int:
        return self.outstanding.money_out - sum(min(x.amount, 0) for x in self.reversed)

    @property
    def on_the_way(self) -> list[Item]:
        return [item for item in self.outstanding.items if item not in self.reversed]

    @property
    def number_on_the_way(self) -> int:
        return self.outstanding.number - len(self.reversed)

    @property
    def adjusted(self) -> int:
        return self.balance + self.receipts + self.payments - self.entered_later - self.aside

    @property
    def difference(self) -> int:
        """Positive where the bank has more than the books."""
        return self.adjusted - sum(self.books.values())

    @property
    def is_reconciled(self) -> bool:
        """Faults that happen to cancel out don't count as agreement."""
        return not (
            self.causes or self.reversed or any(line.match_id is None for line in self.lines)
        )

    @property
    def figures(self) -> list[Figure]:
        return self._figures([(told_apart(each), amount) for each, amount in self.books.items()])

    def figures_for(self, lottery: Lottery) -> list[Figure]:
        """With the others as one."""
        others = [amount for each, amount in self.books.items() if each != lottery]
        rest = [(_("The account's other lotteries"), sum(others))] if others else []
        return self._figures([(lottery.name, self.books[lottery]), *rest])

    def _figures(self, books: list[tuple[str, int]]) -> list[Figure]:
        rows = [
            Figure("balance", _("Balance on the statement"), self.balance, True),
            Figure("receipts", _("Received, and not yet at the bank"), self.receipts),
            Figure("payments", _("Paid, and not yet cleared"), self.payments),
            Figure("later", _("At the bank, and in the books on a later day"), -self.entered_later),
            Figure("aside", _("Not the lottery's money"), -self.aside),
            Figure("adjusted", _("The bank's balance, adjusted"), self.adjusted, True),
            *(Figure("lottery", name, amount) for name, amount in books if len(books) > 1),
            Figure("books", _("Balance in the books"), sum(self.books.values()), True),
            Figure("difference", _("Difference"), self.difference, True),
        ]
        return [row for row in rows if row.amount or row.is_total]

    @property
    def causes(self) -> list[Figure]:
        """They add up to the difference."""
        undone = -sum(item.amount for item in self.reversed)
        rows = [
            Figure("unmatched", _("Lines on the statement with no match"), self.unmatched),
            Figure("reversed", _("Reversed in the books after it was matched"), undone),
            Figure("start", _("Unexplained before the first statement"), self.at_the_start),
            Figure("missing", _("Days with no statement, or a mistyped balance"), self.missing),
        ]
        rest = self.difference - sum(row.amount for row in rows)
        rows.append(Figure("other", _("Unexplained: run the audit"), rest))
        return [row for row in rows if row.amount]

    @property
    def warnings(self) -> list[str]:
        """The sums can agree while money is missing."""
        return list(self._warnings(next(iter(self.books))))

    def _warnings(self, venue: Lottery) -> Iterator[str]:
        if self.overdue > 0:
            words = _(
                "%(amount)s was received more than %(days)d days earlier, and hasn't reached the"
                " bank. Find out where it is."
            )
            yield words % {"amount": formats.money(self.overdue, venue), "days": USUAL_DAYS}
        if self.aside < 0:
            words = _(
                "What was set aside has taken %s more out of the account than it put in. That is"
                " the lottery's money, and is owed to it."
            )
            yield words % formats.money(-self.aside, venue)
        if self.day > self.known_until:
            words = _("The statements end on %s. Whatever the bank did after that is unknown.")
            yield words % formats.day(self.known_until, venue)


def _total(rows: QuerySet[Any], name: str = "amount") -> int:
    return int(rows.aggregate(total=Sum(name, default=0))["total"])


def last_day_of(account: BankAccount) -> date | None:
    return account.statements.aggregate(day=Max("last_day"))["day"]  # type: ignore[no-any-return]


def _not_undone(account: BankAccount) -> QuerySet[BankReconciliation]:
    return account.reconciliations.exclude(ITS_STATEMENT_IS_UNDONE)


def _still_standing(account: BankAccount) -> QuerySet[BankReconciliation]:
    """A balance that was kept goes with its statement, and gives way to a later one."""
    newer = account.statements.filter(at__gt=OuterRef("at"), first_day__lte=OuterRef("day"))
    return _not_undone(account).filter(~Exists(newer.exclude(closing=None)))


def stated_balance(account: BankAccount, day: date) -> int | None:
    """By the statement that has that day, or else as someone typed it for that day."""
    next_day = day + timedelta(1)
    stating = account.statements.exclude(closing=None).filter(first_day__lte=next_day)
    # One that carries on from another starts in the middle of its first day.
    earlier = stating.filter(last_day=next_day, closing=OuterRef("opening"))
    carries_on = Q(first_day=next_day) & Exists(earlier.exclude(pk=OuterRef("pk")))
    statement = stating.filter(~carries_on).order_by("last_day", "pk").last()
    if statement and day <= statement.last_day:
        return (statement.closing or 0) - _total(statement.lines.filter(day__gt=day))
    if kept := _still_standing(account).filter(day=day).order_by("pk").last():
        return kept.balance
    if not statement:
        return None
    since = account.lines.filter(day__gt=statement.last_day)
    after = account.statements.exclude(opening=None).filter(first_day__gt=day)
    if following := after.order_by("first_day", "pk").first():
        between = _total(since.filter(day__lt=following.first_day))
        if (statement.closing or 0) + between != following.opening:
            # Money moved on days that no statement has, and this may be after some of them.
            return None
    return (statement.closing or 0) + _total(since.filter(day__lte=day))


def opening_of(account: BankAccount) -> int | None:
    statements = list(account.statements.order_by("first_day", "pk"))
    for each in statements:
        if each.opening is not None:
            # Of two that share their first day, one may carry on from the other.
            ends = {x.closing for x in statements if x != each and x.last_day == each.first_day}
            if each.opening not in ends:
                return each.opening - _total(account.lines.filter(day__lt=each.first_day))
    return None


def _reversed(items: list[Item], straddling: list[int]) -> dict[Item, int]:
    """A void sale isn't among them, since its money does go back through the bank."""
    named = {(x.lottery.pk, x.key): x for x in items if x.kind not in (TERMINAL, "sale")}
    # These are sums, which a correction changes only in part.
    sums = [
        x for x in items if x.kind == "import" or (x.key == f"{TERMINAL}:{x.day}" and x.amount < 0)
    ]
    named |= {(x.lottery.pk, x.key): x for x in sums}
    rows = BookItem.objects.filter(
        lottery__in={x.lottery.pk for x in named.values()},
        key__in={x.key for x in named.values()},
    )
    # Only an imported week can have been given another day since it was matched.
    if not any(x.kind == "import" for x in sums):
        rows = rows.filter(day__in={x.day for x in named.values()})
    parts = defaultdict(list)
    for row in rows.order_by("pk"):
        parts[row.lottery_id, row.key].append(row)
    return {
        item: match
        for name, item in named.items()
        if parts[name] and (match := parts[name][0].match_id)
        if sum(row.amount for row in parts[name] if row.match_id) == -item.amount
        or (item in sums and match not in straddling)
    }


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
    started = _total(account.matches.filter(kind=MatchKind.START))
    if opening is None:
        # With no balance in any file, a day that once agreed shows that the start was right.
        opening = started if _not_undone(account).filter(difference=0).exists() else implied
    old = min(day, last) - timedelta(USUAL_DAYS + 1)
    outstanding = open_items(lotteries, MOST_LISTED, until=day, straddling=straddling, long_ago=old)
    undone = _reversed(outstanding.items, straddling)
    return Reckoning(
        account=account,
        day=day,
        balance=balance,
        outstanding=outstanding,
        reversed=undone,
        overdue=outstanding.old_money_in - sum(max(x.amount, 0) for x in undone if x.day <= old),
        lines=listed,
        line_count=unmatched.count() + entered_later.count(),
        unmatched=_total(unmatched),
        entered_later=_total(entered_later),
        aside=_total(account.matches.exclude(aside=0).filter(last_day__lte=day), "aside"),
        books=books_on(lotteries, day),
        at_the_start=opening - started,
        missing=implied - opening,
        known_until=last,
    )


def keep_reckoning(
    *, lottery: Lottery, by: Actor, day: date | None = None, balance: int | None = None
) -> Reckoning:
    """It posts nothing. Keeping it again for the same day supersedes a mistyped balance."""
    with account_held(lottery, by) as account:
        now = _steady(lottery, account, day, balance)
        begun = account.statements.filter(first_day__lte=now.day).order_by("last_day", "pk")
        BankReconciliation.objects.create(
            account=account,
            day=now.day,
            balance=now.balance,
            outstanding=now.adjusted - now.balance,
            books=sum(now.books.values()),
            difference=now.difference,
            statement_number=begun.values_list("pk", flat=True).last(),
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
    kept = _still_standing(account).filter(day__range=(eve, last_day)).order_by("day", "pk").last()
    if kept:
        days[kept.day] = kept.balance
    return reckon(lottery, account, *max(days.items())) if days else None
