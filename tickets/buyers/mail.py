"""What every mail to a buyer shares, and the one that carries their tickets."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from lottery.errors import BadInput
from lottery.languages import offered, speaking
from lottery.outbox.mail import compose, queue
from lottery.outbox.models import Mail
from lottery.web.address import public_url
from lottery.weeks.models import Lottery
from tickets.buyers.contacts import email_in


def in_language(language: str, lottery: Lottery) -> AbstractContextManager[None]:
    """The buyer's, or else the venue's."""
    return speaking(offered(language, lottery.locale))


def check_plain_address(email: str) -> None:
    if email_in(email) != email:
        raise BadInput("email", _("Give a plain email address, such as name@example.org."))


def write_to(
    contact: str, lottery: Lottery, subject: str, paragraphs: Iterable[str], **options: Any
) -> None:
    queue([mail_to(contact, lottery, subject, paragraphs, **options)])


def mail_to(
    contact: str, lottery: Lottery, subject: str, paragraphs: Iterable[str], **options: Any
) -> Mail | None:
    """It quotes nothing that a visitor typed, since they may have typed another's address."""
    if lottery.is_practice or not (address := email_in(contact)):
        return None
    licence = lottery.licence_number and _("Licence %s") % lottery.licence_number
    signature = [
        lottery.organisation.name,
        lottery.contact,
        licence,
        _("You must be %(age)s or over to play.") % {"age": lottery.minimum_age},
        lottery.said_help_line,
        _("This message is machine-translated.") if get_language() != "en" else "",
    ]
    return compose(
        organisation=lottery.organisation,
        recipient=address,
        subject=f"{lottery.name}: {subject}",
        text="\n\n".join(filter(None, [*paragraphs, lines("-- ", *signature)])) + "\n",
        language=get_language() or "en",
        **options,
    )


def my_tickets_link(lottery: Lottery) -> str:
    return lines(_("My tickets and limits:"), public_url(f"/l/{lottery.slug}/mine/"))


def lines(*some: str | None) -> str:
    return "\n".join(filter(None, some))


def fact(label: str, value: object) -> str:
    return _("%(label)s: %(value)s") % {"label": label, "value": value} if value else ""
