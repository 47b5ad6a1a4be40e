import hashlib
import secrets

from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from lottery.accounts.actor import Actor
from lottery.accounts.models import Membership, Token


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue_token(*, membership: Membership, name: str) -> str:
    """The secret is returned once, and never stored."""
    secret = "cta_" + secrets.token_urlsafe(32)
    Token.objects.create(membership=membership, name=name, digest=digest(secret))
    return secret


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, Actor]:
        scheme, _space, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            raise AuthenticationFailed(_("Send a token, as “Authorization: Bearer TOKEN”."))
        membership = Membership.objects.filter(tokens__digest=digest(secret.strip())).first()
        if membership is None:
            raise AuthenticationFailed(_("This token is unknown or has been revoked."))
        return None, Actor.of(membership)

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
