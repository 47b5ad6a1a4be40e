"""Selling the app's own tickets, and voiding a sale."""

from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import Conflict, NotFound
from lottery.ledger.models import PaidBy
from lottery.web.commits import or_raise
from lottery.weeks.lock import locked
from lottery.weeks.models import UNSEALED, Lottery
from tickets.sales.models import Sale, SaleStatus
from tickets.sales.records import withdraw_sale
from tickets.sales.selling import SaleRequest, sell_many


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
    request = SaleRequest(
        by=by,
        bundle=bundle,
        quantity=quantity,
        paid_by=paid_by,
        name=name,
        contact=contact,
        envelope=envelope,
        week=week,
        amount=amount,
    )
    return or_raise(*sell_many(lottery, [request]))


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
