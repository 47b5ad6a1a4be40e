"""Who has asked not to be sold tickets."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from lottery.errors import Conflict
from lottery.weeks.models import Lottery
from tickets.buyers.contacts import contact_keys
from tickets.buyers.models import Exclusion, ExclusionQuerySet


def exclusions_of(organisation_id: int) -> ExclusionQuerySet:
    return Exclusion.objects.in_force().filter(organisation_id=organisation_id)


def is_excluded(lottery: Lottery, keys: Sequence[str]) -> bool:
    return bool(keys) and exclusions_of(lottery.organisation_id).filter(keys__overlap=keys).exists()


def refuse_if_excluded(lottery: Lottery, contact: str) -> None:
    if is_excluded(lottery, contact_keys(contact)):
        detail = _("Nothing was sold: this person has asked not to be sold tickets.")
        raise Conflict("self_excluded", detail, field="contact")
