"""Players have no account: a name at a table, and a secret that their device holds."""

import secrets
import unicodedata
from dataclasses import dataclass
from typing import Self

from django.utils.translation import gettext as _

from lottery.errors import BadInput
from lottery.people.tokens import digest

LONGEST_NAME = 20
SHORTEST_TOKEN = 32
# In the place of a device, for a seat that waits for one. The device that left it may follow.
VACANT = "vacant:"
# Emoji and some scripts need these two, which are otherwise among the invisible characters.
_JOINERS = "\u200c\u200d"


@dataclass(frozen=True)
class Player:
    """Whoever holds a token. Only its hash is stored."""

    device: str

    @classmethod
    def holding(cls, token: str) -> Self | None:
        return cls(digest(token)) if len(token) >= SHORTEST_TOKEN else None


def new_token() -> str:
    return "seat_" + secrets.token_urlsafe(32)


@dataclass
class Seat:
    id: int
    name: str
    # Several seats have the same one where a device is passed round. A bot has none.
    device: str = ""
    accepted: bool = False
    # Its number in the game being played. A latecomer has none until the next.
    place: int | None = None
    removed: bool = False
    # Its last turn was played by the timer.
    away: bool = False
    # It played for the pot that was carried over, and needn't stake again.
    ante_waived: bool = False
    # Tells its player from a namesake, and stays when the seat goes to another phone.
    person: str = ""
    # A host has given out a code for it, so its next turn waits for the new phone.
    awaited: bool = False
    # A bot that plays by the threshold alone.
    easy: bool = False

    @property
    def is_bot(self) -> bool:
        return not self.device

    @property
    def is_vacant(self) -> bool:
        return self.device.startswith(VACANT)

    @property
    def who(self) -> str:
        return self.person or known_by_name(self.name)


def person_key(place: str, name: str) -> str:
    """A person is a name on one phone. Where that is shared, it is also one sitting."""
    return digest(f"{place} {name.casefold()}")[:16]


def known_by_name(name: str) -> str:
    """Seats and results from 0.1.0 have only a name, and go on adding up by it."""
    return f"name:{name.casefold()}"


def clean_name(text: str, field: str = "name") -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    kinds = {unicodedata.category(letter) for letter in name if letter not in _JOINERS}
    if not kinds - {"Zs"}:
        raise BadInput(field, _("Give a name for the table to see."))
    if kinds & {"Cc", "Cf", "Cs"}:
        raise BadInput(field, _("A name can’t hold invisible characters."))
    if len(name) > LONGEST_NAME:
        raise BadInput(field, _("A name can have %d letters at most.") % LONGEST_NAME)
    return name
