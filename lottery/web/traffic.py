"""Who gets a lane's threads next, and who is turned away. It runs on the event loop."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from lottery.web.lanes import Lane, assign_thread

T = TypeVar("T")
R = TypeVar("R")

LARGEST_GROUP = 32


class Full(Exception):
    """The work wasn't started."""


class _Share(asyncio.Semaphore):
    waiting = 0


class Traffic:
    def __init__(self, lane: Lane) -> None:
        self.lane = lane
        self._pool = ThreadPoolExecutor(lane.threads, lane.name, assign_thread, (lane,))
        self._threads = asyncio.Semaphore(lane.threads)
        self._shares: WeakValueDictionary[Hashable, _Share] = WeakValueDictionary()
        self._lines: dict[Hashable, deque[tuple[Any, asyncio.Future[Any], float]]] = {}
        self._serving: set[asyncio.Task[None]] = set()

    async def run(self, whose: Hashable, work: Callable[[], T]) -> T:
        """Raises `Full`, or `TimeoutError` if the work passes the lane's deadline."""
        if (share := self._shares.get(whose)) is None:
            share = self._shares[whose] = _Share(self.lane.share)
        await self._take_turn(share)

        def finished(_: object) -> None:
            self._threads.release()
            share.release()

        running = asyncio.get_running_loop().run_in_executor(self._pool, work)
        running.add_done_callback(finished)
        if self.lane.deadline:
            # The thread stays taken until the work really ends.
            return await asyncio.wait_for(asyncio.shield(running), self.lane.deadline)
        return await running

    async def run_grouped(
        self, whose: Hashable, kind: Hashable, item: T, work: Callable[[Iterable[T]], Sequence[R]]
    ) -> R:
        """One group of each kind runs at a time. Whoever is too late for it is in the next."""
        if (line := self._lines.get((whose, kind))) is None:
            line = self._lines[whose, kind] = deque()
            self._serving.add(task := asyncio.create_task(self._serve(whose, kind, work)))
            task.add_done_callback(self._serving.discard)
        if len(line) >= self.lane.queue:
            raise Full
        mine: asyncio.Future[R] = asyncio.get_running_loop().create_future()
        line.append((item, mine, time.monotonic() + self.lane.patience))
        return await mine

    async def _serve(self, whose: Hashable, kind: Hashable, work: Callable[..., Any]) -> None:
        line, futures = self._lines[whose, kind], list[asyncio.Future[Any]]()

        def arrivals() -> Iterator[Any]:
            """The work's thread reads this, so a request can join a group that has begun."""
            while line and len(futures) < LARGEST_GROUP:
                item, future, _deadline = line.popleft()
                futures.append(future)
                yield item

        while line:
            if line[0][2] < time.monotonic():
                _settle(line.popleft()[1], Full())
                continue
            futures.clear()
            try:
                outcomes = await self.run(whose, partial(work, arrivals()))
            except Exception as error:
                outcomes = [error] * len(futures or [*arrivals()])
            for future, outcome in zip(futures, outcomes, strict=True):
                _settle(future, outcome)
        del self._lines[whose, kind]

    async def _take_turn(self, share: _Share) -> None:
        if share.waiting >= self.lane.queue:
            raise Full
        share.waiting += 1
        has_share = False
        try:
            async with asyncio.timeout(self.lane.patience):
                has_share = await share.acquire()
                await self._threads.acquire()
        except TimeoutError:
            if has_share:
                share.release()
            raise Full from None
        finally:
            share.waiting -= 1


def _settle(future: asyncio.Future[Any], outcome: object) -> None:
    if future.cancelled():
        return
    if isinstance(outcome, Exception):
        future.set_exception(outcome)
    else:
        future.set_result(outcome)
