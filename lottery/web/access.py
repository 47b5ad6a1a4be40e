"""The one way in which a route finds its lottery, and the rule that each route declares."""

from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Literal

from django.http import HttpRequest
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
    """Who may read a route (GET), and who may write to it. Auditors may read everything."""

    read: Who
    write: Who

    def needs(self, method: str | None) -> Who:
        return self.read if method in ("GET", "HEAD", "OPTIONS") else self.write

    def check(self, actor: Actor, method: str | None, thing: Organisation | Lottery) -> None:
        who = self.needs(method)
        auditing = method in ("GET", "HEAD") and actor.role == Role.AUDITOR
        actor.require(who if isinstance(who, Role) and not auditing else actor.role, thing)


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
