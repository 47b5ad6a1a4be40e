"""An account is one person, who may belong to several organisations."""

import secrets
from typing import Any

from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from lottery.accounts.actor import Actor
from lottery.accounts.models import VOLUNTEER_DOMAIN, Link, Purpose, User
from lottery.activity.log import record
from lottery.errors import BadInput

LONGEST_ADDRESS = 254


def find_user(email: str, *, lock: bool = False) -> User | None:
    users = User.objects.select_for_update() if lock else User.objects.all()
    return users.filter(email__iexact=email).first()


def check_address(email: str) -> None:
    try:
        validate_email(email)
        if len(email) > LONGEST_ADDRESS or email.lower().endswith(VOLUNTEER_DOMAIN):
            raise ValidationError("unusable")
    except ValidationError:
        raise BadInput("email", _("Enter an email address, such as pat@example.org.")) from None


def check_strength(password: str, user: User) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise BadInput("password", " ".join(error.messages)) from None


def create_user(*, email: str, name: str, password: str, is_operator: bool = False) -> User:
    check_address(email)
    user = User(email=email, name=name, is_operator=is_operator)
    check_strength(password, user)
    user.set_password(password)
    _save(user)
    return user


def create_volunteer(name: str) -> User:
    """Someone known only by name. With no address or password, they can't sign in."""
    email = secrets.token_hex(12) + VOLUNTEER_DOMAIN
    return User.objects.create(email=email, name=name, password=make_password(None))


@transaction.atomic
def change_details(*, user: User, name: str, email: str) -> None:
    check_address(email)
    if (name, email) == (user.name, user.email):
        return
    withdraw_reset_links(user)
    _save(User(pk=user.pk, name=name, email=email), fields=["name", "email"])
    record_everywhere(user, "details_changed", kind="account")


def withdraw_reset_links(user: User) -> None:
    Link.objects.filter(purpose=Purpose.RESET, email__iexact=user.email).delete()


def record_everywhere(user: User, action: str, summary: str = "", **facts: Any) -> None:
    for member in user.memberships.select_related("organisation"):
        record(member.organisation, action, summary, by=Actor.of(member), **facts)


def _save(user: User, fields: list[str] | None = None) -> None:
    try:
        with transaction.atomic():
            user.save(update_fields=fields)
    except IntegrityError:
        raise BadInput("email", _("Another account has this email address.")) from None
