"""The bodies of the routes for orders and refunds."""

from typing import Any

from rest_framework import serializers as field

from lottery.chain import timestamp
from lottery.ledger.models import PaidBy
from lottery.web.fields import CountField, MoneyField, ReasonBody, Shape, text
from lottery.weeks.models import Lottery
from tickets.orders.finding import sales_of
from tickets.orders.models import Order, OrderStatus, PayBy
from tickets.orders.terms import terms_of
from tickets.sales.answers import SaleAnswer, sale_body
from tickets.sales.pricing import MOST_BUNDLES


class Details(Shape):
    """Each is needed only where the lottery's settings ask for it."""

    phone = text(30)
    street = text(200)
    town = text(100)
    region = text(100, help_text="A code such as CA-ON, where the lottery names its `regions`.")
    postcode = text(20)
    born_on = field.DateField(required=False, allow_null=True)


class NewOrder(Details):
    bundle = CountField(help_text="The number of tickets in the bundle.")
    quantity = CountField(max_value=MOST_BUNDLES, required=False)
    name = field.CharField(max_length=100)
    email = field.EmailField(max_length=200)
    of_age = field.BooleanField(help_text="The buyer confirms that they are old enough.")
    member = text(40, help_text="The buyer's number, in a lottery for members only.")
    pay_by = field.ChoiceField(PayBy.choices, required=False)
    envelope = CountField(required=False, allow_null=True)
    second_envelope = CountField(required=False, allow_null=True)
    may_move = field.BooleanField(required=False, help_text="A late payment goes to the next draw.")
    wants_results = field.BooleanField(
        required=False, help_text="Results by email, once it is paid."
    )
    weekly = field.BooleanField(required=False, help_text="The buyer agrees to it in every week.")
    language = field.CharField(max_length=8, required=False)
    via = text(50, help_text="The code of the link that brought the buyer. Others are ignored.")
    week = CountField(required=False, allow_null=True)
    amount = MoneyField(required=False, allow_null=True)


class Confirmation(Shape):
    amount = MoneyField(required=False, allow_null=True, help_text="Without it, what is due.")
    paid_by = field.ChoiceField(PaidBy.choices, required=False)
    paid_at = field.DateTimeField(required=False, allow_null=True)
    payment_id = field.CharField(max_length=100, required=False, help_text="Your own name for it.")
    number = CountField(required=False, help_text="2 for the order's second payment, and so on.")


class Consent(Shape):
    consent = field.BooleanField(help_text="The buyer has agreed.")


class OtherOrder(Consent):
    order = field.CharField(max_length=20, help_text="The reference of the order to pay.")


class TakingBack(ReasonBody):
    number = CountField(required=False, help_text="Which payment. Without it, the last.")


class OrderAnswer(Shape):
    reference = field.CharField()
    status = field.ChoiceField(OrderStatus.choices)
    week = field.IntegerField()
    tickets = field.IntegerField()
    amount = field.CharField()
    pay_by = field.ChoiceField(PayBy.choices)
    received = field.CharField()
    to_pay = field.CharField()
    refund_due = field.CharField()
    is_queued = field.BooleanField(help_text="Its money will buy tickets once they are on sale.")
    placed_at = field.DateTimeField()


class PlacedOrder(OrderAnswer):
    url = field.CharField(help_text="The buyer's own page for the order. Keep it secret.")
    transfer_to = field.CharField(allow_blank=True)


class ListedOrder(OrderAnswer):
    name = field.CharField(allow_blank=True)
    email = field.CharField(allow_blank=True)


class FullOrder(ListedOrder):
    sales = SaleAnswer(many=True)


class OrderWithDetails(FullOrder):
    details = Details(required=False, help_text="If any were asked for. Sellers don't get them.")


class Terms(Shape):
    takes_orders = field.BooleanField(required=False)
    transfer_to = field.CharField(max_length=500, required=False, allow_blank=True)
    at_bar = field.BooleanField(required=False)
    by_card = field.BooleanField(required=False, help_text="It needs a Stripe account.")
    week_limit = MoneyField(required=False, allow_null=True)
    month_limit = MoneyField(required=False, allow_null=True)
    asks_phone = field.BooleanField(required=False)
    asks_address = field.BooleanField(required=False)
    asks_birth_date = field.BooleanField(required=False)
    regions = field.ListField(
        child=field.CharField(max_length=100),
        max_length=100,
        required=False,
        help_text="Sell only in these provinces or states, such as CA-ON. Empty is anywhere.",
    )


class NewRefund(Shape):
    order = field.CharField(max_length=20, required=False, help_text="Its reference.")
    sale = CountField(max_value=2**63 - 1, required=False)
    amount = MoneyField(required=False, allow_null=True, help_text="Without it, all that is owed.")
    paid_by = field.ChoiceField(PaidBy.choices)


class RefundAnswer(Shape):
    id = field.IntegerField()
    amount = field.CharField()


class RefundableSale(SaleAnswer):
    refund_due = field.CharField()


class RefundList(Shape):
    count = field.IntegerField()
    total = field.CharField()
    orders = ListedOrder(many=True)
    sales = RefundableSale(many=True)


def order_body(order: Order) -> dict[str, Any]:
    text = order.lottery.currency.text
    return {
        "reference": order.reference,
        "status": order.status,
        "week": order.week.number,
        "tickets": order.tickets,
        "amount": text(order.amount),
        "pay_by": order.pay_by,
        "received": text(order.received),
        "to_pay": text(order.to_pay),
        "refund_due": text(order.refund_due),
        "is_queued": order.is_queued,
        "placed_at": timestamp(order.placed_at),
    }


def placed_order(order: Order) -> dict[str, Any]:
    return order_body(order) | {
        "url": order.url,
        "transfer_to": terms_of(order.lottery).transfer_to,
    }


def listed_order(order: Order) -> dict[str, Any]:
    return order_body(order) | {"name": order.buyer.name, "email": order.buyer.contact}


def full_order(order: Order) -> dict[str, Any]:
    return listed_order(order) | {"sales": [sale_body(sale) for sale in sales_of(order)]}


def terms_body(lottery: Lottery) -> dict[str, Any]:
    terms, text = terms_of(lottery), lottery.currency.text
    return {
        "takes_orders": lottery.takes_orders,
        "transfer_to": terms.transfer_to,
        "at_bar": terms.at_bar,
        "by_card": terms.by_card,
        "week_limit": terms.week_limit and text(terms.week_limit),
        "month_limit": terms.month_limit and text(terms.month_limit),
        "asks_phone": terms.asks_phone,
        "asks_address": terms.asks_address,
        "asks_birth_date": terms.asks_birth_date,
        "regions": terms.regions,
    }
