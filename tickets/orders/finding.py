"""Finding orders by what a bank statement or a buyer at the bar gives."""

import re
import secrets

from django.db.models import Q
from django.db.models.expressions import RawSQL
from django.utils.translation import gettext as _

from lottery.errors import NotFound
from lottery.ledger.models import BY_STRIPE
from lottery.prepared import Query, given
from lottery.weeks.models import Lottery
from tickets.orders.models import Order, OrderQuerySet, Payment
from tickets.sales.finding import ways_to_a_buyer
from tickets.sales.models import Sale

# Nothing that is misread for something else, and no vowels to spell a word with.
ALPHABET = "23456789BCDFGHJKMNPQRSTVWXYZ"
LENGTH = 6


def _orders(**wanted: object) -> Query[Order]:
    def rows() -> OrderQuerySet:
        return Order.objects.with_money().filter(**wanted).order_by("-pk")

    money = ("received", "refunded", "spent", "credit", "has_payments")
    return Query(rows, "week", "buyer", extras=money)


_BY_REFERENCE, _BY_TOKEN = _orders(reference=given("value")), _orders(token=given("value"))
_BY_IDS = _orders(pk__in=RawSQL("SELECT unnest(%%(ids)s::bigint[])", []))
_PAYMENTS = Query(lambda: Payment.objects.filter(order=given("order")))
_SALES = Query(lambda: Sale.objects.filter(buyer=given("buyer")).order_by("pk"), "week")


def new_reference() -> str:
    """Unique among all lotteries, since several may share a bank account."""
    while True:
        reference = "".join(secrets.choice(ALPHABET) for _place in range(LENGTH))
        if not _BY_REFERENCE.first(value=reference):
            return reference


def orders_of(lottery: Lottery) -> OrderQuerySet:
    return lottery.orders.with_money().select_related("week", "buyer").order_by("-pk")


def orders_with_ids(lottery: Lottery, ids: list[int]) -> list[Order]:
    """As `orders_of`, for the list that a seller comes back to after each payment."""
    return [order for order in _BY_IDS.all(ids=ids) if _of(lottery, order)] if ids else []


def find_order(lottery: Lottery, reference: str) -> Order:
    if order := _of(lottery, _BY_REFERENCE.first(value=squeezed(reference))):
        return order
    raise NotFound(_("This lottery has no order with that reference."))


def own_order(lottery: Lottery, token: str) -> Order:
    if order := _of(lottery, _BY_TOKEN.first(value=token)):
        return order
    raise NotFound(_("We can't find that order. Check the link, or ask at the bar."))


def payments_of(order: Order) -> list[Payment]:
    return _PAYMENTS.all(order=order.pk)


def standing_payments(order: Order) -> list[Payment]:
    """Money that came to the order, and wasn't taken back."""
    standing: list[Payment] = []
    for payment in payments_of(order) if order.has_payments else ():
        if payment.undoes_id:
            standing = [other for other in standing if other.pk != payment.undoes_id]
        elif payment.amount > 0:
            standing.append(payment)
        elif not payment.other_order_id:
            standing = standing[:-1]
    return standing


def card_money(order: Order) -> int:
    """What a card paid online, and hasn't had back. Any refund goes to that card first."""
    paid = sum(each.amount for each in standing_payments(order) if each.paid_by == BY_STRIPE)
    back = order.refunds.filter(paid_by=BY_STRIPE) if paid else ()
    return paid - sum(each.amount for each in back)


def sales_of(order: Order) -> list[Sale]:
    sales = _SALES.all(buyer=order.buyer_id)
    for sale in sales:
        sale.lottery = order.lottery
    return sales


def _of(lottery: Lottery, order: Order | None) -> Order | None:
    if order is None or order.lottery_id != lottery.pk:
        return None
    order.lottery = order.week.lottery = lottery
    return order


def ways_to_an_order(words: str) -> list[Q]:
    """Part of a reference, name or address, or a transfer's message that holds a reference."""
    if not words.split():
        return []
    plain = squeezed(words[:500])
    inside = [plain[i : i + LENGTH] for i in range(len(plain))]
    return [
        *ways_to_a_buyer(words),
        Q(reference__in=inside) | Q(reference__startswith=plain or "-"),
    ]


def matching(words: str) -> Q:
    """The same as one filter, for a few orders."""
    return Q(*ways_to_an_order(words), _connector=Q.OR)


def squeezed(text: str) -> str:
    return re.sub("[^0-9A-Z]", "", text.upper())
