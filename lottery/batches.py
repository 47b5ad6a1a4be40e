"""Requests that arrive together share their trips to the database.

Each runs the ordinary code, in a greenlet of one thread. Where that code calls `together`, it
waits until the others have got as far as they can, and the work is then done once for them all.
Anywhere else `together` simply does the work, for a batch of one.

The members of a batch share a connection. A transaction may go round the whole batch, and a member
that is inside one of its own waits for nobody.
"""

from collections.abc import Callable, Hashable, Sequence
from contextvars import copy_context
from functools import partial
from typing import Any, TypeVar

from django.db import connection
from greenlet import getcurrent, greenlet

T = TypeVar("T")


class _Member(greenlet):
    outcome: Any
    # How many transactions were open when the batch began.
    depth: int


def run_batch(calls: Sequence[Callable[[], T]]) -> list[T | Exception]:
    """What each call returned or raised, in order."""
    if len(calls) == 1:
        return [_outcome(calls[0])]
    members = [_Member(partial(_outcome, call)) for call in calls]
    waiting: dict[tuple[Any, ...], list[tuple[_Member, Any]]] = {}

    def resume(member: _Member, *answer: object) -> None:
        member.outcome = member.switch(*answer)
        if not member.dead:
            job, item = member.outcome
            waiting.setdefault(job, []).append((member, item))

    depth = len(connection.atomic_blocks)
    for member in members:
        member.depth, member.gr_context = depth, copy_context()
        resume(member)
    while waiting:
        work, *given = job = next(iter(waiting))
        askers, items = zip(*waiting.pop(job), strict=True)
        answers = _outcome(partial(work, *given, items))
        for n, member in enumerate(askers):
            resume(member, [answers if isinstance(answers, Exception) else answers[n]])
    return [member.outcome for member in members]


def together(work: Callable[..., Sequence[T | Exception]], item: object, *given: Hashable) -> T:
    """This item's answer from `work(*given, items)`. An answer that is an exception is raised."""
    member = getcurrent()
    if (
        isinstance(member, _Member)
        and member.parent is not None
        and member.depth == len(connection.atomic_blocks)
    ):
        [answer] = member.parent.switch((work, *given), item)
    else:
        [answer] = work(*given, [item])
    if isinstance(answer, Exception):
        raise answer
    return answer  # type: ignore[no-any-return]


def once_for_all(work: Callable[..., T], *given: Hashable) -> T:
    """`work(*given)`, shared with the members that ask the same."""
    return together(_same_answer, None, work, *given)  # type: ignore[no-any-return]


def _same_answer(work: Callable[..., T], *given_and_items: Any) -> list[T]:
    *given, items = given_and_items
    return [work(*given)] * len(items)


def _outcome(call: Callable[[], T]) -> T | Exception:
    try:
        return call()
    except Exception as error:
        return error
