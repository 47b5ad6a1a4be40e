"""Sending a buyer their tickets again. They go only to the address that the sale holds."""

from collections.abc import Sequence

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import Conflict
from lottery.outbox.mail import queue, require_mail_server
from lottery.web.limits import Limit
from lottery.weeks.models import Lottery
from tickets.buyers.contacts import email_in
from tickets.sales.mail import receipt_mail
from tickets.sales.models import Sale, SaleStatus

RESENDS = Limit("resends", 5, minutes=60)


def can_resend(sale: Sale) -> bool:
    stands = sale.status == SaleStatus.SOLD and sale.token
    return bool(settings.MAIL_CONFIGURED and stands and _address(sale))


@transaction.atomic
def resend_tickets(*, lottery: Lottery, sales: Sequence[Sale], by: Actor) -> str:
    """Of one buyer. Returns the address."""
    by.require(Role.SELLER, lottery)
    require_mail_server()
    if not (sales := list(filter(can_resend, sales))):
        detail = _("Only tickets that stand, and whose buyer gave an email address, can be sent.")
        raise Conflict("nothing_to_send", detail)
    for sale in sales:
        RESENDS.spend(sale.token)
        queue([receipt_mail(sale, is_copy=True)])
        record(lottery, "tickets_resent", by=by, week=sale.week.number, tickets=str(sale))
    return _address(sales[0])


def _address(sale: Sale) -> str:
    return email_in(sale.buyer.contact) if sale.buyer else ""
