"""Saying at which outlet each seller sells. It regroups all of their sales, past ones too."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import BadInput
from lottery.weeks.models import Lottery
from office.counts.models import Pitch
from office.counts.slices import Way, counted, outlets_of, seller_names


class Placed(NamedTuple):
    seller: int
    name: str
    outlet: str


def placed(lottery: Lottery) -> list[Placed]:
    """Everyone who has sold in this lottery, by name."""
    keys = [key for key in counted(lottery).get(Way.SELLER, {}) if key.isdigit()]
    names, outlets = seller_names(keys), outlets_of(lottery)
    found = [Placed(int(key), names[key], outlets.get(key, "")) for key in keys]
    return sorted(found, key=lambda each: (each.name.casefold(), each.seller))


@transaction.atomic
def set_outlets(*, lottery: Lottery, outlets: Mapping[int, str], by: Actor) -> None:
    """By seller. A blank takes one away, and a seller who is left out stays where they are."""
    by.require(Role.MANAGER, lottery.organisation)
    lottery.require_real()
    known = {each.seller: each for each in placed(lottery)}
    if strangers := outlets.keys() - known.keys():
        raise BadInput("seller", _("Person %d has sold nothing in this lottery.") % min(strangers))
    pitches = Pitch.objects.filter(organisation=lottery.organisation_id)
    # "Corner shop" and "corner shop" are one outlet.
    others = pitches.exclude(seller__in=outlets).values_list("outlet", flat=True)
    spelt = {name.casefold(): name for name in others}
    for seller, typed in outlets.items():
        outlet = spelt.setdefault(typed.casefold(), typed)
        if outlet == known[seller].outlet:
            continue
        if outlet:
            where: dict[str, Any] = {"organisation": lottery.organisation, "seller_id": seller}
            Pitch.objects.update_or_create(**where, defaults={"outlet": outlet})
        else:
            pitches.filter(seller=seller).delete()
        record(lottery, "outlet_set", by=by, seller=known[seller].name, outlet=outlet or None)
