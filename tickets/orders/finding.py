"""Finding orders by what a bank statement or a buyer at the bar gives."""

import re
import secrets

from django.db.models import Q
from django.utils.translation import gettext as _

from lottery.errors import NotFound
from lottery.weeks.models import Lottery
from tickets.orders.models import Order, OrderQuerySet

# Nothing that is misread for something else, and no vowels to spell a word with.
ALPHABET = "23456789BCDFGHJKMNPQRSTVWXYZ"
LENGTH = 6


def new_reference() -> str:
    """Unique among all lotteries, since several may share a bank account."""
    while True:
        reference = "".join(secrets.choice(ALPHABET) for _place in range(LENGTH))
        if not Order.objects.filter(reference=reference).exists():
            return reference


def orders_of(lottery: Lottery) -> OrderQuerySet:
    return lottery.orders.with_money().select_related("week", "buyer").order_by("-pk")


def find_order(lottery: Lottery, reference: str) -> Order:
    if order := orders_of(lottery).filter(reference=_squeezed(reference)).first():
        return order
    raise NotFound(_("This lottery has no order with that reference."))


def own_order(lottery: Lottery, token: str) -> Order:
    if order := orders_of(lottery).filter(token=token).first():
        return order
    raise NotFound(_("We can't find that order. Check the link, or ask at the bar."))


def matching(words: str) -> Q:
    """Part of a reference, name or address, or a transfer's message that holds a reference."""
    if not words.split():
        return Q()
    person = Q()
    for word in words.split()[:8]:
        person &= Q(buyer__name__icontains=word) | Q(buyer__contact__icontains=word)
    squeezed = _squeezed(words[:500])
    inside = [squeezed[i : i + LENGTH] for i in range(len(squeezed))]
    return person | Q(reference__in=inside) | Q(reference__startswith=squeezed or "-")


def _squeezed(text: str) -> str:
    return re.sub("[^0-9A-Z]", "", text.upper())
