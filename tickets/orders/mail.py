"""Telling a buyer how to pay, and what became of money that bought no tickets."""

from django.conf import settings
from django.utils.translation import gettext as _

from lottery import formats
from tickets.buyers.mail import fact, in_language, lines, write_to
from tickets.orders.models import Order, PayBy
from tickets.orders.terms import terms_of


def tell_buyer(order: Order) -> None:
    """An order that needs nothing more gets its receipt instead."""
    if not settings.MAIL_CONFIGURED:
        return
    lottery = order.lottery
    with in_language(order.buyer.language, lottery):
        credit = formats.money(order.credit, lottery)
        if order.is_queued:
            subject = _("order %s is waiting for the next draw")
            news = [_("We hold your %s, and will send your tickets when sales open.") % credit]
        elif order.to_pay:
            subject, news = _("how to pay for order %s"), _how_to_pay(order)
        elif order.refund_due:
            subject = _("we owe you money on order %s")
            news = [
                _("We hold %s of yours that has bought no tickets. It is due back to you.") % credit
            ]
            if not lottery.has_ended:
                news.append(_("If you would rather use it for the next draw, say so at this link."))
        else:
            return
        news.append(lines(_("Your order:"), order.url))
        write_to(order.buyer.contact, lottery, subject % order.reference, news)


def _how_to_pay(order: Order) -> list[str]:
    lottery, closes_at = order.lottery, order.week.closes_at
    transfer_to = terms_of(lottery).transfer_to if order.pay_by == PayBy.TRANSFER else ""
    return [
        _("You aren't in the draw yet. We send your tickets once your payment has arrived."),
        lines(
            fact(_("Reference"), order.reference),
            fact(_("Tickets"), order.tickets),
            fact(_("Received so far"), order.credit and formats.money(order.credit, lottery)),
            fact(_("To pay"), formats.money(order.to_pay, lottery)),
            fact(_("Pay by"), closes_at and formats.when(closes_at, lottery)),
        ),
        lines(_("Send a bank transfer, with the reference as its message:"), transfer_to)
        if transfer_to
        else _("Pay at the bar, and quote the reference."),
        _("If you didn't place this order, do nothing. It expires by itself."),
    ]
