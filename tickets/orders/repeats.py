"""Telling new money from money that has been recorded already."""

from django.utils.translation import gettext as _

from lottery import formats
from lottery.errors import BadInput, Conflict
from tickets.orders.finding import find_order, payments_of, standing_payments
from tickets.orders.models import Order, Payment, PaymentName


def named_elsewhere(order: Order, payment_id: str) -> Payment | None:
    """The payment of that name that stands on another order. One taken back here is refused."""
    if not payment_id:
        return None
    names = PaymentName.objects.filter(lottery=order.lottery, name=payment_id)
    name = names.select_related("payment__order").first()
    if name is None:
        return None
    own = [p for p in payments_of(order) if p.payment_id == payment_id or p == name.payment]
    if own:
        if not set(own) & set(standing_payments(order)):
            detail = _(
                "Payment %(name)s was taken back from order %(order)s. If the money is there after"
                " all, confirm it on the order's page."
            )
            raise Conflict("payment_taken_back", detail % {"name": payment_id, "order": order})
        return None
    # Data from before names were unique may hold this one on several orders.
    doubles = Payment.objects.filter(payment_id=payment_id, order__lottery=order.lottery)
    for payment in (name.payment, *doubles.exclude(payment_id="").filter(other_order=None)):
        payment.order = find_order(order.lottery, payment.order.reference)
        if payment in standing_payments(payment.order):
            return payment
    return None


def already_used(payment: Payment, payment_id: str) -> Conflict:
    detail = _(
        "Payment %(name)s is already recorded, as %(amount)s on order %(order)s. What it left over"
        " can pay another order from that order's page."
    ) % {
        "name": payment_id,
        "amount": formats.money(payment.amount, payment.order.lottery),
        "order": payment.order,
    }
    return Conflict("payment_used", detail, field="payment_id")


def repeated(
    order: Order, amount: int | None, payment_id: str, number: int | None, paid_by: str = ""
) -> Payment | None:
    """The order's own payment that a confirmation repeats, if it repeats one."""
    earlier = standing_payments(order)
    if number and number > len(earlier) + 1:
        raise BadInput("number", _("The next payment is number %d.") % (len(earlier) + 1))
    later_names = {}
    if payment_id and earlier:
        later_names = dict(
            PaymentName.objects.filter(payment__in=earlier).values_list("payment", "name")
        )
    names = {payment: payment.payment_id or later_names.get(payment.pk) for payment in earlier}
    same = [payment for payment in earlier if payment_id and names[payment] == payment_id]
    if same and same[0].other_order_id:
        # The amount that comes with it may be the whole transfer's.
        return same[0]
    if not same and number:
        same = earlier[number - 1 : number]
    elif not same:
        # Staff may have confirmed by hand the very transfer that the bank now reports.
        same = [p for p in earlier if not (payment_id and (names[p] or p.other_order_id))]
    fitting = [p for p in same if (p.amount == amount if amount else not order.to_pay)]
    if number and paid_by and not payment_id:
        # Cash in a seller's hand isn't the card payment or transfer that came meanwhile.
        fitting = [p for p in fitting if p.paid_by == paid_by]
    if same and not fitting:
        detail = _(
            "Order %(order)s already has a payment of %(amount)s. If more has arrived, confirm it"
            " as payment number %(number)d."
        ) % {
            "order": order,
            "amount": formats.money(same[-1].amount, order.lottery),
            "number": len(earlier) + 1,
        }
        raise Conflict("already_confirmed", detail)
    return next(iter(fitting), None)
