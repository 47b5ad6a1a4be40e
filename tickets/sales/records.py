"""Writing sales down. The caller checks permission, and locks the lottery."""

import secrets
from typing import Any

from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.errors import Conflict
from lottery.journal.store import freeze
from lottery.ledger.models import Account, PaidBy
from lottery.ledger.postings import legs_of, move, negated, post
from lottery.rules.entries import APP_SERIES, Entries, Ticket
from lottery.weeks.models import Lottery, Week
from tickets.sales.models import Channel, Sale, SaleQuerySet, SaleStatus, Withdrawal
from tickets.sales.writing import write_sale


def sales_in(week: Week) -> SaleQuerySet:
    """Those that stand."""
    return Sale.objects.sold().filter(week=week)


def tickets_in_draw(week: Week) -> Entries:
    return Entries.merged(sales_in(week).values_list("series", "first", "last"))


def sale_of(lottery: Lottery, ticket: Ticket) -> Sale | None:
    holding = Sale.objects.overlapping(ticket.series, ticket.number, ticket.number)
    return next(iter(holding.filter(lottery=lottery).select_related("buyer")), None)


def issue_tickets(week: Week, count: int, *, amount: int, by: Actor, **details: Any) -> Sale:
    """Sell the app's next numbers, with a receipt link."""
    lottery = week.lottery
    first = lottery.next_ticket
    lottery.next_ticket += count
    numbers = {"series": APP_SERIES, "first": first, "last": first + count - 1}
    details = {"token": secrets.token_urlsafe(16), **numbers, **details}
    return record_sale(week, amount=amount, by=by, **details)


def record_sale(
    week: Week, *, amount: int, by: Actor, debit: Account | None = None, **details: Any
) -> Sale:
    """`details` are fields of `Sale`. The money is debited to where `paid_by` puts it."""
    lottery = week.lottery
    sale = Sale(lottery=lottery, week=week, amount=amount, **{"seller_id": by.user_id} | details)
    if sale.series != APP_SERIES:
        _refuse_overlap(sale)
    freeze(lottery)
    if sale.channel == Channel.ONLINE:
        # Its order's payments wait there, and a void puts the money back there.
        debit = Account.REFUNDS_DUE
    write_sale(sale, debit or PaidBy(sale.paid_by).account, by)
    return sale


def withdraw_sale(week: Week, sale: Sale, status: SaleStatus, *, reason: str, by: Actor) -> None:
    """Take a sale out of its week, and reverse its money."""
    if not sales_in(week).filter(pk=sale.pk).update(status=status):
        raise Conflict("already_void", _("%s has already been voided or corrected.") % sale)
    sale.status = status
    legs = negated(legs_of(sale.posting.lines.all())) if sale.posting else []
    reversal = post(
        week.lottery, "sale", legs, by=by, week=week.number, memo=reason, is_reversal=True
    )
    Withdrawal.objects.create(sale=sale, reason=reason, user_id=by.user_id, posting=reversal)
    week.change(sales=week.sales - sale.amount, tickets=week.tickets - sale.count)


def refund_week(week: Week, *, reason: str, by: Actor) -> None:
    """Every ticket of an unsealed week is owed back to its buyer."""
    sales_in(week).update(status=SaleStatus.REFUNDED)
    legs = move(week.sales, debit=Account.TAKINGS, credit=Account.REFUNDS_DUE)
    post(week.lottery, "week_refunded", legs, by=by, week=week.number, memo=reason)
    week.change(sales=0, tickets=0)


def _refuse_overlap(sale: Sale) -> None:
    others = Sale.objects.overlapping(sale.series, sale.first, sale.last)
    if other := others.filter(lottery=sale.lottery).select_related("week").first():
        detail = _("%(new)s overlaps %(other)s, which was entered in week %(week)d.")
        detail %= {"new": sale, "other": other, "week": other.week.number}
        raise Conflict("tickets_overlap", detail, field="first")
