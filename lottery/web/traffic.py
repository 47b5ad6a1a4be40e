"""Who gets a lane's threads next, and who is turned away. It runs on the event loop."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

from lottery.web.lanes import Lane, assign_thread

T = TypeVar("T")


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

    async def run(self, whose: Hashable, work: Callable[[], T]) -> T:
        """Raises `Full`, or `TimeoutError` if the work passes the lane's deadline."""
        whose = None if self.lane.is_slow else whose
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
