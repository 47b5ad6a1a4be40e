"""When a crowd asks for the same thing, build it once and share it."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from django.conf import settings

T = TypeVar("T")

SHARED_SECONDS = 0.5
USUAL_BUILD_SECONDS = 0.02
MOST_KEPT = 500


@dataclass
class _Recent:
    value: Any
    # When the value's build began, and when the latest did.
    value_at: float
    built_at: float
    # When this stretch of reads began, and how many it has had.
    since: float
    reads: int


_recent: dict[Hashable, _Recent] = {}


def shared_when_busy(key: Hashable, build: Callable[[], T]) -> T:
    """Always fresh while reads are few. In a rush, it is at most about half a second old.

    `build` must depend on nothing about the asker but `key`. What it raises is never shared.
    """
    now = time.monotonic()
    if recent := _kept(key, now):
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
        value = build()
    except BaseException:
        _recent.pop(key, None)
        raise
    if len(_recent) >= MOST_KEPT:
        _recent.clear()
    recent = _recent[key] = recent or _Recent(value, now, now, now, 1)
    # Of two builds at once, the one that began later is kept.
    if recent.value_at <= now:
        recent.value, recent.value_at = value, now
    # A slow computer could otherwise never answer often enough to count as busy.
    recent.reads += int((time.monotonic() - now) / USUAL_BUILD_SECONDS)
    return value


def _kept(key: Hashable, now: float) -> _Recent | None:
    recent = _recent.get(key)
    return recent if recent and now - recent.built_at <= 1 else None
