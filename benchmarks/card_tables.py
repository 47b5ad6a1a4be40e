"""50 card tables of 8 players at a human pace: how soon does a move reach its whole table?

Every seat and each table's TV holds a real event stream. A move's time runs from just before its
request is sent until the last of that table's nine streams has it.
"""

import asyncio
import json
import time
from collections.abc import Iterator
from random import Random

from benchmarks.clients import Connection
from benchmarks.figures import Figure, percentile
from benchmarks.stack import Venue, running, wait_for_quiet

TABLES, PLAYERS = 50, 8
THINKING_SECONDS = (1.0, 3.0)
REVEAL_SECONDS = 7.0
GOAL_MS = 250
# A move that takes longer than this counts as lost.
PATIENCE_SECONDS = 20
API = "/api/v1/games/"


class Table:
    def __init__(self, port: int, host: str, random: Random) -> None:
        self.port, self.host, self.random = port, host, random
        self.requests = Connection(port)
        self.path = ""
        self.tokens: dict[int, str] = {}
        self.steps_seen: dict[str, int] = {}
        self.arrived = asyncio.Event()
        self.streams: list[asyncio.Task[None]] = []

    async def open(self, event: str) -> None:
        post = self.requests.post
        table = await post(
            f"{API}tables/", self.host, event=event, rules={"lives": 9}, turn_seconds=None
        )
        self.path = f"{API}tables/{table['code']}/"
        for number in range(PLAYERS):
            joined = await post(f"{self.path}join/", name=f"Sample {number}", accept=True)
            self.tokens[joined["you"]["seat"]] = joined["token"]
        self.steps_seen = dict.fromkeys(["", *self.tokens.values()], -1)
        self.streams = [asyncio.create_task(self._watch(token)) for token in self.steps_seen]
        await self._until_all_see(table["step"])

    async def play(self, until: float) -> list[float]:
        """Each move's milliseconds."""
        post, times = self.requests.post, []
        # Real tables don't all start together.
        await asyncio.sleep(self.random.uniform(0, THINKING_SECONDS[1]))
        table = await post(f"{self.path}deal/", self.host)
        while time.monotonic() < until:
            if table["status"] == "finished":
                await post(f"{self.path}rematch/", self.host)
                table = await post(f"{self.path}deal/", self.host)
            elif table["turn"] is None:
                await asyncio.sleep(REVEAL_SECONDS)
                await post(f"{self.path}nudge/")
                await self._until_all_see(table["step"] + 1)
                table = self.latest
            else:
                await asyncio.sleep(self.random.uniform(*THINKING_SECONDS))
                move = {"step": table["step"], "action": self.random.choice(["stand", "swap"])}
                began = time.perf_counter()
                table = await post(f"{self.path}moves/", self.tokens[table["turn"]], **move)
                await self._until_all_see(table["step"])
                times.append(1000 * (time.perf_counter() - began))
        return times

    async def close(self) -> None:
        for stream in self.streams:
            stream.cancel()
        await asyncio.gather(*self.streams, return_exceptions=True)
        self.requests.close()
        if self.path:
            last = Connection(self.port)
            await last.post(f"{self.path}close/", self.host)
            last.close()

    async def _watch(self, token: str) -> None:
        stream = Connection(self.port)
        try:
            async for event in stream.events(f"{self.path}live/", token):
                table = json.loads(event)
                self.steps_seen[token] = table["step"]
                if not token:
                    self.latest = table
                self.arrived.set()
        finally:
            stream.close()

    async def _until_all_see(self, step: int) -> None:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while min(self.steps_seen.values()) < step:
                self.arrived.clear()
                await self.arrived.wait()


async def _evening(venue: Venue, seconds: int) -> list[float]:
    port, token = venue.stack.port, venue.token
    first = Connection(port)
    event = await first.post(f"{API}events/", token, name="Sample benchmark")
    first.close()
    room = [Table(port, token, Random(number)) for number in range(TABLES)]
    try:
        for table in room:
            await table.open(event["key"])
        until = time.monotonic() + seconds
        async with asyncio.TaskGroup() as group:
            games = [group.create_task(table.play(until)) for table in room]
    finally:
        for table in room:
            await table.close()
    return [each for game in games for each in game.result()]


def measure(seconds: int, rounds: int) -> Iterator[Figure]:
    with running() as venue:
        wait_for_quiet()
        times = asyncio.run(_evening(venue, max(2 * seconds * rounds, 10)))
    half, nearly_all = percentile(times, 0.5), percentile(times, 0.99)
    measured = f"Half within {half:.0f} ms and 99% within {nearly_all:.0f} ms, of {len(times):,}"
    work = f"Moves at {TABLES} card tables of {PLAYERS}"
    yield Figure(work, measured, f"{GOAL_MS} ms", nearly_all <= GOAL_MS)
