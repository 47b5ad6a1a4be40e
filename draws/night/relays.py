"""Asking drand's relays for a round. They are untrusted, so every signature is checked."""

import json
import logging
import ssl
import time
from contextlib import suppress
from functools import cache
from http.client import HTTPException
from queue import Empty, SimpleQueue
from threading import BoundedSemaphore, Thread
from urllib.request import HTTPRedirectHandler, Request, build_opener

from django.conf import settings

from lottery.journal import beacon

logger = logging.getLogger(__name__)

PUBLIC_RELAY = "https://api.drand.sh"
TIMEOUT_SECONDS = 3
LONGEST_ANSWER = 4096
# A relay that drips its answer outlasts any time-out. This is the most threads that it can hold.
MOST_WAITING = 16
# Those that last kept us waiting. They are still asked, and a prompt answer takes them off.
_silent: set[str] = set()
# For each relay, why its last secure connection failed, if it did.
_insecure: dict[str, str] = {}


def address(round_number: int, relay: str = PUBLIC_RELAY) -> str:
    return f"{relay.rstrip('/')}/{beacon.CHAIN_HASH}/public/{round_number}"


def signature_of(round_number: int) -> str | None:
    """From whichever relay first gives the true one, or None. Never call it under a lock."""
    answers: SimpleQueue[tuple[str, str]] = SimpleQueue()
    asked = {relay for relay in set(settings.DRAND_RELAYS) if _places(relay).acquire(False)}
    # Or one hung relay among good ones would cost each lottery in turn the whole time-out.
    awaited = asked - _silent or asked
    for relay in asked:
        Thread(target=_ask, args=(relay, round_number, answers), daemon=True).start()
    deadline = time.monotonic() + TIMEOUT_SECONDS
    with suppress(Empty):
        while awaited:
            relay, signature = answers.get(timeout=max(deadline - time.monotonic(), 0))
            if beacon.is_signature(round_number, signature):
                return signature
            awaited.discard(relay)
    _silent.update(awaited)
    return None


def tls_trouble() -> str:
    """Why no relay could be trusted when this process last asked, if that was the trouble."""
    relays = [relay for relay in settings.DRAND_RELAYS if relay not in _silent]
    causes = [_insecure.get(relay, "") for relay in relays]
    return causes[0] if causes and all(causes) else ""


@cache
def _places(relay: str) -> BoundedSemaphore:
    return BoundedSemaphore(MOST_WAITING)


class NoRedirects(HTTPRedirectHandler):
    """A relay could otherwise aim this server at any address, the hall's own included."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def _ask(relay: str, round_number: int, answers: SimpleQueue[tuple[str, str]]) -> None:
    signature, insecure, deadline = "", "", time.monotonic() + TIMEOUT_SECONDS
    try:
        request = Request(address(round_number, relay), headers={"User-Agent": "chase-the-ace"})
        with build_opener(NoRedirects).open(request, timeout=TIMEOUT_SECONDS) as response:
            signature = str(json.loads(response.read(LONGEST_ANSWER))["signature"]).lower()
    except (OSError, HTTPException, ValueError, KeyError, TypeError, RecursionError) as error:
        if isinstance(cause := getattr(error, "reason", None), ssl.SSLError):
            insecure = getattr(cause, "verify_message", "") or cause.reason or str(cause)
            if insecure != _insecure.get(relay):
                logger.warning("No secure connection to the relay %s: %s", relay, insecure)
    finally:
        _insecure[relay] = insecure
        _places(relay).release()
        (_silent.discard if time.monotonic() < deadline else _silent.add)(relay)
        answers.put((relay, signature))
