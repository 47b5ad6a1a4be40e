"""An order like an earlier one: "Same again", and each week of a weekly entry."""

import re
from dataclasses import dataclass
from typing import Any

from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from lottery import clock
from lottery.errors import Conflict, NotFound
from lottery.lifecycle.next_game import later_games
from lottery.weeks.models import Lottery, Week
from tickets.buyers.contacts import email_in
from tickets.links.models import Via
from tickets.orders.details import details_asked, details_of, keys_of
from tickets.orders.issuing import envelopes_for
from tickets.orders.models import Order
from tickets.orders.placing import place_order, require_orders
from tickets.orders.terms import check_not_excluded, if_on_sale_online, terms_of
from tickets.sales.models import Buyer, Sale
from tickets.sales.pricing import MOST_BUNDLES


@dataclass(frozen=True)
class Offer:
    week: Week
    buyer: Buyer
    bundle: int
    quantity: int
    amount: int
    envelopes: tuple[int | None, int | None]
    pay_by: str

    @property
    def tickets(self) -> int:
        return self.bundle * self.quantity

    def place(self, **fields: Any) -> Order:
        """It meets every check that a new order does."""
        buyer = self.buyer
        # The new order has only their email address, and they may be excluded by their phone.
        check_not_excluded(self.week.lottery, keys_of(buyer))
        same = {
            "name": buyer.name,
            "email": email_in(buyer.contact),
            "hides_email": True,
            "language": buyer.language,
            "member": buyer.member,
            "bundle": self.bundle,
            "quantity": self.quantity,
            "envelope": self.envelopes[0],
            "second_envelope": self.envelopes[1],
            "pay_by": self.pay_by,
            "details": details_of(buyer),
            "via": Via.AGAIN,
        }
        return place_order(lottery=self.week.lottery, **same | fields)


def find_earlier_sale(lottery: Lottery, secret: str) -> Sale:
    """By `Sale.again_secret`."""
    if found := re.fullmatch(r"([0-9]{1,18})-[0-9a-f]+", secret):
        sale = lottery.sales.filter(pk=found[1]).exclude(token=None).first()
        if sale and constant_time_compare(sale.again_secret, secret):
            return sale
    raise NotFound(_("This link no longer works."))


def same_again(sale: Sale) -> Offer:
    """For the week on sale, in the sale's own game or the one that has followed it."""
    lottery = [sale.lottery, *later_games(sale.lottery)][-1]
    require_orders(lottery)
    week = if_on_sale_online(lottery.latest_week(), clock.now())
    order = Order.objects.filter(buyer=sale.buyer_id).first()
    fitting = [
        (not (order and price.tickets == order.bundle), price.price * quantity, price.tickets)
        for price in week.rules.prices_online
        for quantity, left in [divmod(sale.count, price.tickets)]
        if price.price and not left and quantity <= MOST_BUNDLES
    ]
    buyer, terms = sale.buyer, terms_of(lottery)
    may_play = not week.rules.members_only or (buyer and buyer.member_id)
    is_known = may_play and buyer and buyer.name and email_in(buyer.contact)
    if not (
        fitting and buyer and is_known and details_of(buyer).keys() >= set(details_asked(terms))
    ):
        raise Conflict("not_repeatable", _("These tickets can't be repeated. Order afresh."))
    _is_another, amount, bundle = min(fitting)
    ways = terms.ways
    pay_by = order.pay_by if order and order.pay_by in ways else ways[0]
    envelopes = envelopes_for(sale, week)
    return Offer(week, buyer, bundle, sale.count // bundle, amount, envelopes, pay_by)
