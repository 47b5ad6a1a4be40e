"""Asking authorities for timestamps. Nothing here touches the database, or waits without limit."""

import hashlib
import ssl
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from http.client import HTTPException
from queue import Empty, SimpleQueue
from threading import BoundedSemaphore, Thread
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.request import Request, build_opener

from django.utils.translation import gettext_lazy as _
from rfc3161_client import HashAlgorithm, TimestampRequestBuilder

from draws.night.relays import NoRedirects
from draws.proof.stamp import LONGEST_REPLY, FalseStamp, read_stamp

TIMEOUT_SECONDS = 10.0
# One that drips its answer outlasts any time-out. This is the most threads that it can hold.
MOST_WAITING = 4

CAUSES = {
    "unreachable": _("It couldn’t be reached. Check its address, and the internet."),
    "slow": _("It didn’t answer in time."),
    "insecure": _("No secure connection could be made to it."),
    "http": _("It answered with an error or a redirect. Check its address."),
    "unreadable": _("Its answer wasn’t a timestamp. Check its address."),
    "refused": _("It refused to give a timestamp."),
    "other_hash": _("It stamped something else, so its answer wasn’t kept."),
    "replayed": _("It repeated an old answer, which wasn’t kept."),
    "unsigned": _("Its signature was wrong, so its answer wasn’t kept."),
    "expired": _("Its certificate is out of date, so its answer wasn’t kept."),
}


class Answer(NamedTuple):
    authority: str
    message: bytes
    reply: bytes = b""
    # A key of `CAUSES`, in place of a reply.
    cause: str = ""


def ask_all(wanted: Mapping[str, Sequence[bytes]]) -> Iterator[Answer]:
    """Each authority at once, for its messages in order, until it fails or the time is up."""
    answers: SimpleQueue[Answer] = SimpleQueue()
    deadline = time.monotonic() + TIMEOUT_SECONDS
    left = {authority: list(messages) for authority, messages in wanted.items() if messages}

    def begin(authority: str) -> None:
        if _places(authority).acquire(blocking=False):
            arguments = (authority, left[authority][0], answers)
            Thread(target=_ask, args=arguments, daemon=True).start()
        else:
            answers.put(Answer(authority, left[authority][0], cause="slow"))

    for authority in left:
        begin(authority)
    with suppress(Empty):
        while left:
            answer = answers.get(timeout=max(deadline - time.monotonic(), 0))
            yield answer
            left[answer.authority].pop(0)
            # A request that began near the end would be called slow unfairly.
            has_time = deadline - time.monotonic() > TIMEOUT_SECONDS * 0.7
            if answer.reply and left[answer.authority] and has_time:
                begin(answer.authority)
            else:
                del left[answer.authority]
    for authority, messages in left.items():
        yield Answer(authority, messages[0], cause="slow")


@cache
def _places(authority: str) -> BoundedSemaphore:
    return BoundedSemaphore(MOST_WAITING)


def _ask(authority: str, message: bytes, answers: SimpleQueue[Answer]) -> None:
    reply, cause = b"", "unreadable"
    try:
        reply, cause = _stamp(authority, message), ""
    except FalseStamp as false:
        cause = false.code
    except HTTPError as error:
        error.close()
        cause = "http"
    except (OSError, HTTPException, ValueError) as error:
        reason = getattr(error, "reason", None)
        cause = "insecure" if isinstance(reason, ssl.SSLError) else "unreachable"
        if isinstance(reason or error, TimeoutError):
            cause = "slow"
    finally:
        _places(authority).release()
        answers.put(Answer(authority, message, reply, cause))


def _stamp(authority: str, message: bytes) -> bytes:
    """Only the message's hash is sent."""
    query = TimestampRequestBuilder(message, HashAlgorithm.SHA256).build()
    headers = {"Content-Type": "application/timestamp-query", "User-Agent": "chase-the-ace"}
    request = Request(authority, query.as_bytes(), headers)
    with build_opener(NoRedirects).open(request, timeout=TIMEOUT_SECONDS) as response:
        reply: bytes = response.read(LONGEST_REPLY + 1)
    read_stamp(reply, hashlib.sha256(message).hexdigest(), query.nonce)
    return reply
