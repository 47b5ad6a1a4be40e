"""What the records say of money and reports, for a manager to hold against what really happened."""

from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext as _

from draws.prizes.services import prizes_of
from lottery import formats
from lottery.ledger.models import Account
from lottery.ledger.postings import balances
from lottery.weeks.models import Lottery
from tickets.cards.troubles import unpaid_tickets
from tickets.cash.due import cash_due
from tickets.orders.models import OrderStatus
from tickets.orders.refunds import refunds_due
from tickets.outstanding import Outstanding

MOST_NAMED = 20


def to_check(lottery: Lottery) -> list[Outstanding]:
    """Each is put right on its usual page, which has its own undo."""
    return [*_prizes(lottery), *_orders(lottery), *_cash(lottery), *_books(lottery)]


def _on(lottery: Lottery, page: str, code: str, detail: str, action: str, *ids: int) -> Outstanding:
    return Outstanding(code, detail, reverse(page, args=[lottery.slug, *ids]), action)


def _prizes(lottery: Lottery) -> Iterator[Outstanding]:
    for prize in prizes_of(lottery).filter(owed__gt=0):
        detail = _(
            "%(amount)s is owed for week %(week)d (%(kind)s). If it has been paid, record that now,"
            " or it may be paid twice."
        ) % {
            "amount": formats.money(prize.owed, lottery),
            "week": prize.week.number,
            "kind": prize.get_kind_display(),
        }
        yield _on(lottery, "prize", "prize_owed", detail, _("Record the payment"), prize.pk)


def _orders(lottery: Lottery) -> Iterator[Outstanding]:
    waiting = lottery.latest_week().orders.filter(status=OrderStatus.WAITING)
    if paid := list(waiting.filter(is_queued=True).order_by("pk").values_list("reference")):
        detail = _(
            "Online orders that are paid, and have no tickets on record: %(count)d (%(orders)s)."
            " For any that got its tickets, enter those tickets with the order's reference. The"
            " rest get new ones when sales resume, or their money back if their draw is over."
        )
        named = ", ".join(name for (name,) in paid[:MOST_NAMED]) + "…" * (len(paid) > MOST_NAMED)
        detail %= {"count": len(paid), "orders": named}
        yield _on(lottery, "orders", "queued_orders", detail, _("See the orders"))
    if unpaid := waiting.filter(is_queued=False).count():
        detail = _(
            "Online orders that are unpaid: %d. For any that got its tickets, enter those tickets"
            " with the order's reference."
        )
        yield _on(lottery, "orders", "unpaid_orders", detail % unpaid, _("See the orders"))
    yield from unpaid_tickets(lottery.latest_week())
    if due := refunds_due(lottery).total:
        detail = _("%s is due in refunds. Record any that have been made.")
        detail %= formats.money(due, lottery)
        yield _on(lottery, "refunds", "refunds_due", detail, _("See the refunds"))


def _cash(lottery: Lottery) -> Iterator[Outstanding]:
    if held := sum(due.takings for due in cash_due(lottery).values()):
        detail = _("Sellers hold %s that isn't counted. Record any cash-up that has been made.")
        yield _on(
            lottery, "cash", "cash_ups", detail % formats.money(held, lottery), _("Count cash")
        )
    money = balances(lottery, Account.CASH, Account.BANK)
    detail = _(
        "The books have %(cash)s in cash and %(bank)s in the bank. Record any deposit since."
    )
    detail %= {str(name): formats.money(amount, lottery) for name, amount in money.items()}
    yield _on(lottery, "deposits", "deposits", detail, _("Deposits"))


def _books(lottery: Lottery) -> Iterator[Outstanding]:
    detail = _("No expense or payment to a beneficiary is on record. Record any that was made.")
    if entry := lottery.entries.filter(reverses=None, reversal=None).order_by("day", "pk").last():
        detail = _("The last expense or payment is %(amount)s on %(day)s. Record any since.") % {
            "amount": formats.money(entry.amount, lottery),
            "day": formats.day(entry.day, lottery),
        }
    yield _on(lottery, "money", "entries", detail, _("Check the money"))
    detail = _("No licence report is on record. If one was filed, file the same days again.")
    if report := lottery.reports.defer("sections", "items").order_by("number").last():
        detail = _(
            "The last licence report is number %(number)d, up to %(day)s. If another was filed,"
            " file the same days again."
        ) % {"number": report.number, "day": formats.day(report.last_day, lottery)}
    yield _on(lottery, "reports", "reports", detail, _("See the reports"))
