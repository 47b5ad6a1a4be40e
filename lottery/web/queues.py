"""Requests for one address run a batch at a time. Those that arrive meanwhile make the next."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import Executor
from typing import Generic, TypeVar

from lottery.batches import run_batch

T = TypeVar("T")

LARGEST_BATCH = 32


class Queues(Generic[T]):
    def __init__(self) -> None:
        self._waiting: dict[Hashable, list[tuple[Callable[[], T], asyncio.Future[T]]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def join(self, address: Hashable, pool: Executor, call: Callable[[], T]) -> "asyncio.Future[T]":
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        if address not in self._waiting:
            self._waiting[address] = []
            self._tasks.add(task := asyncio.create_task(self._serve(address, pool)))
            task.add_done_callback(self._tasks.discard)
        self._waiting[address].append((call, answer))
        return answer

    async def _serve(self, address: Hashable, pool: Executor) -> None:
        waiting, loop = self._waiting[address], asyncio.get_running_loop()
        while batch := waiting[:LARGEST_BATCH]:
            del waiting[:LARGEST_BATCH]
            calls, answers = zip(*batch, strict=True)
            outcomes = await loop.run_in_executor(pool, run_batch, calls)
            for answer, outcome in zip(answers, outcomes, strict=True):
                if answer.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    answer.set_exception(outcome)
                else:
                    answer.set_result(outcome)
        del self._waiting[address]
