"""What every mail to a buyer shares, and the one that carries their tickets."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

from django.conf import settings
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from lottery import formats
from lottery.errors import BadInput
from lottery.languages import offered, speaking
from lottery.outbox.mail import send_later
from lottery.weeks.models import Lottery, Week
from tickets.buyers.contacts import email_in
from tickets.sales.models import Sale, SaleStatus


def in_language(language: str, lottery: Lottery) -> AbstractContextManager[None]:
    """The buyer's, or else the venue's."""
    return speaking(offered(language, lottery.locale))


def check_plain_address(email: str) -> None:
    if email_in(email) != email:
        raise BadInput("email", _("Give a plain email address, such as name@example.org."))


def write_to(
    contact: str, lottery: Lottery, subject: str, paragraphs: Iterable[str], **options: Any
) -> None:
    """It quotes nothing that a visitor typed, since they may have typed another's address."""
    if not (address := email_in(contact)):
        return
    licence = lottery.licence_number and _("Licence %s") % lottery.licence_number
    signature = [
        lottery.organisation.name,
        lottery.contact,
        licence,
        _("You must be %(age)s or over to play.") % {"age": lottery.minimum_age},
        lottery.help_line,
        _("This message is machine-translated.") if get_language() != "en" else "",
    ]
    send_later(
        organisation=lottery.organisation,
        recipient=address,
        subject=f"{lottery.name}: {subject}",
        text="\n\n".join(filter(None, [*paragraphs, lines("-- ", *signature)])) + "\n",
        **options,
    )


def lines(*some: str | None) -> str:
    return "\n".join(filter(None, some))


def fact(label: str, value: object) -> str:
    return _("%(label)s: %(value)s") % {"label": label, "value": value} if value else ""


def send_receipt(sale: Sale) -> None:
    if not (settings.MAIL_CONFIGURED and sale.buyer):
        return
    lottery, week = sale.lottery, sale.week
    with in_language(sale.buyer.language, lottery):
        facts = lines(
            fact(_("Tickets"), sale),
            fact(_("Check code"), sale.code),
            fact(_("Envelope"), sale.envelope),
            fact(_("Price"), formats.money(sale.amount, lottery)),
            fact(_("Draw"), week.draws_at and formats.when(week.draws_at, lottery)),
            fact(_("Place"), lottery.place),
        )
        paragraphs = [
            _("Thank you. You are in the draw for week %d.") % week.number,
            facts,
            lines(_("This link shows whether you have won:"), sale.receipt_url),
            _("Keep the link and check code to yourself: they show that the tickets are yours."),
        ]
        subject = _("your tickets for week %d") % week.number
        write_to(sale.buyer.contact, lottery, subject, paragraphs)


def send_refund_notices(week: Week) -> None:
    """To everyone who can be reached, once a week has been called off."""
    if not settings.MAIL_CONFIGURED:
        return
    lottery = week.lottery
    refunded = lottery.sales.filter(week=week, status=SaleStatus.REFUNDED, amount__gt=0)
    for sale in refunded.filter(buyer__contact__contains="@").select_related("buyer"):
        assert sale.buyer
        with in_language(sale.buyer.language, lottery):
            news = _(
                "The draw for week %(week)d was called off, so we owe you the %(amount)s that you"
                " paid for %(tickets)s. To have it back, contact %(contact)s."
            ) % {
                "week": week.number,
                "amount": formats.money(sale.amount, lottery),
                "tickets": sale,
                "contact": lottery.contact or lottery.organisation.name,
            }
            paragraphs = [news, lines(_("You can check it here:"), sale.receipt_url)]
            write_to(sale.buyer.contact, lottery, _("the draw was called off"), paragraphs)
