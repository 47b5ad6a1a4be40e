"""API tokens. Each acts as one member, with whatever role and lotteries they have now."""

import hashlib
import secrets

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from lottery import prepared
from lottery.accounts.actor import Actor, as_reach
from lottery.accounts.models import Membership, Organisation, Role, Token
from lottery.activity.log import record
from lottery.errors import Conflict, Forbidden, NotFound
from lottery.people.members import members_of

MOST_TOKENS = 100

_HOLDER = """
SELECT user_id, organisation_id, role, reach FROM lottery_token
JOIN lottery_membership member ON member.id = membership_id WHERE digest = %s
"""


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue_token(*, membership: Membership, name: str) -> str:
    """The secret is returned once, and never stored."""
    secret = "cta_" + secrets.token_urlsafe(32)
    Token.objects.create(membership=membership, name=name, digest=digest(secret))
    return secret


@transaction.atomic
def create_token(*, organisation: Organisation, name: str, by: Actor) -> tuple[Token, str]:
    """People make tokens only for themselves, so the log says truly who acted."""
    by.require_role(by.role, organisation)
    own = organisation.memberships.filter(user__in=[by.user_id], ends_at=None)
    membership = own.select_for_update().first()
    if membership is None:
        raise Forbidden(_("A volunteer can't make API tokens."))
    if membership.tokens.count() >= MOST_TOKENS:
        raise Conflict("too_many_tokens", _("You have %d tokens. Revoke one first.") % MOST_TOKENS)
    secret = issue_token(membership=membership, name=name)
    token = Token.objects.get(digest=digest(secret))
    record(organisation, "token_created", by=by, token=token.pk)
    return token, secret


def visible_tokens(*, organisation: Organisation, by: Actor) -> QuerySet[Token]:
    tokens = Token.objects.filter(membership__in=members_of(organisation, by))
    if not by.can(Role.AUDITOR):
        tokens = tokens.filter(membership__user__in=[by.user_id])
    return tokens.select_related("membership__user").order_by("pk")


@transaction.atomic
def revoke_token(*, organisation: Organisation, token_id: int, by: Actor) -> None:
    by.require_role(by.role, organisation)
    token = visible_tokens(organisation=organisation, by=by).filter(pk=token_id).first()
    if token is None:
        raise NotFound(_("There is no such token. It may have been revoked already."))
    if token.membership.user_id != by.user_id:
        by.require_role(Role.MANAGER, organisation)
    token.delete()
    record(organisation, "token_revoked", by=by, token=token_id)


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, Actor] | None:
        scheme, _space, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        for user, organisation, role, reach in prepared.run(_HOLDER, [digest(secret.strip())]):
            return None, Actor(user, organisation, Role(role), as_reach(reach))
        raise AuthenticationFailed(_("This token is unknown or has been revoked."))

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
