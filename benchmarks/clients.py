"""Load on a loopback port: tills that keep count of what they were told, and wrk for readers."""

import asyncio
import json
import re
import subprocess
import tempfile
import time
import uuid
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise
from typing import Any

from benchmarks.stack import Venue


class Connection:
    """As much HTTP/1.1 as this needs, so that the client takes little of the two cores."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.writer: asyncio.StreamWriter | None = None

    async def _ask(self, method: str, path: str, token: str, body: bytes = b"") -> int:
        """Sends a request, and returns the length of its answer's body."""
        if self.writer is None or self.reader.at_eof():
            self.close()
            self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
        head = [f"{method} {path} HTTP/1.1", f"Host: 127.0.0.1:{self.port}"]
        head += ["Content-Type: application/json", f"Content-Length: {len(body)}"]
        head += [f"Authorization: Bearer {token}"] if token else []
        head += [f"Idempotency-Key: {uuid.uuid4()}"] if body else []
        self.writer.write("\r\n".join([*head, "", ""]).encode() + body)
        answer = await self.reader.readuntil(b"\r\n\r\n")
        found = re.search(rb"content-length: ([0-9]+)", answer, re.IGNORECASE)
        length = int(found[1]) if found else 0
        if not answer.startswith(b"HTTP/1.1 2"):
            raise RuntimeError(f"{path}: {answer[:12]!r} {await self.reader.read(length)!r}")
        return length

    async def get(self, path: str) -> bytes:
        length = await self._ask("GET", path, "")
        return await self.reader.readexactly(length)

    async def post(self, path: str, token: str = "", **body: object) -> Any:
        length = await self._ask("POST", path, token, json.dumps(body).encode())
        return json.loads(await self.reader.readexactly(length) or "null")

    async def events(self, path: str, token: str = "") -> AsyncIterator[bytes]:
        await self._ask("GET", path, token)
        unread = b""
        while size := int(await self.reader.readline(), 16):
            chunk = await self.reader.readexactly(size + 2)
            *whole, unread = (unread + chunk[:-2]).split(b"\n\n")
            for event in whole:
                yield event.partition(b"data: ")[2]

    def close(self) -> None:
        if self.writer:
            self.writer.close()


@dataclass
class Tills:
    """Sells through the API. On leaving, the books must hold exactly what the answers said."""

    venue: Venue
    sales: list[dict[str, Any]] = field(default_factory=list)

    def __enter__(self) -> "Tills":
        self.before = self._totals()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if failure:
            return
        told = sum(Decimal(s["amount"]) for s in self.sales), sum(s["tickets"] for s in self.sales)
        booked = tuple(now - was for now, was in zip(self._totals(), self.before, strict=True))
        assert booked == told, f"The clients were told {told}, and the books say {booked}."
        runs = sorted((int(sale["first"]), int(sale["last"])) for sale in self.sales)
        assert all(a[1] + 1 == b[0] for a, b in pairwise(runs)), "A number was lost or doubled."

    def _totals(self) -> tuple[Decimal, int]:
        return Decimal(self.venue.ask("books/")["sales"]), self.venue.ask()["tickets"]

    async def sell(
        self, seconds: float, *, clients: int = 16, bundle: int = 1, pace: float | None = None
    ) -> float:
        """Sales a second: as many as it will take, or `pace`."""
        began, count = time.monotonic(), len(self.sales)

        async def till(turn: int) -> None:
            connection, token = Connection(self.venue.stack.port), self.venue.till_tokens[turn]
            while (now := time.monotonic()) < began + seconds:
                if pace:
                    await asyncio.sleep(began + turn / pace - now)
                    turn += clients
                sent = time.monotonic()
                sale = await connection.post(f"{self.venue.api}sales/", token, bundle=bundle)
                self.sales.append(sale | {"sent": sent, "answered": time.monotonic()})
            connection.close()

        await asyncio.gather(*map(till, range(clients)))
        return (len(self.sales) - count) / (time.monotonic() - began)


def read_rate(port: int, path: str, seconds: int, *, numbers: int = 0, clients: int = 16) -> float:
    """Answers a second. With `numbers`, each path ends in a random one up to that."""
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
        if numbers:
            address = f'"{path}" .. math.random({numbers})'
            script.write(f"request = function() return wrk.format(nil, {address}) end")
            script.flush()
        options = ["-t1", f"-c{clients}", f"-d{seconds}s", "-H", "Accept-Encoding: gzip"]
        command = ["wrk", *options, "-s", script.name, f"http://127.0.0.1:{port}{path}"]
        said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "Non-2xx" not in said, said
    return float(said.split("Requests/sec:")[1].split()[0])
