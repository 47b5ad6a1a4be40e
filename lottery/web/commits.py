"""Requests of one lottery that share a lock and a commit. Each gets what it would get alone."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from django.db import InterfaceError, OperationalError, transaction
from django.utils import translation

from lottery.errors import Refusal
from lottery.web import idempotency
from lottery.weeks.lock import hold_latest_week
from lottery.weeks.models import Lottery, Week


@dataclass(frozen=True, kw_only=True)
class Asked:
    # With a key, the result's `answer` is stored in the same commit, and a repeat gets it again.
    key: idempotency.Key | None = None
    answer: Callable[[Any], object] = str
    # For a refusal, which is worded along with other people's.
    readers_language: str | None = field(default_factory=translation.get_language)

    def touches(self) -> list[Hashable]:
        """Requests that touch the same thing can't be decided together."""
        return [self.key.digest] if self.key else []


class Repeat(NamedTuple):
    """The request's key has been used, and this was the answer."""

    answer: Any


A = TypeVar("A", bound=Asked)
T = TypeVar("T")
# Given the locked week and the time. It refuses a request before it writes anything for it.
Work = Callable[[Week, datetime, Sequence[A]], Sequence[T | Refusal]]


def commit_together(
    lottery: Lottery, requests: Sequence[A], work: Work[A, T]
) -> list[T | Repeat | Exception]:
    """After an unexpected fault, each is tried alone."""
    touched = [thing for request in requests for thing in request.touches()]
    if len(set(touched)) == len(touched):
        try:
            with transaction.atomic():
                return _once_each(lottery, requests, work)
        except Exception as fault:
            if len(requests) == 1 or _is_outage(fault):
                return [fault] * len(requests)
    outcomes: list[T | Repeat | Exception] = []
    for request in requests:
        is_down = outcomes and _is_outage(outcomes[-1])
        outcomes += outcomes[-1:] if is_down else commit_together(lottery, [request], work)
    return outcomes


def _is_outage(outcome: object) -> bool:
    """It is no one request's doing, and each would wait as long again for the lock."""
    return isinstance(outcome, OperationalError | InterfaceError)


def _once_each(
    lottery: Lottery, requests: Sequence[A], work: Work[A, T]
) -> list[T | Repeat | Exception]:
    claimed = idempotency.claim([request.key for request in requests if request.key])
    new = [request for request in requests if request.key is None or request.key in claimed]
    results = work(*hold_latest_week(lottery), new) if new else []
    idempotency.settle(
        claimed, {each.key: each.answer(done) for each, done in accepted(new, results) if each.key}
    )
    fresh = iter(results)
    return [
        _or_refused(each, _earlier) if each.key and each.key not in claimed else next(fresh)
        for each in requests
    ]


def _earlier(request: Asked) -> Repeat:
    assert request.key
    return Repeat(request.key.earlier_answer())


def each_or_refused(requests: Sequence[A], decide: Callable[[A], T]) -> list[T | Refusal]:
    return [_or_refused(request, decide) for request in requests]


def _or_refused(request: A, decide: Callable[[A], T]) -> T | Refusal:
    wanted = request.readers_language
    try:
        with (
            nullcontext() if wanted == translation.get_language() else translation.override(wanted)
        ):
            return decide(request)
    except Refusal as refusal:
        return refusal


def accepted(requests: Sequence[A], results: Sequence[T | Refusal]) -> list[tuple[A, T]]:
    pairs = zip(requests, results, strict=True)
    return [(request, result) for request, result in pairs if not isinstance(result, Refusal)]


def or_raise(outcome: T | Repeat | Exception) -> T:
    """For a request with no key."""
    if isinstance(outcome, Exception):
        raise outcome
    assert not isinstance(outcome, Repeat)
    return outcome
