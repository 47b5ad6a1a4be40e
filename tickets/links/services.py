"""Named links to the public page, by which an order says what brought its buyer."""

from django.db import transaction
from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation, Role
from lottery.activity.log import record
from lottery.errors import Conflict, NotFound
from lottery.slugs import free_slug
from lottery.weeks.models import Lottery
from tickets.links.models import NamedLink, Via


def links_of(lottery: Lottery) -> list[NamedLink]:
    return list(NamedLink.objects.filter(organisation=lottery.organisation_id))


def link_names(lottery: Lottery) -> dict[str, str]:
    """By code, with the app's own."""
    own = {via.value: str(via.label) for via in Via}
    return own | {link.code: link.name for link in links_of(lottery)}


def known_code(lottery: Lottery, code: str) -> str:
    """Or nothing: a mangled link mustn't stop an order."""
    return code if not code or code in Via.values or code in link_names(lottery) else ""


def find_link(lottery: Lottery, link_id: int) -> NamedLink:
    if link := NamedLink.objects.filter(organisation=lottery.organisation_id, pk=link_id).first():
        return link
    raise NotFound(_("There is no such link."))


@transaction.atomic
def make_link(*, lottery: Lottery, name: str, by: Actor) -> NamedLink:
    _begin(lottery, by)
    code = free_slug(name, link_names(lottery), otherwise="link")
    return _save(lottery, NamedLink(organisation=lottery.organisation, code=code), name, by)


@transaction.atomic
def change_link(
    *,
    lottery: Lottery,
    link_id: int,
    by: Actor,
    name: str | None = None,
    is_retired: bool | None = None,
) -> NamedLink:
    by.require(Role.MANAGER, lottery.organisation)
    _begin(lottery, by)
    link = find_link(lottery, link_id)
    link.is_retired = link.is_retired if is_retired is None else is_retired
    return _save(lottery, link, name or link.name, by)


def _begin(lottery: Lottery, by: Actor) -> None:
    by.require(Role.MANAGER, lottery)
    lottery.require_real()
    Organisation.objects.select_for_update(no_key=True).get(pk=lottery.organisation_id)


def _save(lottery: Lottery, link: NamedLink, name: str, by: Actor) -> NamedLink:
    others = [each.casefold() for code, each in link_names(lottery).items() if code != link.code]
    if name != link.name and name.casefold() in others:
        detail = _("There is already a link called “%s”. Use that one, or another name.") % name
        raise Conflict("link_exists", detail, field="name")
    kind = "made" if link.pk is None else "retired" if link.is_retired else "changed"
    link.name = name
    link.save()
    record(lottery, "named_link", by=by, kind=kind, name=name, code=link.code)
    return link
