"""Putting a sale right: voiding it, or changing how it was paid."""

from typing import Any

from django.utils.translation import gettext as _

from lottery import formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict
from lottery.ledger.models import BY_STRIPE, Account, PaidBy
from lottery.ledger.postings import move, post
from lottery.weeks.lock import locked
from lottery.weeks.models import UNSEALED, Lottery
from tickets.cash.deposits import cash_in_hand, require_cash, too_little_cash
from tickets.cash.restating import count_of, redo_counts, restate_count, was_refunded
from tickets.orders.telling import goes_to_card
from tickets.sales.models import Channel, Sale, SaleStatus
from tickets.sales.records import withdraw_sale
from tickets.sales.services import find_sale
from tickets.till.models import Flag


def void_sale(
    *, lottery: Lottery, sale_id: int, reason: str, by: Actor, refunded: bool | None = None
) -> Sale:
    """The numbers are never used again. `refunded` matters only once the cash has been counted."""
    by.require(Role.MANAGER, lottery)
    with locked(lottery):
        sale = find_sale(lottery, sale_id)
        week = lottery.week(sale.week.number)
        if week.state not in UNSEALED:
            detail = _("Week %d is sealed, so a mistake in it needs a public correction.")
            raise Conflict("week_sealed", detail % week.number)
        cash = cash_in_hand(lottery)
        withdraw_sale(week, sale, SaleStatus.VOID, reason=reason, by=by)
        record(lottery, "voided", by=by, week=week.number, tickets=str(sale), reason=reason)
        redo_counts([sale], reason=reason, by=by, refunded=refunded)
        if (after := cash_in_hand(lottery)) < 0 <= cash and _is_paid_out(sale, refunded):
            raise too_little_cash(lottery, after)
        return sale


def _is_paid_out(sale: Sale, refunded: bool | None) -> bool:
    """Money that was never taken can always leave the books, so that the seal needn't wait."""
    if (from_the_box := was_refunded(sale)) is not None:
        return from_the_box
    return refunded is not False and not Flag.objects.filter(sale=sale, dismissed=False).exists()


def change_refund(
    *, lottery: Lottery, sale_id: int, refunded: bool, reason: str, by: Actor
) -> Sale:
    """Whether a void that came after its count was refunded from the cash box."""
    by.require(Role.MANAGER, lottery)
    with locked(lottery, urgent=False):
        sale = find_sale(lottery, sale_id)
        if (was := was_refunded(sale)) is None:
            detail = _("Only a cash sale that was voided after its count has a refund to change.")
            raise Conflict("cannot_correct", detail)
        if refunded == was:
            raise BadInput("refunded", _("The void is already recorded that way."))
        count, voiding = count_of(sale), sale.withdrawal.posting_id
        assert count
        assert voiding
        change = sale.amount if refunded else -sale.amount
        require_cash(lottery, -change if count.signed_at else 0)
        facts: dict[str, Any] = {"tickets": str(sale), "amount": sale.amount, "reason": reason}
        kind = "refunded" if refunded else "not_counted"
        record(lottery, "refund_changed", by=by, week=sale.week.number, kind=kind, **facts)
        restate_count(count, {voiding: change}, reason=reason, by=by)
        return sale


def change_payment(*, lottery: Lottery, sale_id: int, paid_by: str, reason: str, by: Actor) -> Sale:
    """A sale never changes, so a copy takes its place. The seal, which knows neither, stands."""
    by.require(Role.MANAGER, lottery)
    with locked(lottery, urgent=False):
        old = find_sale(lottery, sale_id)
        if old.channel != Channel.TILL or not old.amount:
            detail = _("Only a paid sale at the till has a way of paying to change.")
            raise Conflict("cannot_correct", detail)
        if paid_by == old.paid_by:
            raise BadInput("paid_by", _("The sale is already recorded as paid that way."))
        week, sale = lottery.week(old.week.number), find_sale(lottery, sale_id)
        withdraw_sale(week, old, SaleStatus.SUPERSEDED, reason=reason, by=by)
        legs = move(sale.amount, debit=PaidBy(paid_by).account, credit=Account.TAKINGS)
        sale.posting = post(lottery, "sale", legs, by=by, week=week.number, memo=reason)
        sale.pk, sale.paid_by = None, paid_by
        sale.save(force_insert=True)
        week.change(sales=week.sales + sale.amount, tickets=week.tickets + sale.count)
        facts: dict[str, Any] = {"tickets": str(sale), "amount": sale.amount, "reason": reason}
        record(lottery, "payment_changed", by=by, week=week.number, kind=paid_by, **facts)
        redo_counts([old], [sale], reason=reason, by=by)
        return sale


def how_to_refund(sale: Sale) -> str:
    """The app moves no money, so someone has to."""
    if not sale.amount:
        return ""
    orders = sale.lottery.orders.with_money().filter(buyer=sale.buyer_id)
    if sale.paid_by == BY_STRIPE and all(map(goes_to_card, orders)):
        advice = _("Its %s goes back to the card by itself.")
    elif sale.channel == Channel.ONLINE:
        advice = _("Its %s goes back to its order, to be refunded from there.")
    elif sale.paid_by == PaidBy.CARD:
        advice = _("If the card was charged, refund %s on the card terminal.")
    else:
        advice = _("If the buyer paid, give them their %s back.")
    return advice % formats.money(sale.amount, sale.lottery)
