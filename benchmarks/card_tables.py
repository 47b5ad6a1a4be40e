"""50 card tables of 8 players at a human pace: how soon does a move reach its whole table?

Every seat and each table's TV holds a real event stream. A move's time runs from just before its
request is sent until the last of that table's nine streams has it.

    python benchmarks/card_tables.py http://127.0.0.1:8000 HOST_TOKEN --seconds 30
"""

import argparse
import asyncio
import json
import math
import time
from collections.abc import AsyncIterator
from random import Random
from typing import Any
from urllib.parse import urlsplit

TABLES, PLAYERS = 50, 8
THINKING_SECONDS = (1.0, 3.0)
REVEAL_SECONDS = 7.0
GOAL_MS = 250
# A move that takes longer than this counts as lost.
PATIENCE_SECONDS = 20
API = "/api/v1/games/"


class Connection:
    """As much HTTP/1.1 as this needs."""

    def __init__(self, url: str) -> None:
        self.address = urlsplit(url)
        self.writer: asyncio.StreamWriter | None = None

    async def _ask(self, method: str, path: str, token: str, body: bytes = b"") -> int:
        """Sends a request, and returns the length of its answer's body."""
        if self.writer is None or self.reader.at_eof():
            self.close()
            place = self.address.hostname, self.address.port
            self.reader, self.writer = await asyncio.open_connection(*place)
        head = [f"{method} {API}{path} HTTP/1.1", f"Host: {self.address.netloc}"]
        head += ["Content-Type: application/json", f"Content-Length: {len(body)}"]
        head += [f"Authorization: Bearer {token}"] if token else []
        self.writer.write("\r\n".join([*head, "", ""]).encode() + body)
        status, *lines = (await self.reader.readuntil(b"\r\n\r\n")).decode().strip().splitlines()
        length = int(dict(line.lower().split(": ", 1) for line in lines).get("content-length", 0))
        if not status.split()[1].startswith("2"):
            raise RuntimeError(f"{path}: {status} {await self.reader.read(length)!r}")
        return length

    async def post(self, path: str, token: str = "", **body: object) -> Any:
        length = await self._ask("POST", path, token, json.dumps(body).encode())
        return json.loads(await self.reader.readexactly(length) or "null")

    async def events(self, path: str, token: str) -> AsyncIterator[dict[str, Any]]:
        await self._ask("GET", path, token)
        unread = b""
        while size := int(await self.reader.readline(), 16):
            chunk = await self.reader.readexactly(size + 2)
            *whole, unread = (unread + chunk[:-2]).split(b"\n\n")
            for event in whole:
                yield json.loads(event.partition(b"data: ")[2])

    def close(self) -> None:
        if self.writer:
            self.writer.close()


class Table:
    def __init__(self, url: str, host: str, random: Random) -> None:
        self.url, self.host, self.random = url, host, random
        self.requests = Connection(url)
        self.path = ""
        self.tokens: dict[int, str] = {}
        self.steps_seen: dict[str, int] = {}
        self.arrived = asyncio.Event()
        self.streams: list[asyncio.Task[None]] = []

    async def open(self, event: str) -> None:
        post = self.requests.post
        table = await post("tables/", self.host, event=event, rules={"lives": 9}, turn_seconds=None)
        self.path = f"tables/{table['code']}/"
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
            last = Connection(self.url)
            await last.post(f"{self.path}close/", self.host)
            last.close()

    async def _watch(self, token: str) -> None:
        stream = Connection(self.url)
        try:
            async for table in stream.events(f"{self.path}live/", token):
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


async def measure(url: str, token: str, seconds: float, tables: int = TABLES) -> dict[str, Any]:
    """Plays against the server at `url` with a host's token. A refused or lost move raises."""
    if urlsplit(url).hostname not in ("127.0.0.1", "::1", "localhost"):
        raise ValueError("This puts a server under load, so it runs only against loopback.")
    first = Connection(url)
    event = await first.post("events/", token, name="Sample benchmark")
    first.close()
    room = [Table(url, token, Random(number)) for number in range(tables)]
    try:
        for table in room:
            await table.open(event["key"])
        until = time.monotonic() + seconds
        async with asyncio.TaskGroup() as group:
            games = [group.create_task(table.play(until)) for table in room]
    finally:
        for table in room:
            await table.close()
    times = sorted(each for game in games for each in game.result())
    if not times:
        raise ValueError("No move was made. Allow more seconds.")
    shares = {"p50_ms": 0.5, "p90_ms": 0.9, "p99_ms": 0.99, "max_ms": 1}
    return {
        "tables": tables,
        "streams": tables * (PLAYERS + 1),
        "moves": len(times),
        **{name: round(times[math.ceil(len(times) * at) - 1], 1) for name, at in shares.items()},
        "within_250_ms": sum(each <= GOAL_MS for each in times) / len(times),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("url")
    parser.add_argument("token", help="A host's or a manager's API token.")
    parser.add_argument("--seconds", type=float, default=30)
    print(json.dumps(asyncio.run(measure(**vars(parser.parse_args())))))
