"""Writing sales down. The caller checks permission, and locks the lottery."""

import secrets
from typing import Any

from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.errors import Conflict
from lottery.ledger.models import Account
from lottery.ledger.postings import legs_of, move, negated, post
from lottery.rules.entries import APP_SERIES, Entries, Ticket
from lottery.weeks.models import Lottery, Week
from tickets.sales.models import Sale, SaleQuerySet, SaleStatus, Withdrawal
from tickets.sales.writing import Booking, write_sales


def sales_in(week: Week) -> SaleQuerySet:
    """Those that stand."""
    return Sale.objects.sold().filter(week=week)


def tickets_in_draw(week: Week) -> Entries:
    return Entries.merged(sales_in(week).values_list("series", "first", "last"))


def sale_of(lottery: Lottery, ticket: Ticket) -> Sale | None:
    holding = Sale.objects.overlapping(ticket.series, ticket.number, ticket.number)
    return next(iter(holding.filter(lottery=lottery).select_related("buyer")), None)


def next_tickets(week: Week, count: int, **details: Any) -> Sale:
    """A sale of the app's next numbers, with a receipt link, that is yet to be written."""
    lottery = week.lottery
    numbers = {"first": lottery.next_ticket, "last": lottery.next_ticket + count - 1}
    lottery.next_ticket += count
    details = {"token": secrets.token_urlsafe(16), "series": APP_SERIES, **numbers, **details}
    return Sale(lottery=lottery, week=week, **details)


def issue_tickets(
    week: Week, count: int, *, amount: int, by: Actor, debit: Account | None = None, **details: Any
) -> Sale:
    """Record numbers that were issued before a restore. `selling` sells new ones."""
    sale = next_tickets(week, count, amount=amount, **{"seller_id": by.user_id} | details)
    write_sales(week, [Booking(sale, by, debit)])
    return sale


def record_sale(
    week: Week, *, amount: int, by: Actor, debit: Account | None = None, **details: Any
) -> Sale:
    """`details` are fields of `Sale`. The money is debited to where `paid_by` puts it."""
    sale = Sale(
        lottery=week.lottery, week=week, amount=amount, **{"seller_id": by.user_id} | details
    )
    if sale.series != APP_SERIES:
        _refuse_overlap(sale)
    write_sales(week, [Booking(sale, by, debit)])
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
