"""Transfers that name an order: sorting them, and confirming the plain ones together."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, partial
from time import monotonic

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lottery import formats
from lottery.accounts.actor import Actor
from lottery.activity.log import record
from lottery.errors import BadInput, Refusal
from lottery.ledger.models import PaidBy
from lottery.lifecycle.calendar import sales_ended_at
from lottery.web.commits import or_raise
from lottery.weeks.lock import held
from lottery.weeks.models import UNSEALED, Lottery, Status
from office.bank.accounts import account_held, lotteries_of
from office.bank.items import Item, Lotteries, collect, open_items
from office.bank.matches import already_matched, find_line
from office.bank.models import BankAccount, BankLine, BookItem, Match, MatchKind
from office.bank.references import whole_words
from tickets.orders.finding import squeezed, standing_payments
from tickets.orders.models import Order, OrderStatus
from tickets.orders.payments import PaymentRequest, confirm_many

MOST_AT_ONCE = 10_000
# So many share one hold on the lottery. Sales go on between one group and the next.
# A slow or busy machine takes fewer, to keep each hold near these seconds.
GROUP, SMALLEST_GROUP, HOLD_SECONDS = 25, 4, 0.25


class Verdict(models.TextChoices):
    IN_TIME = "in_time", gettext_lazy("In time: tickets are issued")
    HELD = "held", gettext_lazy("In time, but the lottery is suspended: no tickets yet")
    ENTERED = "entered", gettext_lazy("Confirmed already: only matched")
    MISSED = "missed", gettext_lazy("In time, but the draw is sealed: refunded or moved on")
    LATE = "late", gettext_lazy("Late: refunded or moved to the next draw")
    CLOSING_DAY = "closing_day", gettext_lazy("Dated the day that sales closed")
    SHORT = "short", gettext_lazy("Too little")
    OVER = "over", gettext_lazy("Too much")
    DOUBLED = "doubled", gettext_lazy("Paid twice")
    CANCELLED = "cancelled", gettext_lazy("The order is cancelled")
    RETURNED = "returned", gettext_lazy("The statement shows it going back")
    UNKNOWN = "unknown", gettext_lazy("No order found")


TO_RECORD = (Verdict.IN_TIME, Verdict.HELD, Verdict.MISSED, Verdict.LATE)
READY = (*TO_RECORD, Verdict.ENTERED)
# What a person may say of money that is dated the day on which sales closed.
TIMINGS = (Verdict.IN_TIME.value, Verdict.LATE.value)


@dataclass
class Transfer:
    line: BankLine
    verdict: Verdict
    # What each order that it names has still to be paid.
    due: dict[Order, int] = field(default_factory=dict)
    # Its payments, if they are in the books.
    items: list[Item] = field(default_factory=list)

    @property
    def owed(self) -> int:
        return sum(self.due.values())


@dataclass
class Pressed:
    done: Counter[str] = field(default_factory=Counter)
    # By line, why its tickets couldn't be sold after all. It is left as it was.
    refused: dict[int, str] = field(default_factory=dict)


def waiting_lines(account: BankAccount) -> models.QuerySet[BankLine]:
    return account.lines.filter(match=None).exclude(orders=[]).order_by("day", "pk")


class _Sorter:
    """It remembers what earlier lines will pay, so that a second one is seen to be doubled."""

    def __init__(self, lotteries: Lotteries, references: set[str], closing_day: str) -> None:
        self.closing_day, self.paid = closing_day, set[Order]()
        self.lotteries = lotteries
        self.endings: dict[int, datetime | None] = {}
        found = Order.objects.with_money().filter(reference__in=references).select_related("week")
        self.orders = {order.reference: order for order in found if order.lottery_id in lotteries}
        for order in self.orders.values():
            order.lottery = order.week.lottery = lotteries[order.lottery_id]
        self.booked = defaultdict(list)
        if paid := [name for name, order in self.orders.items() if order.has_payments]:
            for item in open_items(lotteries, 10 * len(paid), orders=paid).items:
                self.booked[item.reference].append(item)

    def sort(self, line: BankLine, references: Sequence[str]) -> Transfer:
        orders = [self.orders[name] for name in references if name in self.orders]
        if not orders:
            return Transfer(line, Verdict.UNKNOWN)
        due = {order: self._due(order) for order in orders}
        booked = [item for order in orders for item in self.booked[order.reference]]
        for items in (*([item] for item in booked), booked):
            if sum(item.amount for item in items) == line.amount:
                for item in items:
                    self.booked[item.reference].remove(item)
                return Transfer(line, Verdict.ENTERED, due, items)
        if not (owed := sum(due.values())):
            return Transfer(line, Verdict.DOUBLED, due)
        if line.amount != owed:
            return Transfer(line, Verdict.SHORT if line.amount < owed else Verdict.OVER, due)
        if any(order.status == OrderStatus.CANCELLED for order in orders):
            return Transfer(line, Verdict.CANCELLED, due)
        if (line.amount, orders[0].reference) in self.returned:
            return Transfer(line, Verdict.RETURNED, due)
        self.paid.update(orders)
        timings = {self.timing(line, order) for order in orders if due[order]}
        return Transfer(line, max(timings, key=list(Verdict).index), due)

    @cached_property
    def returned(self) -> set[tuple[int, str]]:
        """Money out that names an order, and that the books don't explain."""
        account = next(iter(self.lotteries.values())).banking.account_id
        out = BankLine.objects.filter(account=account, match=None, amount__lt=0)
        found = out.values_list("amount", "description")
        return {(-amount, word) for amount, text in found for word in whole_words(text)}

    def _due(self, order: Order) -> int:
        is_settled = order.status == OrderStatus.PAID or order in self.paid
        return 0 if is_settled else max(order.amount - order.credit, 0)

    def ended(self, order: Order) -> datetime | None:
        if order.week_id not in self.endings:
            self.endings[order.week_id] = sales_ended_at(order.week)
        return self.endings[order.week_id]

    def timing(self, line: BankLine, order: Order) -> Verdict:
        """A statement has days and no times. But what it showed before the close came before it."""
        if (ended := self.ended(order)) and line.seen_at >= ended:
            last_day = order.lottery.day_of(ended)
            if line.day > last_day or (line.day, self.closing_day) == (last_day, Verdict.LATE):
                return Verdict.LATE
            if line.day == last_day and not self.closing_day:
                return Verdict.CLOSING_DAY
        if not (order.is_waiting and order.week.state in UNSEALED):
            return Verdict.MISSED
        return Verdict.HELD if order.lottery.status == Status.SUSPENDED else Verdict.IN_TIME

    def request(self, line: BankLine, order: Order, amount: int, by: Actor) -> PaymentRequest:
        is_late = self.timing(line, order) == Verdict.LATE
        return PaymentRequest(
            reference=order.reference,
            by=by,
            amount=amount,
            paid_by=PaidBy.TRANSFER,
            paid_at=self.ended(order) if is_late else None,
            number=len(standing_payments(order)) + 1,
        )


def _sorted(
    lotteries: Lotteries, lines: Sequence[BankLine], closing_day: str
) -> tuple[_Sorter, list[Transfer]]:
    sorter = _Sorter(lotteries, {name for line in lines for name in line.orders}, closing_day)
    return sorter, [sorter.sort(line, line.orders) for line in lines]


def sort_transfers(
    lotteries: Lotteries, lines: Sequence[BankLine], closing_day: str = ""
) -> list[Transfer]:
    return _sorted(lotteries, lines, closing_day)[1]


def confirm_transfers(
    *, lottery: Lottery, by: Actor, closing_day: str = "", through: int | None = None
) -> Pressed:
    """Call it outside a transaction. It can be stopped or repeated: each line pays once.

    `through` is the last line that the person saw.
    """
    with account_held(lottery, by) as account:
        lines = waiting_lines(account).filter(**{"pk__lte": through} if through else {})
        transfers = sort_transfers(collect(account), list(lines[:MOST_AT_ONCE]), closing_day)
    ready, pressed = [each for each in transfers if each.verdict in READY], Pressed()
    size = SMALLEST_GROUP
    while group := ready[: min(size, GROUP)]:
        del ready[: len(group)]
        with account_held(lottery, by) as account:
            began = monotonic()
            recorded = _record(account, group, closing_day, pressed, by)
        fitting = int(len(group) * HOLD_SECONDS / max(monotonic() - began, 0.001))
        size = max(min(fitting, 2 * len(group)), SMALLEST_GROUP)
        # Apart, so that the lottery is held no longer than its payments take.
        with account_held(lottery, by) as account:
            now = sort_transfers(collect(account), _still_open(account, group), closing_day)
            entered = [each for each in now if each.verdict == Verdict.ENTERED]
            _match(account, entered, by)
        pressed.done.update(recorded.get(each.line.pk, Verdict.ENTERED).value for each in entered)
    if pressed.done:
        record(lottery, "transfers_confirmed", by=by, count=pressed.done.total())
    return pressed


def _still_open(account: BankAccount, group: list[Transfer]) -> list[BankLine]:
    return list(waiting_lines(account).filter(pk__in=[each.line.pk for each in group]))


def _record(
    account: BankAccount, group: list[Transfer], closing_day: str, pressed: Pressed, by: Actor
) -> dict[int, Verdict]:
    """They are sorted again under the lock, since a seller may have confirmed one meanwhile."""
    paying = [each for each in group if each.verdict in TO_RECORD]
    lotteries, lines = lotteries_of(account), _still_open(account, paying)
    asked: dict[int, list[tuple[Transfer, PaymentRequest]]] = defaultdict(list)
    recorded = {}
    with ExitStack() as holding:
        for pk in sorted({order.lottery_id for each in paying for order in each.due}):
            holding.enter_context(held(lotteries[pk]))
        sorter, transfers = _sorted(lotteries, lines, closing_day)
        for each in (each for each in transfers if each.verdict in TO_RECORD):
            for order, amount in each.due.items():
                if amount:
                    request = sorter.request(each.line, order, amount, by)
                    asked[order.lottery_id].append((each, request))
        for pk, pairs in asked.items():
            outcomes = confirm_many(lotteries[pk], [request for _each, request in pairs])
            for (each, request), outcome in zip(pairs, outcomes, strict=True):
                if isinstance(outcome, Refusal):
                    pressed.refused[each.line.pk] = f"{request.reference}: {outcome.detail}"
                else:
                    or_raise(outcome)
                    recorded[each.line.pk] = each.verdict
    return recorded


def _match(account: BankAccount, transfers: list[Transfer], by: Actor) -> list[Match]:
    keys = {item.key for each in transfers for item in each.items}
    ours = {item.lottery.pk for each in transfers for item in each.items}
    rows = defaultdict(list)
    for row in BookItem.objects.filter(lottery__in=ours, key__in=keys, match=None):
        rows[row.key].append(row)
    matches = []
    for each in transfers:
        days = [each.line.day, *(row.day for item in each.items for row in rows[item.key])]
        match = Match(account=account, kind=MatchKind.TRANSFER, amount=each.line.amount)
        match.first_day, match.last_day, match.user_id = min(days), max(days), by.user_id
        matches.append(match)
    for each, match in zip(transfers, Match.objects.bulk_create(matches), strict=True):
        each.line.match = match
        for row in (row for item in each.items for row in rows[item.key]):
            row.match = match
    BankLine.objects.bulk_update([each.line for each in transfers], ["match"])
    BookItem.objects.bulk_update([row for found in rows.values() for row in found], ["match"])
    return matches


def transfer_doubts(account: BankAccount, line: BankLine, order: str) -> Iterator[str]:
    name = squeezed(order)
    sorter = _Sorter(lotteries_of(account), {name}, "")
    transfer = sorter.sort(line, [name])
    for found in transfer.due if transfer.verdict != Verdict.ENTERED else ():
        money = partial(formats.money, venue=found.lottery)
        facts = {"order": name, "due": money(transfer.owed), "amount": money(line.amount)}
        # The page has said how an order that the line names stands.
        if transfer.owed != line.amount and name not in line.orders:
            yield _("Order %(order)s has %(due)s to pay, and this is %(amount)s.") % facts
        for item in sorter.booked[name]:
            words = _(
                "Order %(order)s has a payment of %(amount)s that no statement shows. If it is"
                " this one, mistyped, take it back first."
            )
            yield words % (facts | {"amount": money(item.amount)})


def record_transfer(
    *, lottery: Lottery, line_id: int, order: str, by: Actor, closing_day: str = ""
) -> Match:
    """One that was set apart. The whole line is paid to this order, whatever is due on it."""
    find_line(lottery, line_id)
    with account_held(lottery, by) as account:
        line, names = find_line(lottery, line_id), [squeezed(order)]
        if line.match_id:
            raise already_matched()
        if line.amount < 0:
            raise BadInput("order", _("That money left the account, so it paid for no order."))
        lotteries = lotteries_of(account)
        if not (found := _Sorter(lotteries, {*names}, closing_day).orders.get(names[0])):
            raise BadInput("order", _("No lottery of this account has an order of that reference."))
        with held(found.lottery):
            sorter = _Sorter(lotteries, {*names}, closing_day)
            found = sorter.orders[names[0]]
            if sorter.sort(line, names).verdict != Verdict.ENTERED:
                if sorter.timing(line, found) == Verdict.CLOSING_DAY:
                    detail = _("It is dated the day that sales closed. Say if it came in time.")
                    raise BadInput("closing_day", detail)
                request = sorter.request(line, found, line.amount, by)
                or_raise(*confirm_many(found.lottery, [request]))
            transfer = _Sorter(collect(account), {*names}, closing_day).sort(line, names)
            (match,) = _match(account, [transfer], by)
        record(lottery, "bank_matched", by=by, kind="plain", number=match.pk, amount=line.amount)
        return match
