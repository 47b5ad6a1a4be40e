"""Two-step sign-in: codes from an authenticator app (RFC 6238), or one-time recovery codes."""

import base64
import re
import secrets
from urllib.parse import quote, urlencode

from django.db import transaction
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _
from django_otp.oath import TOTP

from lottery import clock
from lottery.accounts.models import User
from lottery.errors import BadInput, Conflict
from lottery.people.tokens import digest
from lottery.people.users import record_everywhere
from lottery.web.limits import Limit

ISSUER = "Chase the Ace"
RECOVERY_CODES = 10
# Only someone who knows the password gets to guess, so a stranger can't use these up.
CODE_GUESSES = Limit("second-factor", 10, minutes=60)
_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


def new_key() -> str:
    return base64.b32encode(secrets.token_bytes(20)).decode()


def app_address(user: User, key: str) -> str:
    """What an authenticator app reads from the QR code."""
    query = urlencode({"secret": key, "issuer": ISSUER}, quote_via=quote)
    return f"otpauth://totp/{quote(f'{ISSUER}:{user.email}')}?{query}"


@transaction.atomic
def switch_on(*, user: User, key: str, code: str) -> list[str]:
    """The code proves that the app has the key. Returns the recovery codes, this once."""
    step = _step_of(_tidy(code), key, after=0)
    if step is None:
        raise _wrong_code()
    user.totp_key, user.totp_step = key, step
    user.save(update_fields=["totp_key", "totp_step"])
    record_everywhere(user, "second_factor_on")
    return new_recovery_codes(user=user)


@transaction.atomic
def switch_off(*, user: User) -> None:
    if strict := user.memberships.filter(organisation__requires_second_factor=True).first():
        detail = _("%s requires two-step sign-in.") % strict.organisation.name
        raise Conflict("second_factor_required", detail)
    user.totp_key, user.recovery_digests = "", []
    user.save(update_fields=["totp_key", "recovery_digests"])
    record_everywhere(user, "second_factor_off")


def new_recovery_codes(*, user: User) -> list[str]:
    codes = [
        "-".join(get_random_string(4, _UNMISTAKABLE) for _group in range(4))
        for _code in range(RECOVERY_CODES)
    ]
    user.recovery_digests = [digest(_tidy(code)) for code in codes]
    user.save(update_fields=["recovery_digests"])
    return codes


def check_code(*, user: User, code: str) -> None:
    """Uses the code up. Call it outside a transaction, so that a wrong guess stays counted."""
    code = _tidy(code)
    with CODE_GUESSES.guessing(user.pk), transaction.atomic():
        user.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))
        if digest(code) in user.recovery_digests:
            user.recovery_digests.remove(digest(code))
            record_everywhere(user, "recovery_code_used")
        elif user.totp_key and (step := _step_of(code, user.totp_key, after=user.totp_step)):
            user.totp_step = step
        else:
            raise _wrong_code()
        user.save(update_fields=["totp_step", "recovery_digests"])


def _step_of(code: str, key: str, *, after: int) -> int | None:
    if not re.fullmatch("[0-9]{6}", code):
        return None
    totp = TOTP(base64.b32decode(key))
    totp.time = clock.now().timestamp()
    return int(totp.t()) if totp.verify(int(code), tolerance=1, min_t=after + 1) else None


def _tidy(code: str) -> str:
    return re.sub(r"[\s-]", "", code).lower()


def _wrong_code() -> BadInput:
    detail = _("That code is wrong or has been used. Wait for the next, and check the clock.")
    return BadInput("code", detail)
