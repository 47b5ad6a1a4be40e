"""What a lottery may ask of a buyer besides a name and an email, and where it may sell."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from django.utils.translation import gettext as _

from lottery.errors import BadInput, Conflict
from lottery.weeks.models import Lottery
from tickets.buyers.contacts import contact_keys
from tickets.orders.models import BuyerDetails, OrderTerms
from tickets.orders.regions import names_of, seems_outside
from tickets.sales.models import Buyer

ADDRESS = ("street", "town", "region", "postcode")
DETAILS = ("phone", *ADDRESS, "born_on")
OLDEST = 120


def details_asked(terms: OrderTerms) -> list[str]:
    return [
        *["phone"] * terms.asks_phone,
        *ADDRESS * bool(terms.asks_address or terms.regions),
        *["born_on"] * terms.asks_birth_date,
    ]


def details_of(buyer: Buyer) -> dict[str, Any]:
    """What they gave with that order. An order that repeats it takes these as its `details`."""
    row = BuyerDetails.objects.filter(buyer=buyer).values(*DETAILS).first() or {}
    return {name: value for name, value in row.items() if value}


def keys_of(buyer: Buyer) -> list[str]:
    """With the phone number that they gave, by which they may have been excluded."""
    phones = BuyerDetails.objects.filter(buyer=buyer).values_list("keys", flat=True)
    return [*buyer.keys, *(phones.first() or ())]


def with_their_addresses(organisation_id: int, keys: set[str]) -> set[str]:
    """These keys, and the email addresses of whoever has ordered with one as their phone number."""
    theirs = BuyerDetails.objects.filter(
        keys__overlap=list(keys), buyer__order__lottery__organisation=organisation_id
    )
    return keys.union(*theirs.values_list("buyer__keys", flat=True))


def checked_details(
    lottery: Lottery, terms: OrderTerms, given: Mapping[str, Any], ip_address: str, today: date
) -> BuyerDetails | None:
    """Not yet saved. Whatever the lottery doesn't ask for is dropped."""
    if not (asked := details_asked(terms)):
        return None
    for name in asked:
        if not given.get(name):
            label = BuyerDetails._meta.get_field(name).verbose_name  # type: ignore[union-attr]
            raise BadInput(name, _("This lottery also asks for: %s.") % label)
    details = BuyerDetails(**{name: given[name] for name in asked})
    details.keys = [key for key in contact_keys(details.phone) if key.isdigit()]
    if details.phone and not details.keys:
        raise BadInput("phone", _("Give the whole phone number, with its area code."))
    if born := details.born_on:
        age = today.year - born.year - ((today.month, today.day) < (born.month, born.day))
        if not 0 <= age <= OLDEST:
            raise BadInput("born_on", _("Check the year of your birth."))
        if age < lottery.minimum_age:
            detail = _("You must be %(age)s or over to play.") % {"age": lottery.minimum_age}
            raise BadInput("born_on", detail)
    if terms.regions:
        details.region = details.region.upper()
        only = _("Tickets are sold online only in: %s.") % names_of(terms.regions)
        if details.region not in terms.regions:
            raise Conflict("outside_region", only, field="region")
        if seems_outside(ip_address, terms.regions):
            why = _(
                "Your connection seems to be somewhere else. If you are here, switch off any VPN, "
                "try another network, or buy in person."
            )
            raise Conflict("outside_region", f"{only} {why}")
    return details
