"""The emailed link to My tickets. Whoever can read a mailbox is its owner."""

from datetime import timedelta

from django.core import signing
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from lottery import clock
from lottery.errors import NotFound
from lottery.outbox.mail import require_mail_server
from lottery.web.address import public_url
from lottery.web.limits import Limit
from lottery.weeks.models import Lottery
from tickets.buyers.contacts import contact_keys
from tickets.buyers.mail import check_plain_address, in_language, lines, write_to

LIFE = timedelta(hours=24)
REQUESTS = Limit("my_tickets", 300, minutes=10)
REQUESTS_EACH = Limit("my_tickets_of_one", 3, minutes=60)
REQUESTS_DAILY = Limit("my_tickets_of_one_daily", 8, minutes=24 * 60)


def require_mail(lottery: Lottery) -> None:
    lottery.require_real()
    require_mail_server()


@transaction.atomic
def send_link(*, lottery: Lottery, email: str, language: str = "") -> None:
    """It reads no buyer and mails any address, so neither its answer nor its time tells a thing."""
    require_mail(lottery)
    check_plain_address(email)
    for limit in (REQUESTS_EACH, REQUESTS_DAILY):
        limit.spend(lottery.organisation_id, contact_keys(email))
    until = int((clock.now() + LIFE).timestamp())
    secret = _signer(lottery).sign_object([email, until])
    link = public_url(reverse("my-tickets", args=[lottery.slug, secret]))
    with in_language(language, lottery):
        paragraphs = [
            lines(_("See your tickets, results and limits:"), link),
            _("This link works for 24 hours. Keep it to yourself."),
            _("If you didn't ask for this, do nothing, and you won't hear from us."),
        ]
        write_to(email, lottery, _("your link to My tickets"), paragraphs, keep_for=LIFE)


def owner_of(lottery: Lottery, secret: str) -> str:
    """The address to which this link was sent."""
    lottery.require_real()
    try:
        email, until = _signer(lottery).unsign_object(secret)
    except signing.BadSignature:
        email, until = "", 0
    if until < clock.now().timestamp():
        raise NotFound(_("This link no longer works. Ask for a new one."))
    return str(email)


def _signer(lottery: Lottery) -> signing.Signer:
    return signing.Signer(salt=f"my tickets {lottery.organisation.slug}", sep=".")
