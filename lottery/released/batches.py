"""Released calls that once shared work between greenlets. Each now simply does its work."""

import asyncio
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Executor
from typing import Generic, TypeVar

T = TypeVar("T")

LARGEST_BATCH = READERS = WRITERS = 1


def run_batch(calls: Sequence[Callable[[], T]]) -> list[T | Exception]:
    """What each call returned or raised, in order."""
    outcomes: list[T | Exception] = []
    for call in calls:
        try:
            outcomes.append(call())
        except Exception as error:
            outcomes.append(error)
    return outcomes


def together(work: Callable[..., Sequence[T | Exception]], item: object, *given: Hashable) -> T:
    [answer] = work(*given, [item])
    if isinstance(answer, Exception):
        raise answer
    return answer


def once_for_all(work: Callable[..., T], *given: Hashable) -> T:
    return work(*given)


def batched(view: T) -> T:
    return view


for_a_crowd = batched


class Queues(Generic[T]):
    def join(self, address: Hashable, pool: Executor, call: Callable[[], T]) -> "asyncio.Future[T]":
        return asyncio.get_running_loop().run_in_executor(pool, call)
