"""Saying that lines of the statement and items in the books are the same money."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from datetime import date, timedelta
from functools import partial
from typing import Any

from django.db import models
from django.db.models import Max, Min, Q, Sum
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lottery import formats
from lottery.accounts.actor import Actor
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict, NotFound
from lottery.ledger.models import PaidBy
from lottery.matching import folded
from lottery.money import allocate
from lottery.weeks.models import Lottery
from office.bank.accounts import account_held, lotteries_of, require_account
from office.bank.items import TERMINAL, Item, Lotteries, collect, open_items
from office.bank.models import BankAccount, BankLine, BookItem, Match, MatchKind
from office.books.entries import record_entry, reverse_entry
from office.books.models import Entry, EntryKind

MOST_IN_A_MATCH = 500
USUAL_FEE_PERCENT = 5
_FEE = r"\b(fees?|charges?|s/?c|srvchg|overdraft interest|frais|commissions?|cotisation|agios)\b"


class Rest(models.TextChoices):
    """What becomes of the money by which the lines differ from the items."""

    FEE = "fee", gettext_lazy("A fee or another expense")
    INTEREST = "interest", gettext_lazy("Bank interest")
    PAID_IN = "from_organiser", gettext_lazy("Paid in by the organiser")
    PAID_BACK = "to_organiser", gettext_lazy("Paid back to the organiser")
    ASIDE = "aside", gettext_lazy("Not the lottery's money")


# Each one's entry, and its sign at the bank.
_ENTRIES: dict[str, tuple[EntryKind, int]] = {
    Rest.FEE: (EntryKind.EXPENSE, -1),
    Rest.INTEREST: (EntryKind.INTEREST, 1),
    Rest.PAID_IN: (EntryKind.PAID_IN, 1),
    Rest.PAID_BACK: (EntryKind.PAID_BACK, -1),
}


def says_fee(line: BankLine) -> bool:
    return bool(re.search(_FEE, folded(line.description)))


def find_line(lottery: Lottery, line_id: int) -> BankLine:
    if line := BankLine.objects.filter(account__bankings__lottery=lottery, pk=line_id).first():
        return line
    raise NotFound(_("There is no such line. Its statement may have been undone."))


def find_match(lottery: Lottery, match_id: int) -> Match:
    if match := Match.objects.filter(account__bankings__lottery=lottery, pk=match_id).first():
        return match
    raise NotFound(_("There is no such match, or it has been undone already."))


def already_matched() -> Conflict:
    return Conflict("already_matched", _("Some of that has been matched or changed. Look again."))


def _chosen(
    account: BankAccount, lotteries: Lotteries, lines: Collection[int], items: Collection[str]
) -> tuple[list[BankLine], list[Item]]:
    found = list(account.lines.filter(pk__in=lines, match=None))
    keys = {name.partition(":")[2] for name in items}
    booked = open_items(lotteries, len(keys) * len(lotteries), keys=keys).items if keys else []
    booked = [item for item in booked if item.id in items]
    if (len(found), len(booked)) != (len(set(lines)), len(set(items))):
        raise already_matched()
    return found, booked


def _gap(lines: Sequence[BankLine], items: Sequence[Item]) -> int:
    return sum(line.amount for line in lines) - sum(item.amount for item in items)


def make_match(
    *,
    lottery: Lottery,
    by: Actor,
    lines: Collection[int] = (),
    items: Collection[str] = (),
    rest: str = "",
    note: str = "",
    difference: int | None = None,
) -> Match:
    """`difference` is the lines less the items, as the person saw it."""
    with account_held(lottery, by) as account:
        if not (lines or items):
            raise BadInput("lines", _("Choose what to match."))
        found, booked = _chosen(account, collect(account), lines, items)
        gap = _gap(found, booked)
        if difference not in (None, gap):
            raise Conflict("stale", _("Those amounts have changed. Look again."))
        _check_rest(lottery, found, booked, rest)
        days = [line.day for line in found]
        match = account.matches.create(
            first_day=date.max,
            last_day=date.min,
            amount=sum(line.amount for line in found),
            aside=gap * (rest == Rest.ASIDE),
            user_id=by.user_id,
        )
        keys = [(item.lottery.pk, item.key) for item in booked]
        account.lines.filter(pk__in=lines).update(match=match)
        _items(keys).update(match=match)
        if gap and rest != Rest.ASIDE:
            entries = list(_enter(lottery, booked, gap, rest, note, max(days), by))
            match.entries.set(entries)
            collect(account)
            _items([(e.lottery_id, f"{e.kind}:{e.pk}") for e in entries]).update(match=match)
        days += filter(None, match.items.aggregate(Min("day"), Max("day")).values())
        match.first_day, match.last_day = min(days), max(days)
        match.save()
        kind = "aside" if match.aside else "plain"
        facts: dict[str, Any] = {"number": match.pk, "amount": match.amount, "aside": match.aside}
        record(lottery, "bank_matched", by=by, kind=kind, **facts)
        return match


def _items(keys: Collection[tuple[int, str]]) -> models.QuerySet[BookItem]:
    wanted = Q(*(Q(lottery=lottery, key=key) for lottery, key in keys), _connector=Q.OR)
    return BookItem.objects.filter(wanted, match=None) if keys else BookItem.objects.none()


def _check_rest(lottery: Lottery, lines: list[BankLine], items: list[Item], rest: str) -> None:
    if not (gap := _gap(lines, items)):
        return
    totals = {"bank": sum(line.amount for line in lines), "gap": abs(gap)}
    totals["books"] = totals["bank"] - gap
    sums = {name: formats.money(amount, lottery) for name, amount in totals.items()}
    if not (rest and lines):
        detail = _(
            "The statement has %(bank)s and the books have %(books)s. Choose more, or say what the"
            " %(gap)s between them is."
        )
        raise Conflict("does_not_add_up", detail % sums, field="rest")
    if rest in _ENTRIES and _ENTRIES[rest][1] * gap < 0:
        more = _("The bank has %(gap)s more than the books, so that isn't money paid out.")
        less = _("The bank has %(gap)s less than the books, so that isn't money received.")
        raise BadInput("rest", (more if gap > 0 else less) % sums)


def _enter(
    lottery: Lottery, items: list[Item], gap: int, rest: str, note: str, day: date, by: Actor
) -> Iterator[Entry]:
    """Lotteries that share a batch share its fee, by their parts of it."""
    parts: Counter[Lottery] = Counter()
    for item in items:
        parts[item.lottery] += abs(item.amount)
    payers = sorted(parts, key=lambda each: each.pk) or [lottery]
    if rest == Rest.FEE:
        is_batch = any(item.kind == TERMINAL for item in items)
        note = note or (_("Card terminal's fee") if is_batch else _("Bank fee"))
    shares = allocate(abs(gap), [parts[each] or 1 for each in payers])
    for payer, share in zip(payers, shares, strict=True):
        if share:
            yield record_entry(
                lottery=payer,
                kind=_ENTRIES[rest][0],
                amount=share,
                paid_by=PaidBy.TRANSFER,
                day=min(day, payer.today()),
                note=note,
                by=by,
            )


def match_doubts(
    lottery: Lottery, *, lines: Collection[int], items: Collection[str], rest: str, note: str = ""
) -> Iterator[str]:
    account = require_account(lottery)
    found, booked = _chosen(account, lotteries := lotteries_of(account), lines, items)
    _check_rest(lottery, found, booked, rest)
    gap, money = _gap(found, booked), partial(formats.money, venue=lottery)
    gross = abs(sum(item.amount for item in booked))
    if gap and booked and rest != Rest.ASIDE and abs(gap) * 100 > gross * USUAL_FEE_PERCENT:
        words = _("This records %(gap)s on %(gross)s, which is more than a usual fee.")
        yield words % {"gap": money(abs(gap)), "gross": money(gross)}
    if gap < 0 and booked and rest == Rest.ASIDE:
        words = _(
            "The bank has %s less than the books. Setting that aside leaves it in the books, as"
            " if the lottery still had it."
        )
        yield words % money(-gap)
    if gap and not booked and rest == Rest.FEE and not (note or all(map(says_fee, found))):
        words = _("The licence report would list %s as a bank fee. If it isn't, say what it was.")
        yield words % money(-gap)
    if gap and not booked:
        nearest = open_items(lotteries, 1, order_by=f"abs(amount - {gap:d})").items
        for item in (item for item in nearest if item.amount == gap):
            words = _("The books already have %(amount)s with no match: %(what)s, on %(day)s.")
            day = formats.day(item.day, lottery)
            yield words % {"amount": money(abs(gap)), "what": item.what, "day": day}


def set_aside(*, lottery: Lottery, lines: Collection[int], by: Actor) -> None:
    """Each alone, so that each keeps its own day and can be undone by itself."""
    with account_held(lottery, by):
        for line in lines:
            make_match(lottery=lottery, lines=[line], rest=Rest.ASIDE, by=by)


def undo_match(*, lottery: Lottery, match_id: int, by: Actor, reason: str = "") -> None:
    """Entries that it made are reversed. A payment for an order stays, to be taken back there."""
    find_match(lottery, match_id)
    with account_held(lottery, by):
        match = find_match(lottery, match_id)
        take_apart([match.pk], reason, by)
        record(lottery, "bank_unmatched", by=by, number=match_id, amount=match.amount, note=reason)


def take_apart(matches: Collection[int], reason: str, by: Actor) -> None:
    """The entries go last, since from then on their lotteries are held."""
    made = Match.entries.through.objects.filter(match__in=matches).values("entry")
    standing = Entry.objects.filter(pk__in=made, reversal=None).select_related("lottery")
    entries = list(standing.order_by("lottery", "pk"))
    Match.objects.filter(pk__in=matches).delete()
    for entry in entries:
        why = reason or _("Its match with the bank was undone.")
        reverse_entry(lottery=entry.lottery, entry_id=entry.pk, reason=why, by=by)


def eve_of(account: BankAccount) -> date | None:
    """The day before its first statement."""
    first: date | None = account.statements.aggregate(day=Min("first_day"))["day"]
    return first and first - timedelta(days=1)


def set_start(
    *, lottery: Lottery, by: Actor, outstanding: Collection[str] = (), aside: int = 0
) -> Match:
    """All that the books have from before the first statement had cleared, but `outstanding`.

    `aside` is the money in the account then that was no lottery's.
    """
    with account_held(lottery, by) as account:
        if not (eve := eve_of(account)):
            raise Conflict("no_statement", _("Upload a statement first."))
        if account.matches.filter(kind=MatchKind.START).exists():
            raise Conflict("already_matched", _("The starting point is set. Undo it to change it."))
        lotteries = collect(account)
        _lines, kept = _chosen(account, lotteries, (), outstanding)
        cleared = BookItem.objects.filter(lottery__in=list(lotteries), match=None, day__lte=eve)
        cleared = cleared.exclude(pk__in=_items([(item.lottery.pk, item.key) for item in kept]))
        match = account.matches.create(
            kind=MatchKind.START,
            first_day=eve,
            last_day=eve,
            amount=cleared.aggregate(total=Sum("amount", default=0))["total"] + aside,
            aside=aside,
            user_id=by.user_id,
        )
        cleared.update(match=match)
        record(lottery, "bank_started", by=by, day=eve, amount=match.amount - aside, aside=aside)
        return match
