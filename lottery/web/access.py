"""The one way in which a route finds its lottery, and the rule that each route declares."""

from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Literal
from urllib.parse import urlsplit

from django.http import HttpRequest
from django.urls import resolve
from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation, Role
from lottery.errors import NotFound
from lottery.prepared import Query, given
from lottery.web.groups import GROUPED
from lottery.web.sharing import shared_when_busy
from lottery.weeks.models import Lottery

Who = Role | Literal["anyone", "signed_in", "member"]

_BY_SLUG = Query(lambda: Lottery.objects.filter(slug=given("slug")), "organisation")


@dataclass(frozen=True)
class Access:
    """Who may read a route (GET), and who may write to it. Auditors may read everything.

    Staff who are limited to chosen lotteries are kept from any other lottery's routes, and from
    each of the organisation's that needs a role.
    """

    read: Who
    write: Who
    # An organisation's route that lets them in, because it keeps them to their own part.
    narrowed: bool = False
    # A lottery's route that they may only read, because its writes reach beyond that lottery.
    shared: bool = False

    def needs(self, method: str | None) -> Who:
        return self.read if method in ("GET", "HEAD", "OPTIONS") else self.write

    def check(self, actor: Actor, method: str | None, thing: Organisation | Lottery) -> None:
        who = self.needs(method)
        auditing = method in ("GET", "HEAD") and actor.role == Role.AUDITOR
        role = who if isinstance(who, Role) and not auditing else actor.role
        if isinstance(thing, Organisation) and (self.narrowed or not isinstance(who, Role)):
            actor.require_role(role, thing)
        else:
            actor.require(role, thing)
        if self.shared and method == "POST":
            actor.require(role, Organisation(pk=actor.organisation_id))

    def is_read_only(self, actor: Actor) -> bool:
        lacks_role = isinstance(self.write, Role) and not actor.can(self.write)
        return lacks_role or (self.shared and actor.is_limited)


def is_beyond(actor: Actor | None, path: str) -> bool:
    """Whether a link leads to one of the organisation's pages that their limit keeps them from."""
    if not (actor and actor.is_limited):
        return False
    if "org" not in (match := resolve(urlsplit(path).path)).kwargs:
        return False
    access: Access = match.func.access  # type: ignore[attr-defined]
    return isinstance(access.read, Role) and not access.narrowed


def find_lottery(slug: str) -> Lottery:
    if lottery := _BY_SLUG.first(slug=slug):
        return lottery
    raise NotFound(_("There is no lottery at this address."))


def shared_lottery(slug: str) -> Lottery:
    """For a crowd's reads. Other threads have it too, so don't change it."""
    return shared_when_busy(("row", slug), partial(find_lottery, slug))


def lottery_for(request: HttpRequest, slug: str) -> Lottery:
    """A group reads whatever may have changed under its lock, so it can start from a shared row."""
    return copy(shared_lottery(slug)) if request.META.get(GROUPED) else find_lottery(slug)
