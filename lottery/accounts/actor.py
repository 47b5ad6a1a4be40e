"""Who is acting, and what they may do."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol, Self

from django.utils.translation import gettext as _

from lottery.accounts.models import Membership, Organisation, Role
from lottery.errors import Forbidden, Limited, NotFound

_COVERS = {
    Role.MANAGER: set(Role),
    Role.HOST: {Role.HOST, Role.SELLER},
    Role.SELLER: {Role.SELLER},
    Role.AUDITOR: {Role.AUDITOR},
}


# The `series` of each lottery that someone is limited to, or None for the whole organisation.
Reach = frozenset[int] | None


def as_reach(stored: Iterable[int] | None) -> Reach:
    return None if stored is None else frozenset(stored)


def as_stored(reach: Reach) -> list[int] | None:
    return None if reach is None else sorted(reach)


class Owned(Protocol):
    @property
    def organisation_id(self) -> int: ...


@dataclass(frozen=True)
class Actor:
    user_id: int | None
    organisation_id: int | None
    role: Role
    reach: Reach = None

    @classmethod
    def of(cls, membership: Membership) -> Self:
        role, reach = Role(membership.role), as_reach(membership.reach)
        return cls(membership.user_id, membership.organisation_id, role, reach)

    @property
    def is_limited(self) -> bool:
        return self.reach is not None

    def can(self, role: Role) -> bool:
        return role in _COVERS[self.role]

    def reaches(self, thing: Organisation | Owned) -> bool:
        """Whatever isn't a lottery is the whole organisation's."""
        return self.reach is None or getattr(thing, "series", None) in self.reach

    def covers(self, reach: Reach) -> bool:
        return self.reach is None or (reach is not None and reach <= self.reach)

    def require(self, role: Role, thing: Organisation | Owned) -> None:
        self.require_role(role, thing)
        if self.reaches(thing):
            return
        if hasattr(thing, "series"):
            raise Limited(_("This isn't one of your lotteries. Ask a manager."))
        raise Limited(
            _("This is for the whole organisation, and you are limited to chosen lotteries.")
        )

    def require_role(self, role: Role, thing: Organisation | Owned) -> None:
        """For a caller that keeps limited staff to their own part by itself.

        Another organisation's things don't exist, whatever the role.
        """
        owner = thing.pk if isinstance(thing, Organisation) else thing.organisation_id
        if self is not SYSTEM and owner != self.organisation_id:
            raise NotFound(_("There is nothing at this address."))
        if not self.can(role):
            raise Forbidden(
                _("This needs the role “%(needed)s”, and yours is “%(held)s”. Ask a manager.")
                % {"needed": role.label, "held": self.role.label}
            )


# The schedule, and commands run on the server itself.
SYSTEM = Actor(user_id=None, organisation_id=None, role=Role.MANAGER)
