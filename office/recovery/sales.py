"""Putting tickets sold since the backup back in their week, and taking a wrong entry out."""

import secrets
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from django.utils.translation import gettext as _

from draws.corrections.services import correcting_sales
from lottery import formats
from lottery.accounts.actor import Actor
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict, NotFound
from lottery.ledger.models import BY_STRIPE, PaidBy
from lottery.rules.entries import APP_SERIES, SLIP_SERIES, series_name
from lottery.weeks.models import UNSEALED, Lottery, Week
from office.recovery import gaps
from office.recovery.hold import catching_up
from office.recovery.models import Restoration
from tickets.buyers.mail import in_language
from tickets.cards.provider import SwitchedOff, is_off
from tickets.cash.cash_ups import latest_count
from tickets.cash.restating import count_of, enter_again, redo_counts
from tickets.orders.finding import find_order, standing_payments
from tickets.orders.mail import tell_buyer
from tickets.orders.models import Order, OrderStatus, PayBy
from tickets.orders.payments import confirm_payment
from tickets.rolls.counting import take_back, undo_tally
from tickets.rolls.doubts import price_doubts
from tickets.rolls.issuing import issues_out, roll_sellers
from tickets.rolls.models import LONGEST_SERIES
from tickets.rolls.numbers import read_digits, read_number
from tickets.rolls.stock import require_sellable
from tickets.sales.models import Channel, Sale, SaleStatus
from tickets.sales.pricing import LARGEST_SALE
from tickets.sales.records import record_sale, withdraw_sale


def enter_missed_sales(
    *,
    lottery: Lottery,
    week: int,
    last: str,
    amount: int,
    by: Actor,
    series: str = "",
    first: str = "",
    paid_by: str = PaidBy.CASH,
    order: str = "",
    seller: int | None = None,
) -> Sale:
    """A run of tickets goes back into its week. With no series, they are the app's own.

    `order` is the reference of an online order that the backup has as unpaid.
    `seller` took the money. By default that is whoever enters it or, for paper, the bar.
    """
    with catching_up(lottery, by) as restoration:
        live, series = lottery.week(week), series_name(series) or APP_SERIES
        own = series == APP_SERIES
        if not (own and live.held_on):
            lottery.require_not_ended()
            live.expect(*UNSEALED)
        low = lottery.next_ticket if own and not first else read_number(first, "first")
        high = read_number(last, "last")
        if len(series) > LONGEST_SERIES:
            raise BadInput("series", _("Use at most %d characters.") % LONGEST_SERIES)
        if not low <= high < low + gaps.MOST_MISSED_TICKETS:
            raise BadInput("last", _("Check the last number: this run starts at %d.") % low)
        if order and not own:
            raise BadInput("order", _("An online order has the app's own tickets, not paper."))
        if seller and (order or not roll_sellers(lottery).filter(pk=seller).exists()):
            detail = _("Choose someone who sells for this lottery, and nobody for an online order.")
            raise BadInput("seller", detail)
        if own:
            gaps.make_room(lottery, low, high, by)
        _check_amount(live, high - low + 1, amount)
        run: dict[str, Any] = {
            "series": series,
            "first": low,
            "last": high,
            "amount": amount,
            "paid_by": paid_by,
            "seller_id": seller or (by.user_id if own else None),
        }
        if own:
            reason = _("Tickets that were sold after the backup had been left out.")
            with _changing(lottery.week(week), reason, by) as live:
                was_owed = order and _unissued_order(live, order).refund_due
                run |= _paid_order(live, order, run, by) if order else {}
                sale = record_sale(live, by=by, token=secrets.token_urlsafe(16), **run)
            if was_owed:
                _tell_of_tickets(find_order(lottery, order), sale)
        else:
            sale = _paper(live, run | {"digits": len(read_digits(first, "first"))}, by)
        # A cash-up that was entered first may hold this money. One in the backup can't.
        count = latest_count(lottery, sale.seller_id)
        is_later = count and count.counted_at >= restoration.restored_at
        if is_later and not order and not count_of(sale):
            enter_again(lottery, [], [sale], by)
        _log(sale, "missed_sales", by)
        return sale


def entered_sales(restoration: Restoration) -> list[Sale]:
    """Those that still stand."""
    lottery = restoration.lottery
    logged = lottery.activity.filter(action="missed_sales", at__gte=restoration.restored_at)
    ids = [pk for pk in logged.values_list("facts__sale", flat=True) if pk]
    standing = Sale.objects.sold().filter(lottery=lottery, pk__in=ids)
    return list(standing.select_related("week").order_by("week__number", "series", "first"))


def find_entered_sale(restoration: Restoration, sale_id: int) -> Sale:
    for sale in entered_sales(restoration):
        if sale.pk == sale_id:
            return sale
    raise NotFound(_("No such tickets were entered after the restore, or they have been undone."))


def undo_missed_sales(*, lottery: Lottery, sale_id: int, reason: str, by: Actor) -> Sale:
    """Its numbers can then be entered again, unlike void ones."""
    with catching_up(lottery, by) as restoration:
        sale = find_entered_sale(restoration, sale_id)
        with _changing(lottery.week(sale.week.number), reason, by) as week:
            tally = sale.tallies.filter(undone=False).first()
            if tally and week.state in UNSEALED:
                undo_tally(lottery=lottery, tally_id=tally.pk, reason=reason, by=by)
            else:
                withdraw_sale(week, sale, SaleStatus.SUPERSEDED, reason=reason, by=by)
                if week.state in UNSEALED:
                    redo_counts([sale], reason=reason, by=by)
            if sale.series == APP_SERIES:
                gaps.give_back(sale, week, by)
            if sale.channel == Channel.ONLINE:
                # Its payment stands, so it gets new tickets unless these are entered again.
                waiting = {"status": OrderStatus.WAITING, "is_queued": True}
                unsealed = week.state in UNSEALED
                lottery.orders.filter(buyer=sale.buyer).update(**waiting if unsealed else {})
        _log(sale, "missed_sales_undone", by, reason=reason)
        return sale


def _changing(week: Week, reason: str, by: Actor) -> AbstractContextManager[Week]:
    """Once the week's draw has been entered, a change to its tickets is a public correction."""
    if week.state in UNSEALED:
        return nullcontext(week)
    return correcting_sales(lottery=week.lottery, number=week.number, reason=reason, by=by)


def _check_amount(week: Week, tickets: int, amount: int) -> None:
    if amount > LARGEST_SALE:
        raise BadInput("amount", _("That is too much for one sale. Split it into several."))
    for detail in price_doubts(week, tickets, amount):
        raise BadInput("amount", detail)


def _paper(week: Week, run: dict[str, Any], by: Actor) -> Sale:
    """It is the week's count of those tickets, so the seal doesn't ask for them again."""
    lottery = week.lottery
    if run["series"] == SLIP_SERIES and week.rules.slips:
        return record_sale(week, by=by, channel=Channel.ROLL, **run)
    issues = issues_out(lottery).filter(roll__series=run["series"])
    issue = issues.filter(first__lte=run["first"], last__gte=run["last"]).first()
    if issue and run["paid_by"] == PaidBy.CASH:
        sold = {"first": str(run["first"]), "last": str(run["last"]), "takings": run["amount"]}
        tally = take_back(lottery=lottery, issue_id=issue.pk, by=by, checked=True, **sold)
        if sale := tally.sales.order_by("first").first():
            return sale
        raise Conflict("tickets_unavailable", _("Those are all written off."), field="first")
    require_sellable(lottery, run, by=by)
    sale = record_sale(week, by=by, channel=Channel.ROLL, **run)
    counted = {"tickets": sale.count, "takings": sale.amount, "is_declared": True}
    week.tallies.create(user_id=by.user_id, **counted).sales.set([sale])
    return sale


def _paid_order(week: Week, reference: str, run: dict[str, Any], by: Actor) -> dict[str, Any]:
    """Records the order's payment, and gives the fields that make the sale its own."""
    lottery, order = week.lottery, _unissued_order(week, reference)
    if (order.tickets, order.amount) != (run["last"] - run["first"] + 1, run["amount"]):
        detail = _("That order is for %(tickets)d tickets, at %(amount)s.")
        words = {"tickets": order.tickets, "amount": formats.money(order.amount, lottery)}
        raise BadInput("order", detail % words)
    if order.credit < order.amount and order.refunds.filter(paid_by=BY_STRIPE).exists():
        detail = _("That order's card payment was refunded, so leave its tickets out.")
        raise BadInput("order", detail)
    if order.credit < order.amount and order.pay_by == PayBy.CARD:
        # Otherwise its payment would be entered twice, and Stripe's would be refunded.
        detail = _("Stripe hasn't yet confirmed that order's card payment. Try again in a minute.")
        detail = SwitchedOff().detail if is_off() else detail
        raise Conflict("payment_under_way", detail, field="order")
    # Marked as paid first, so that its payment issues no new numbers.
    order.change(status=OrderStatus.PAID, is_queued=False, may_move=False)
    if (short := order.amount - order.credit) > 0:
        number = len(standing_payments(order)) + 1
        paid = {"amount": short, "paid_by": run["paid_by"], "number": number}
        confirm_payment(lottery=lottery, reference=reference, by=by, tells_buyer=False, **paid)
    chosen = {"envelope": order.envelope, "second_envelope": order.second_envelope}
    # Stripe may have told us how it was paid, whatever the form says.
    paid_by = standing_payments(find_order(lottery, reference))[-1].paid_by
    return {"channel": Channel.ONLINE, "buyer": order.buyer, "paid_by": paid_by} | chosen


def _tell_of_tickets(order: Order, sale: Sale) -> None:
    """Its buyer was told of a refund, if the draw was entered before its tickets were."""
    with in_language(order.buyer.language, order.lottery):
        news = _("Our last message was wrong: your payment did buy tickets %s.") % sale
    tell_buyer(order, news=news)


def _unissued_order(week: Week, reference: str) -> Order:
    try:
        order = find_order(week.lottery, reference)
    except NotFound:
        detail = _("The backup has no such order. Leave this empty if it was placed later.")
        raise BadInput("order", detail) from None
    if order.spent or order.week_id != week.pk:
        raise BadInput("order", _("That order already has its tickets, or is for another week."))
    return order


def _log(sale: Sale, action: str, by: Actor, **facts: Any) -> None:
    facts |= {"sale": sale.pk, "tickets": str(sale), "amount": sale.amount}
    record(sale.lottery, action, by=by, week=sale.week.number, public=True, **facts)
