"""A hall full of phones on the live feed."""

import asyncio
import time
from collections.abc import Iterator
from statistics import median

from benchmarks.clients import Connection, Tills
from benchmarks.figures import Figure, percentile, spread
from benchmarks.stack import Venue, memory_of, running, wait_for_quiet
from lottery.site.launcher.parts import allow_many_connections

WITNESSES = ["Sample One", "Sample Two"]
PHONES = 5000
_CONNECTIONS = "SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'"


class Hall:
    """Each phone notes when it first sees `awaited`."""

    def __init__(self, venue: Venue) -> None:
        self.venue, self.phones = venue, list[asyncio.Task[None]]()
        self.expect(b"")

    def expect(self, awaited: bytes) -> None:
        self.awaited, self.seen = awaited, dict[int, float]()

    async def _watch(self, phone: int) -> None:
        connection = Connection(self.venue.stack.port)
        try:
            async for event in connection.events(f"{self.venue.api}live/"):
                if phone not in self.seen and self.awaited in event:
                    self.seen[phone] = time.monotonic()
        finally:
            connection.close()

    async def all_have_seen(self) -> None:
        async with asyncio.timeout(60):
            while len(self.seen) < len(self.phones):
                await asyncio.sleep(0.05)

    async def connect(self, phones: int) -> float:
        """Whoever is here hangs up, and this many come all at once. How long do they take?"""
        for phone in self.phones:
            phone.cancel()
        began = time.monotonic()
        self.expect(b"")
        self.phones = [asyncio.create_task(self._watch(phone)) for phone in range(phones)]
        await self.all_have_seen()
        return time.monotonic() - began

    async def reveal(self, card: str) -> float:
        """The time from sending the reveal until 99% have the card."""
        venue = self.venue
        week = f"weeks/{venue.ask()['week']}/"
        steps = {"sales/": {"bundle": 1}, f"{week}close/": {}, f"{week}draw/": {}}
        steps[f"{week}claim/"] = {"name": "Sample Winner"}
        for path, body in [*steps.items(), (f"{week}pick/", {})]:
            await asyncio.to_thread(venue.ask, path, body)
        await asyncio.sleep(2)
        self.expect(f'"card":"{card}"'.encode())
        sent = time.monotonic()
        await asyncio.to_thread(venue.ask, f"{week}reveal/", {"card": card, "witnesses": WITNESSES})
        await self.all_have_seen()
        return percentile(list(self.seen.values()), 0.99) - sent


async def _night(venue: Venue, seconds: int, rounds: int) -> list[Figure]:
    stack, hall = venue.stack, Hall(venue)
    with Tills(venue) as tills:
        await tills.sell(2)
    await hall.connect(PHONES // 10)
    [(few,)] = stack.sql(_CONNECTIONS)
    await hall.connect(PHONES)
    delays = [await hall.reveal(f"{rank}H") for rank in range(2, 2 + min(rounds, 9))]
    [(many,)] = stack.sql(_CONNECTIONS)
    with Tills(venue) as tills:
        rate, took = await asyncio.gather(tills.sell(seconds * 2, pace=85), hall.connect(PHONES))
    slowest = max(sale["answered"] - sale["sent"] for sale in tills.sales)
    memory = memory_of(stack.processes())
    await hall.connect(0)
    return [
        Figure(
            f"{PHONES:,} phones see a card",
            f"99% within {spread(delays, '.2f')} s",
            "1 s",
            median(delays) <= 1,
        ),
        Figure(
            "Memory then, PostgreSQL and Celery included", f"{memory} MiB", "1,024", memory < 1024
        ),
        Figure(
            "Database connections",
            f"{few} with {PHONES // 10} phones, and {many} with {PHONES:,}",
            "Set by the threads",
            many <= few + 10,
        ),
        Figure(
            "All reconnect at once, with 85 sales a second offered",
            f"Back in {took:.1f} s; {rate:.0f} sales a second, the slowest {slowest:.2f} s",
            "Sales go on",
            slowest < took and rate > 80,
        ),
    ]


def measure(seconds: int, rounds: int) -> Iterator[Figure]:
    allow_many_connections()
    with running() as venue:
        wait_for_quiet()
        yield from asyncio.run(_night(venue, seconds, rounds))
