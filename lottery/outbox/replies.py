"""Whom a mail server's refusal is about. Its first digit doesn't say: a daily limit is a 550."""

import re
from enum import Enum, auto


class About(Enum):
    THIS_MAIL = auto()
    # Every mail would be refused, until time has passed.
    A_LIMIT = auto()
    # Probably every mail would, as by a closed relay. It may be only this one.
    THE_SENDER = auto()


# RFC 3463's codes for the recipient's address and mailbox, and the message's size and content.
_THIS_MAIL = re.compile(
    r"\b[45]\.(1\.([0-6]|10)|2\.[1-4]|3\.4|6\.\d+)\b"
    r"|(mailbox|user|recipient)( is)? (full|over quota|quota)|\bsize\b|too (big|large)",
    re.IGNORECASE,
)
_A_LIMIT = re.compile(r"\b[45]\.4\.5\b|limit|quota|too many|throttl", re.IGNORECASE)
_THE_SENDER = re.compile(
    r"^53\d|\b5\.(7\.\d+|1\.[78])\b|relay(ing| access| not| denied)|authenticat|sender",
    re.IGNORECASE,
)


def as_text(code: int, words: bytes | str) -> str:
    text = words.decode(errors="replace") if isinstance(words, bytes) else words
    return f"{code} {text}".replace("\0", "")[:500]


def about(reply: str, *, to_the_address: bool) -> About:
    """`to_the_address`: it answered the recipient's address, and not the whole message."""
    # It may quote the address, and that may hold any word.
    reply = re.sub(r"\S+@\S+", "", reply)
    if _THIS_MAIL.search(reply):
        return About.THIS_MAIL
    if _A_LIMIT.search(reply):
        return About.A_LIMIT
    if reply.startswith("5") and (_THE_SENDER.search(reply) or not to_the_address):
        return About.THE_SENDER
    return About.THIS_MAIL
