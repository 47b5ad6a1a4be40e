"""The list of people who may not play, and whether a name is on it."""

import re
import unicodedata

from django.utils.translation import gettext as _

from draws.ineligible.models import IneligiblePerson
from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation, Role
from lottery.activity.log import record
from lottery.errors import BadInput, NotFound


def name_words(name: str) -> frozenset[str]:
    """A name without its case, accents, punctuation or order."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    bare = "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’")
    return frozenset(re.findall(r"\w+", bare))


def ineligible_match(organisation_id: int, *names: str) -> IneligiblePerson | None:
    """A middle name on either side doesn't hide a match."""
    for person in IneligiblePerson.objects.filter(organisation_id=organisation_id):
        listed = name_words(person.name)
        for words in filter(None, map(name_words, names)):
            shorter, longer = sorted((words, listed), key=len)
            if words == listed or (len(shorter) > 1 and shorter <= longer):
                return person
    return None


def list_as_ineligible(
    *, organisation: Organisation, name: str, by: Actor, reason: str = ""
) -> IneligiblePerson:
    by.require(Role.MANAGER, organisation)
    if not name_words(name):
        raise BadInput("name", _("Give the person's name."))
    record(organisation, "ineligible_added", by=by)
    return organisation.ineligible.create(name=name, reason=reason)


def unlist_as_ineligible(*, organisation: Organisation, person_id: int, by: Actor) -> None:
    by.require(Role.MANAGER, organisation)
    if not organisation.ineligible.filter(pk=person_id).delete()[0]:
        raise NotFound(_("That person isn't on the list."))
    record(organisation, "ineligible_removed", by=by)
