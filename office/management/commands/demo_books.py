from datetime import timedelta
from itertools import accumulate
from typing import Any

from django.core.management.base import BaseCommand

from lottery.accounts.actor import Actor
from lottery.accounts.models import Membership, Role
from lottery.ledger.models import PaidBy
from lottery.weeks.models import Lottery
from office.bank.accounts import choose_account, lotteries_of
from office.bank.items import open_items
from office.bank.matches import make_match
from office.bank.reconciling import keep_reckoning
from office.bank.statements import import_statement, open_file
from office.books.entries import record_entry
from office.books.models import EntryKind
from office.reports.licence import change_licence

# How many days ago, what, how much, and a note.
ENTRIES = (
    (79, EntryKind.PAID_IN, 50000, "Sample seed for the jackpot"),
    (70, EntryKind.EXPENSE, 4500, "Sample tickets and posters"),
    (20, EntryKind.BENEFICIARY, 250000, "Sample first instalment"),
)
# The statement ends this long ago, so that the latest week is still on its way to the bank.
STATEMENT_AGE = timedelta(days=10)


class Command(BaseCommand):
    help = "Give the sample lottery its licence, some payments and a reconciled bank statement."

    def handle(self, *args: Any, **options: Any) -> None:
        samples = Lottery.objects.filter(organisation__slug="demo", organisation__is_demo=True)
        lottery = samples.order_by("pk").first()
        if not lottery or hasattr(lottery, "banking"):
            return
        managers = Membership.objects.filter(organisation=lottery.organisation, role=Role.MANAGER)
        by, today = Actor.of(managers.earliest("pk")), lottery.today()
        expiry = today + timedelta(weeks=45)
        change_licence(lottery=lottery, by=by, expires_on=expiry, prize_limit=10_000_000)
        for days, kind, amount, note in ENTRIES:
            paid: dict[str, Any] = {"paid_by": PaidBy.TRANSFER, "day": today - timedelta(days)}
            record_entry(lottery=lottery, kind=kind, amount=amount, note=note, by=by, **paid)
        _reconcile(lottery, by)


def _reconcile(lottery: Lottery, by: Actor) -> None:
    account = choose_account(lottery=lottery, by=by, name="Sample account")
    items = open_items(lotteries_of(account), 100, until=lottery.today() - STATEMENT_AGE).items
    rows = ["Date,Description,Amount,Balance"]
    for item, balance in zip(items, accumulate(item.amount for item in items), strict=True):
        rows.append(f"{item.day},{item.what},{item.amount / 100:.2f},{balance / 100:.2f}")
    import_statement(lottery=lottery, upload=open_file(lottery, "\n".join(rows).encode()), by=by)
    for line, item in zip(account.lines.order_by("pk"), items, strict=True):
        make_match(lottery=lottery, lines=[line.pk], items=[item.id], by=by)
    keep_reckoning(lottery=lottery, by=by)
