"""When a crowd asks for the same thing, build it once and share it."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from django.conf import settings

T = TypeVar("T")

SHARED_SECONDS = 0.5
MOST_KEPT = 500


@dataclass
class _Recent:
    value: Any
    built_at: float
    # When this stretch of reads began, and how many it has had.
    since: float
    reads: int = 1


_recent: dict[Hashable, _Recent] = {}


def shared_when_busy(key: Hashable, build: Callable[[], T]) -> T:
    """Always fresh while reads are few. In a rush, it is at most about half a second old."""
    now, recent = time.monotonic(), _recent.get(key)
    if recent is None or now - recent.built_at > 1:
        if len(_recent) >= MOST_KEPT:
            _recent.clear()
        _recent[key] = _Recent(value := build(), now, now)
        return value
    busy = recent.reads >= settings.FRESH_READS_PER_SECOND
    if now - recent.since > 1:
        # A rush carries over into the next second. It ends when a second is quiet.
        rush = recent.reads >= 2 * settings.FRESH_READS_PER_SECOND
        recent.since, recent.reads = now, settings.FRESH_READS_PER_SECOND * rush
    recent.reads += 1
    if busy and now - recent.built_at < SHARED_SECONDS:
        return cast(T, recent.value)
    # Marked first, so that other threads share the old value while this one builds.
    recent.built_at = now
    try:
        recent.value = value = build()
    except Exception:
        _recent.pop(key, None)
        raise
    return value
