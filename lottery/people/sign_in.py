"""Checking a password, at a rate that stops guessing and never locks a hall out.

Wrong guesses count against the account that they aim at. A browser that has signed in to that
account before has its own count, so nobody else on the hall's Wi-Fi can lock it out.
"""

import secrets
from contextlib import ExitStack
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from lottery.accounts.models import User
from lottery.errors import BadInput
from lottery.people.users import find_user
from lottery.web.limits import Limit, visitor

FROM_ONE_PLACE = Limit("password-here", 10, minutes=15)
FROM_ANYWHERE = Limit("password-anywhere", 100, minutes=60)
# Hashing a password is slow on purpose, so even guesses at made-up accounts have a ceiling.
AT_ANY_ACCOUNT = Limit("password-any-account", 1000, minutes=10)
BROWSER_KNOWN_FOR = timedelta(days=365)


def authenticate(request: HttpRequest, *, email: str, password: str) -> User:
    """Call it outside a transaction, so that a wrong guess stays counted."""
    user = find_user(email)
    account = user.pk if user else email.upper()
    with ExitStack() as guesses:
        if browser := user and _known_browser(request, user):
            guesses.enter_context(FROM_ONE_PLACE.guessing(account, browser))
        else:
            guesses.enter_context(FROM_ONE_PLACE.guessing(account, visitor(request)))
            guesses.enter_context(FROM_ANYWHERE.guessing(account))
            guesses.enter_context(AT_ANY_ACCOUNT.guessing(visitor(request)))
        if user is None:
            # An unknown address takes as long as a wrong password.
            make_password(password)
        if user is None or not user.check_password(password):
            raise BadInput(None, _("The email address or the password is wrong."))
    return user


def confirm_password(user: User, password: str) -> None:
    """Before a change that someone at an unlocked phone must not be able to make."""
    with FROM_ONE_PLACE.guessing(user.pk, "signed in"):
        if not user.check_password(password):
            raise BadInput("current_password", _("That is not your current password."))


def remember_browser(request: HttpRequest, response: HttpResponseBase, user: User) -> None:
    response.set_signed_cookie(
        _cookie(user),
        secrets.token_urlsafe(12),
        max_age=BROWSER_KNOWN_FOR,
        path="/sign-in/",
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )


def _known_browser(request: HttpRequest, user: User) -> str | None:
    return request.get_signed_cookie(_cookie(user), default=None, max_age=BROWSER_KNOWN_FOR)


def _cookie(user: User) -> str:
    """The name is part of what is signed, so one account's cookie is no use for another."""
    return f"known-{user.pk}"
