"""Selling the app's own tickets, and voiding a sale."""

from contextlib import nullcontext
from datetime import datetime

from django.db import connection, transaction
from django.utils.translation import gettext as _

from lottery import clock, formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict, NotFound
from lottery.journal.store import board_of
from lottery.ledger.models import PaidBy
from lottery.released.batches import once_for_all
from lottery.rules.house import Price
from lottery.weeks.lock import hold_latest_week, locked
from lottery.weeks.models import UNSEALED, Lottery, Week
from tickets.buyers.excluded import refuse_if_excluded
from tickets.sales.mail import send_receipt
from tickets.sales.models import Buyer, Sale, SaleStatus
from tickets.sales.records import issue_tickets, withdraw_sale

MOST_BUNDLES = 10_000
# In minor units.
LARGEST_SALE = 10**11


def sell_tickets(
    *,
    lottery: Lottery,
    bundle: int,
    quantity: int = 1,
    by: Actor,
    paid_by: str = PaidBy.CASH,
    name: str = "",
    contact: str = "",
    envelope: int | None = None,
    week: int | None = None,
    amount: int | None = None,
) -> Sale:
    """`week` and `amount` are what the seller's screen showed."""
    by.require(Role.SELLER, lottery)
    # Every refusal comes before the first write, so sales can share a caller's transaction.
    with nullcontext() if connection.in_atomic_block else transaction.atomic():
        open_week = _if_on_sale(*once_for_all(hold_latest_week, lottery))
        total = price_of(open_week, bundle).price * quantity
        if total > LARGEST_SALE:
            raise BadInput("quantity", _("That is too much for one sale. Split it into several."))
        if week not in (None, open_week.number) or amount not in (None, total):
            detail = _("Nothing was sold: this is now week %(week)d, at %(amount)s. Reload.")
            detail %= {"week": open_week.number, "amount": formats.money(total, lottery)}
            raise Conflict("stale", detail)
        if envelope is not None:
            check_chosen_envelope(open_week, envelope)
        if contact:
            refuse_if_excluded(lottery, contact)
        buyer = Buyer.objects.create(name=name, contact=contact) if name or contact else None
        sale = issue_tickets(
            open_week,
            bundle * quantity,
            amount=total,
            by=by,
            paid_by=paid_by,
            envelope=envelope,
            buyer=buyer,
        )
        if contact:
            send_receipt(sale)
        return sale


def week_on_sale(lottery: Lottery) -> Week:
    """Call it with the lottery locked. The deadline holds whether or not the worker has run."""
    return _if_on_sale(lottery.latest_week(), clock.now())


def _if_on_sale(week: Week, now: datetime) -> Week:
    week.lottery.require_running()
    if not week.is_selling(now):
        detail = _("Sales for week %d have closed. They reopen after the draw.") % week.number
        raise Conflict("sales_closed", detail)
    return week


def price_of(week: Week, bundle: int) -> Price:
    if price := week.rules.bundle(bundle):
        return price
    sizes = ", ".join(str(price.tickets) for price in week.rules.prices)
    raise BadInput("bundle", _("Tickets are sold in bundles of %s.") % sizes)


def check_chosen_envelope(week: Week, envelope: int) -> None:
    if not week.rules.pre_chosen:
        raise BadInput(
            "envelope", _("In this lottery the winner chooses an envelope on the night.")
        )
    board_of(week).check_envelope(envelope)


def find_sale(lottery: Lottery, sale_id: int) -> Sale:
    if sale := lottery.sales.select_related("week").filter(pk=sale_id).first():
        return sale
    raise NotFound(_("This lottery has no such sale."))


def void_sale(*, lottery: Lottery, sale_id: int, reason: str, by: Actor) -> Sale:
    """The money is handed back, and the numbers are never used again."""
    by.require(Role.MANAGER, lottery)
    with locked(lottery):
        sale = find_sale(lottery, sale_id)
        week = lottery.week(sale.week.number)
        if week.state not in UNSEALED:
            detail = _("Week %d is sealed, so a mistake in it needs a public correction.")
            raise Conflict("week_sealed", detail % week.number)
        withdraw_sale(week, sale, SaleStatus.VOID, reason=reason, by=by)
        record(lottery, "voided", by=by, week=week.number, tickets=str(sale), reason=reason)
        return sale
