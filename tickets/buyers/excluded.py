"""Who has asked not to be sold tickets."""

from collections.abc import Sequence

from django.db.models import Expression
from django.utils.translation import gettext as _

from lottery.errors import Conflict
from lottery.prepared import Query, given
from lottery.weeks.models import Lottery
from tickets.buyers.contacts import contact_keys
from tickets.buyers.models import Exclusion, ExclusionQuerySet


def exclusions_of(organisation_id: int | Expression) -> ExclusionQuerySet:
    return Exclusion.objects.in_force().filter(organisation_id=organisation_id)


_MATCHING = Query(lambda: exclusions_of(given("owner")).filter(keys__overlap=given("keys")))


def excluded_among(lottery: Lottery, keys: Sequence[str]) -> set[str]:
    found = _MATCHING.all(owner=lottery.organisation_id, keys=list(keys)) if keys else []
    return {key for exclusion in found for key in exclusion.keys}.intersection(keys)


def is_excluded(lottery: Lottery, keys: Sequence[str]) -> bool:
    return bool(excluded_among(lottery, keys))


def self_excluded() -> Conflict:
    detail = _("Nothing was sold: this person has asked not to be sold tickets.")
    return Conflict("self_excluded", detail, field="contact")


def refuse_if_excluded(lottery: Lottery, contact: str) -> None:
    if is_excluded(lottery, contact_keys(contact)):
        raise self_excluded()
