"""The hash chain: how an event is spelt, and how its fields are read."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Any, TypeVar

import rfc8785

from lottery.errors import Conflict
from lottery.money import Currency

FORMAT = "chase-the-ace-proof/1"
NO_HASH = "0" * 64
LARGEST_INTEGER = 2**53 - 1
DEEPEST = 8

Event = Mapping[str, Any]
T = TypeVar("T")

_KINDS = {str: "text", int: "a whole number", bool: "true or false", list: "a list"}


def broken(detail: str) -> Conflict:
    return Conflict("journal_refuses", detail)


def canonical(event: Event) -> bytes:
    _check_values(event, DEEPEST)
    try:
        return rfc8785.dumps(event)
    except (rfc8785.CanonicalizationError, UnicodeError):
        raise broken("The event holds text that isn't valid Unicode.") from None


def event_hash(event: Event) -> str:
    return hashlib.sha256(canonical(event)).hexdigest()


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def _check_values(value: object, depth: int) -> None:
    if isinstance(value, dict | list):
        if not depth:
            raise broken("The event is nested too deeply.")
        for inner in value.values() if isinstance(value, dict) else value:
            _check_values(inner, depth - 1)
    elif not (isinstance(value, str) or (isinstance(value, int) and 0 <= value <= LARGEST_INTEGER)):
        raise broken("A proof holds no null, no fraction, and no number outside 0 to 2^53 − 1.")


class Fields:
    """Hands out an object's fields once each, so that any left over are known to be unknown."""

    def __init__(self, event: object) -> None:
        if not isinstance(event, dict):
            raise broken("An object was expected here.")
        self._left = dict(event)

    def __contains__(self, name: str) -> bool:
        return name in self._left

    def take(self, name: str, kind: type[T]) -> T:
        if name not in self._left:
            raise broken(f"The field “{name}” is missing.")
        value = self._left.pop(name)
        if type(value) is not kind:
            raise broken(f"The field “{name}” must be {_KINDS.get(kind, 'an object')}.")
        return value

    def maybe(self, name: str, kind: type[T]) -> T | None:
        return self.take(name, kind) if name in self else None

    def money(self, name: str, currency: Currency) -> int:
        text = self.take(name, str)
        decimals = rf"\.[0-9]{{{currency.digits}}}" if currency.digits else ""
        if not re.fullmatch(rf"(0|[1-9][0-9]{{0,17}}){decimals}", text):
            raise broken(f"The field “{name}” must be an amount with {currency.digits} decimals.")
        return int(text.replace(".", ""))

    def time(self, name: str) -> datetime:
        text = self.take(name, str)
        with suppress(ValueError):
            if timestamp(moment := datetime.fromisoformat(text).replace(tzinfo=UTC)) == text:
                return moment
        raise broken(f"The field “{name}” must be a time such as 2025-05-03T23:00:00Z.")

    def day(self, name: str) -> str:
        text = self.take(name, str)
        with suppress(ValueError):
            if date.fromisoformat(text).isoformat() == text:
                return text
        raise broken(f"The field “{name}” must be a date such as 2025-05-03.")

    def finish(self) -> None:
        for name in self._left:
            raise broken(f"The field “{name[:40]}” is unknown, or has no place in this event.")
