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
    # A bot that plays by the threshold alone.
    easy: bool = False

    @property
    def is_bot(self) -> bool:
        return not self.device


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
