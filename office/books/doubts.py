"""What is unusual about an entry or a reconciliation, for its page to ask about."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from functools import partial

from django.db.models import Sum
from django.utils.translation import gettext as _

from lottery import formats
from lottery.ledger.models import Account, PaidBy
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery
from office.books.entries import beneficiary_names
from office.books.models import COMING_IN, EntryKind
from office.books.position import Position, position

LONG_AGO_DAYS = 92


def by_beneficiary(lottery: Lottery) -> list[tuple[str, int, int]]:
    """Each one's share of the sealed weeks, and what they have been paid."""
    lines = lottery.lines.filter(account__in=(Account.BENEFICIARY, Account.BENEFICIARY_PAID))
    sums = Counter(
        {(a, p): n for a, p, n in lines.values_list("account", "party").annotate(Sum("amount"))}
    )
    return [
        (name, -sums[Account.BENEFICIARY, name], sums[Account.BENEFICIARY_PAID, name])
        for name in beneficiary_names(lottery)
    ]


def entry_doubts(
    lottery: Lottery,
    kind: str,
    *,
    amount: int,
    paid_by: str,
    day: date,
    party: str = "",
    **rest: str,
) -> list[str]:
    with held(lottery):
        now = position(lottery)
        doubts = list(_beyond_what_is_due(lottery, now, kind, amount, party))
        if kind not in COMING_IN and paid_by == PaidBy.CASH:
            doubts += _beyond_the_cash(lottery, now, amount)
        return [*doubts, *_odd_day(lottery, kind, amount, day, party)]


def _beyond_what_is_due(
    lottery: Lottery, now: Position, kind: str, amount: int, party: str
) -> Iterator[str]:
    money = partial(formats.money, venue=lottery)

    def over(due: int, words: str) -> Iterator[str]:
        if amount > (due := max(due, 0)):
            yield words % {"amount": money(amount), "due": money(due), "over": money(amount - due)}

    if kind == EntryKind.TAX:
        # It is no part of the proceeds, and more than is owed is refused.
        return
    if kind == EntryKind.INTEREST:
        words = _("%(amount)s of interest is %(over)s more than a tenth of the bank balance.")
        yield from over(now.bank // 10, words)
    elif kind == EntryKind.PAID_IN:
        words = _("%(amount)s is %(over)s more than the %(due)s that the organiser owes.")
        yield from over(now.from_organiser, words)
    elif kind == EntryKind.PAID_BACK:
        words = _("%(amount)s is %(over)s more than the organiser's own money here, %(due)s.")
        yield from over(-now.from_organiser, words)
    elif (excess := amount - max(now.beneficiary, 0)) > 0:
        words = _("%(amount)s is %(over)s more than the %(due)s of net proceeds not yet paid.")
        yield from over(now.beneficiary, words)
        if reserve := min(excess, now.reserve) * lottery.has_ended:
            yield _("%s comes out of the reserve, and won't seed the next game.") % money(reserve)
        # Otherwise the first sentence has given this figure.
        if excess > reserve and (reserve or now.beneficiary < 0):
            yield _("Net proceeds would be overspent by %s.") % money(
                amount - now.beneficiary - reserve
            )
    elif kind == EntryKind.BENEFICIARY and len(shares := by_beneficiary(lottery)) > 1:
        words = _("%(amount)s is %(over)s more than the %(due)s left of this beneficiary's share.")
        yield from over(sum(share - paid for name, share, paid in shares if name == party), words)


def _beyond_the_cash(lottery: Lottery, now: Position, amount: int) -> Iterator[str]:
    if amount > now.cash:
        words = _("The books have only %s in cash. Was it paid another way?")
        yield words % formats.money(now.cash, lottery)


def _odd_day(lottery: Lottery, kind: str, amount: int, day: date, party: str) -> Iterator[str]:
    said = {"day": formats.day(day, lottery), "amount": formats.money(amount, lottery)}
    if (days := (lottery.today() - day).days) > LONG_AGO_DAYS:
        yield _("%(day)s was %(days)s days ago.") % (said | {"days": formats.count(days, lottery)})
    same = lottery.entries.filter(kind=kind, amount=amount, day=day, party__iexact=party)
    if same.filter(reversal=None).exists():
        yield _("%(amount)s on %(day)s is already recorded. This would count it twice.") % said


def count_doubts(lottery: Lottery, *, bank: int, cash: int, note: str = "") -> Iterator[str]:
    """A slipped digit. A smaller gap is what a reconciliation is there to record."""
    with held(lottery):
        now = position(lottery)
    counted, due = bank + cash, now.bank + now.cash
    if abs(counted - due) * 2 > abs(due):
        sums = {"counted": formats.money(counted, lottery), "due": formats.money(due, lottery)}
        yield _("Your figures come to %(counted)s, and the books say %(due)s.") % sums
