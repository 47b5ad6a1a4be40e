"""Asking drand's relays for a round. They are untrusted, so every signature is checked."""

import json
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from http.client import HTTPException
from urllib.request import urlopen

from django.conf import settings

from lottery.journal import beacon

TIMEOUT_SECONDS = 3
LONGEST_ANSWER = 4096


def signature_of(round_number: int) -> str | None:
    """From whichever relay first gives the true one, or None. Never call it under a lock."""
    pool = ThreadPoolExecutor(len(settings.DRAND_RELAYS) or 1)
    asked = [pool.submit(_ask, relay, round_number) for relay in settings.DRAND_RELAYS]
    try:
        with suppress(TimeoutError):
            for answer in as_completed(asked, TIMEOUT_SECONDS):
                if (signature := answer.result()) and beacon.is_signature(round_number, signature):
                    return signature
        return None
    finally:
        pool.shutdown(wait=False)


def _ask(relay: str, round_number: int) -> str | None:
    address = f"{relay.rstrip('/')}/{beacon.CHAIN_HASH}/public/{round_number}"
    try:
        with urlopen(address, timeout=TIMEOUT_SECONDS) as response:
            return str(json.loads(response.read(LONGEST_ANSWER))["signature"])
    except (OSError, HTTPException, ValueError, KeyError, TypeError, RecursionError):
        return None
