"""An order's standing, in its buyer's words."""

from dataclasses import dataclass

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from lottery import clock, formats
from lottery.errors import Conflict
from lottery.weeks.models import UNSEALED, Status
from tickets.buyers.excluded import is_excluded
from tickets.orders.details import keys_of
from tickets.orders.finding import card_money, sales_of
from tickets.orders.models import Order, OrderStatus
from tickets.orders.standing import Draw, Facts, Headline, Note, Standing, standing_of
from tickets.orders.terms import check_may_hold, check_may_spend, purchase
from tickets.sales.models import SaleStatus

WORDS = {
    Headline.PAY: _("Now pay %(to_pay)s"),
    Headline.SUSPENDED: _("This order is on hold"),
    Headline.CLOSED: _("Sales have closed"),
    Headline.TICKETS: _("Your tickets"),
    Headline.HELD: _("Your payment has arrived"),
    Headline.HELD_SHORT: _("Part of your payment has arrived"),
    Headline.OWED: _("We owe you %(credit)s"),
    Headline.REFUNDED: _("This order is refunded"),
    Headline.WITHDRAWN: _("These tickets are in no draw"),
    Headline.EXPIRED: _("This order has expired"),
    Headline.CANCELLED: _("This order is cancelled"),
    Note.DONT_PAY: _(
        "Don't send money now. If you have already sent it, it will show here when it arrives."
    ),
    Note.PART_HELD: _("We hold your %(credit)s. It is due back to you if this order expires."),
    Note.WILL_ISSUE: _("We hold your %(credit)s, and will send your tickets when sales open."),
    Note.WILL_NEED_MORE: _(
        "We hold your %(credit)s for the next draw. To get your tickets, you will need to pay"
        " %(short)s more once sales open."
    ),
    Note.DUE_BACK: _(
        "We hold %(credit)s of yours that isn't paying for any tickets. To have it back, contact"
        " %(contact)s."
    ),
    Note.TO_CARD: _("Your %(credit)s isn't paying for any tickets, so it goes back to your card."),
    Note.MOVE_NEEDS_MORE: _("To play in the next draw, you would need to pay %(short)s more."),
    Note.PAID_BACK: _("We have paid you back %(refunded)s in all."),
    Note.MAY_YET_ARRIVE: _(
        "No tickets were issued. If you have already sent the money, it will show here when it"
        " arrives."
    ),
}


@dataclass(frozen=True)
class Told:
    standing: Standing
    headline: str
    notes: list[str]


def told(order: Order) -> Told:
    lottery, facts = order.lottery, facts_of(order)
    standing = standing_of(facts)
    sums = {
        "to_pay": order.to_pay,
        "credit": order.credit,
        "refunded": order.refunded,
        "short": (facts.next_cost or 0) - order.credit,
    }
    values = {name: formats.money(amount, lottery) for name, amount in sums.items()}
    values["contact"] = lottery.contact or lottery.organisation.name
    notes = [WORDS[note] % values for note in standing.notes]
    return Told(standing, WORDS[standing.headline] % values, notes)


def facts_of(order: Order) -> Facts:
    is_paid = order.status == OrderStatus.PAID
    return Facts(
        status=order.status,
        draw=_draw(order),
        price=order.amount,
        credit=order.credit,
        refunded=order.refunded,
        has_had_money=order.has_payments,
        is_queued=order.is_queued,
        has_tickets=is_paid and any(sale.status == SaleStatus.SOLD for sale in sales_of(order)),
        next_cost=_next_cost(order) if order.credit > 0 and not order.is_waiting else None,
        goes_to_card=order.refund_due > 0 and goes_to_card(order),
    )


def goes_to_card(order: Order) -> bool:
    """Whether all of its refund due will go back without anyone's help."""
    no_key = Q(account__encrypted_key="", account__pretends_for=None)
    stuck = no_key | Q(account__trouble="provider_key") | Q(card_refunds__state="failed")
    paid = order.charges.filter(state="paid")
    return card_money(order) >= order.refund_due and not paid.filter(stuck).exists()


def _draw(order: Order) -> Draw:
    if order.week.state not in UNSEALED:
        return "over"
    if order.lottery.status == Status.SUSPENDED:
        return "suspended"
    return "selling" if order.week.is_selling(clock.now()) else "closed"


def _next_cost(order: Order) -> int | None:
    """By the checks that a move makes, so that none is offered only to be refused."""
    week = order.lottery.latest_week()
    has_played = order.status == OrderStatus.PAID and week.pk == order.week_id
    if is_excluded(order.lottery, keys_of(order.buyer)):
        return None
    try:
        price, quantity = purchase(order, week)
        if week.is_selling(clock.now()) and not has_played:
            check_may_spend(week, order.buyer.keys, price.price * quantity)
            check_may_hold(week, order.buyer, price.tickets * quantity)
    except Conflict:
        return None
    return price.price * quantity
