"""Everything that a licence report counts, each as one dated item with a lasting key."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Any, Self

from django.db.models import Sum
from django.db.models.functions import TruncDate
from django.utils.translation import gettext as _

from draws.prizes.models import Payout
from lottery.journal.store import state_of
from lottery.ledger.models import Account
from lottery.weeks.models import Lottery
from office.books.models import EntryKind
from office.books.weeks import WeekMoney
from tickets.cards.books import entries_of
from tickets.cards.models import EntryKind as CardKind

_ENTRIES = {
    EntryKind.EXPENSE.value: ("expenses", 1),
    EntryKind.BENEFICIARY.value: ("beneficiary_paid", 1),
    EntryKind.PAID_IN.value: ("paid_in", 1),
    EntryKind.PAID_BACK.value: ("paid_in", -1),
    EntryKind.INTEREST.value: ("expenses", -1),
    EntryKind.TAX.value: ("tax_paid", 1),
}
# These are read straight from the ledger.
_ACCOUNTS = (
    Account.PRIZES_PAID,
    Account.PRIZES_LAPSED,
    Account.ORGANISER_COST,
    Account.RESERVE_CARRIED,
)


@dataclass(frozen=True)
class Item:
    key: str
    day: date
    what: str
    figures: dict[str, int]
    party: str = ""
    reference: str = ""
    # A week's tickets and cards, as the record spells them.
    draw: str = ""
    # The week itself, while the report is being made.
    money: WeekMoney | None = field(default=None, compare=False)
    # It was imported, and so may have been reported on paper.
    brought_in: bool = field(default=False, compare=False)

    @property
    def shown_day(self) -> date | None:
        """A week with no date is counted on a day, but isn't said to have happened on it."""
        return self.money.day if self.money else self.day

    def as_json(self) -> dict[str, Any]:
        kept = {"what": self.what, "figures": self.figures, "draw": self.draw}
        return {"day": self.day.isoformat()} | kept

    @classmethod
    def from_json(cls, key: str, saved: dict[str, Any]) -> Self:
        day = date.fromisoformat(saved["day"])
        return cls(key, day, saved["what"], saved["figures"], draw=saved["draw"])


def week_key(number: int) -> str:
    return f"week {number}"


def all_items(lottery: Lottery, weeks: list[WeekMoney], filed: Container[str] = ()) -> list[Item]:
    """A week counts once it is settled, on the day of its draw. `filed` has the keys reported."""
    nights = _nights(lottery, weeks)
    found = [
        *_weeks(weeks, nights),
        *_entries(lottery),
        *_card_money(lottery),
        *_tax_withheld(lottery),
        *_cancellation(lottery),
    ]
    return sorted([*found, *_ledger(lottery, nights, filed)], key=lambda item: item.day)


def _nights(lottery: Lottery, weeks: list[WeekMoney]) -> dict[int, date]:
    """An imported week with no date, or one yet to come, counts as before all that followed it."""
    nights, today = dict[int, date](), lottery.today()
    for money in reversed([money for money in weeks if money.record]):
        number, day = money.week.number, money.day
        if day is None or (money.imported and day > today):
            eve = lottery.day_of(money.week.opened_at) - timedelta(days=1)
            day = min(eve, nights.get(number + 1, eve))
        nights[number] = day
    return nights


def _weeks(weeks: list[WeekMoney], nights: dict[int, date]) -> Iterator[Item]:
    for money in weeks:
        if (record := money.record) and record.settled:
            turns = zip(record.attempts, money.week.numbers, strict=False)
            draw = "; ".join(
                " / ".join(str(part or "—") for part in (number, turn.envelope, turn.card))
                for turn, number in turns
            )
            figures = money.figures | {"jackpot_won": money.shares.jackpot * record.won}
            number = record.number
            item = Item(week_key(number), nights[number], _("Week %d") % number, figures)
            yield replace(item, draw=draw, money=money, brought_in=record.imported)


def _entries(lottery: Lottery) -> Iterator[Item]:
    """One that was reversed or undone is simply no longer there."""
    for entry in lottery.entries.filter(reverses=None, reversal=None).order_by("pk"):
        name, sign = _ENTRIES[entry.kind]
        what, figures = entry.note or entry.get_kind_display(), {name: sign * entry.amount}
        yield Item(f"entry {entry.pk}", entry.day, what, figures, entry.party, entry.reference)
    for deposit in lottery.deposits.filter(undone=False).order_by("pk"):
        key, figures = f"deposit {deposit.pk}", {"deposits": deposit.amount}
        yield Item(key, deposit.day, _("Deposit"), figures, reference=deposit.reference)


def _card_money(lottery: Lottery) -> Iterator[Item]:
    """A line for each day, since every payment has a fee."""
    for kind, name in {CardKind.FEE: "expenses", CardKind.PAYOUT: "deposits"}.items():
        days = entries_of(lottery, kind).values_list(TruncDate("posting__at", tzinfo=lottery.zone))
        for day, amount in days.annotate(Sum("amount")):
            yield Item(f"{kind} {day}", day, str(kind.label), {name: amount}, party="Stripe")


def _tax_withheld(lottery: Lottery) -> Iterator[Item]:
    payouts = Payout.objects.filter(payee__prize__week__lottery=lottery).exclude(withheld=None)
    for payout in payouts.select_related("payee__prize__week"):
        day, week = payout.paid_on or lottery.day_of(payout.at), payout.payee.prize.week.number
        figures = {"tax_withheld": payout.withheld or 0}
        yield Item(f"tax {payout.pk}", day, _("Week %d") % week, figures)


def _cancellation(lottery: Lottery) -> Iterator[Item]:
    state = state_of(lottery)
    if state.cancelled_to and (posting := lottery.postings.filter(kind="cancellation").first()):
        figures = {"jackpot": -state.jackpot, state.cancelled_to: state.jackpot}
        yield Item("cancellation", lottery.day_of(posting.at), _("Cancellation"), figures)


def _ledger(lottery: Lottery, nights: dict[int, date], filed: Container[str]) -> Iterator[Item]:
    imported: dict[int | None, Item] = {}
    lines = lottery.lines.filter(account__in=_ACCOUNTS).order_by("pk")
    late = Payout.objects.filter(payee__prize__week__lottery=lottery).exclude(paid_on=None)
    paid_on = dict(late.values_list("posting", "paid_on"))
    for pk, week, account, amount, posting, kind, at in lines.values_list(
        "pk", "week", "account", "amount", "posting", "posting__kind", "posting__at"
    ):
        # An imported week's prizes were paid on its own night.
        night = kind == "import" and nights.get(week or 0)
        day = night or paid_on.get(posting) or lottery.day_of(at)
        what = _("Week %d") % week if week else str(Account(account).label)
        item = Item(f"line {pk}", day, what, {account: amount}, brought_in=kind == "import")
        # A corrected sum reverses and reposts its prizes, which is a change to the first line.
        if kind != "import" or (week in imported and item.key in filed):
            yield item
        elif week in imported:
            imported[week].figures[account] += amount
        else:
            imported[week] = item
    yield from imported.values()
