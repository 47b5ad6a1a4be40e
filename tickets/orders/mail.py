"""Telling a buyer how to pay, and what became of money that bought no tickets."""

from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from lottery import formats
from tickets.buyers.mail import fact, in_language, lines, write_to
from tickets.orders.models import Order, PayBy
from tickets.orders.standing import Note, Standing
from tickets.orders.telling import told
from tickets.orders.terms import terms_of


def tell_buyer(order: Order, subject: str = "", news: str = "", **options: Any) -> None:
    """How the order stands, after any `news`. With no news and no money to speak of, nothing."""
    # Someone who chose a card is paying this minute, and needs no mail on how to.
    is_to_pay = order.to_pay and order.pay_by != PayBy.CARD
    if not (settings.MAIL_CONFIGURED and (news or is_to_pay or order.credit > 0)):
        return
    with in_language(order.buyer.language, order.lottery):
        now = told(order)
        offers = now.standing.offers
        paragraphs = [
            news,
            *(_how_to_pay(order) if "pay" in offers else ()),
            *now.notes,
            _("If you would rather use it for the next draw, say so at this link.")
            if "move" in offers
            else "",
            lines(_("Your order:"), order.url),
        ]
        subject = subject or _subject(order, now.standing) % order.reference
        write_to(order.buyer.contact, order.lottery, subject, paragraphs, **options)


def _subject(order: Order, standing: Standing) -> str:
    if "pay" in standing.offers:
        return _("how to pay for order %s")
    if "refund_instead" in standing.offers and not order.is_waiting:
        return _("order %s is waiting for the next draw")
    if {Note.DUE_BACK, Note.TO_CARD} & set(standing.notes):
        return _("we owe you money on order %s")
    return _("a change to order %s")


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
        else lines(_("Pay by card here:"), order.url)
        if order.pay_by == PayBy.CARD
        else _("Pay at the bar, and quote the reference."),
        _("If you didn't place this order, do nothing. It expires by itself."),
    ]
