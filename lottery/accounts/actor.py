"""Who is acting, and what they may do."""

from dataclasses import dataclass
from typing import Protocol, Self

from django.utils.translation import gettext as _

from lottery.accounts.models import Membership, Organisation, Role
from lottery.errors import Forbidden, NotFound

_COVERS = {
    Role.MANAGER: set(Role),
    Role.HOST: {Role.HOST, Role.SELLER},
    Role.SELLER: {Role.SELLER},
    Role.AUDITOR: {Role.AUDITOR},
}


class Owned(Protocol):
    @property
    def organisation_id(self) -> int: ...


@dataclass(frozen=True)
class Actor:
    user_id: int | None
    organisation_id: int | None
    role: Role

    @classmethod
    def of(cls, membership: Membership) -> Self:
        return cls(membership.user_id, membership.organisation_id, Role(membership.role))

    def can(self, role: Role) -> bool:
        return role in _COVERS[self.role]

    def require(self, role: Role, thing: Organisation | Owned) -> None:
        """Another organisation's things don't exist, whatever the role."""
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
