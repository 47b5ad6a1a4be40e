"""When a crowd asks for the same thing, build it once and share it."""

import time
from collections.abc import Callable, Hashable, Sequence
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, cast

from django.conf import settings

from lottery.batches import together

T = TypeVar("T")

SHARED_SECONDS = 0.5
MOST_KEPT = 500


@dataclass
class _Recent:
    value: Any
    built_at: float
    # When this stretch of reads began, and how many it has had.
    since: float
    reads: int


_recent: dict[Hashable, _Recent] = {}


def shared_when_busy(key: Hashable, build: Callable[[], T]) -> T:
    """Always fresh while reads are few. In a rush, it is at most about half a second old.

    A batch always shares its build. A slow computer could otherwise never answer fast enough to
    count as busy.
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
    # The context carries the asker's language.
    return cast(T, together(_build_once, partial(copy_context().run, build), key))


def _kept(key: Hashable, now: float) -> _Recent | None:
    recent = _recent.get(key)
    return recent if recent and now - recent.built_at <= 1 else None


def _build_once(key: Hashable, builds: Sequence[Callable[[], T]]) -> list[T]:
    now = time.monotonic()
    if recent := _kept(key, now):
        # Marked first, so that other threads share the old value while this one builds.
        recent.built_at = now
        try:
            recent.value = value = builds[0]()
        except Exception:
            _recent.pop(key, None)
            raise
    else:
        if len(_recent) >= MOST_KEPT:
            _recent.clear()
        _recent[key] = _Recent(value := builds[0](), now, now, len(builds))
    return [value] * len(builds)
