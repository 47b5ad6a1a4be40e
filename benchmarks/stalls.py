"""The till and a scheduled draw, beside each load that might hold them up."""

import asyncio
import json
import multiprocessing
import signal
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing
from typing import Any

import psycopg

from benchmarks.clients import Browser, Connection, Reply, Tills
from benchmarks.figures import Figure, percentile
from benchmarks.stack import Venue, memory_of, running, wait_for_quiet
from benchmarks.worker import Draws

SALES_A_SECOND = 30
LEAST_SECONDS = 5
Load = Callable[[Venue], Awaitable[list[Reply]]]


async def _at_once(
    venue: Venue, count: int, ask: Callable[[Browser, int], Awaitable[Reply]]
) -> list[Reply]:
    # A real crowd would come from many addresses, each with its own rate limits.
    await asyncio.to_thread(venue.stack.sql, "DELETE FROM lottery_tally")

    async def visit(n: int) -> Reply:
        with closing(Browser(venue.stack.port)) as phone:
            return await ask(phone, n)

    return await asyncio.gather(*map(visit, range(count)))


async def _odds(venue: Venue) -> list[Reply]:
    def ask(phone: Browser, n: int) -> Awaitable[Reply]:
        return phone.send(f"/play/odds/?players={7 + n % 8}&keep={2 + n // 8}")

    return await _at_once(venue, 60, ask)


async def _passwords(venue: Venue) -> list[Reply]:
    def ask(phone: Browser, n: int) -> Awaitable[Reply]:
        return phone.send("/sign-in/", {"email": f"{n}@example.org", "password": "not this one"})

    return await _at_once(venue, 100, ask)


async def _bodies(venue: Venue) -> list[Reply]:
    body = json.dumps({"name": [[0] * 8000] * 100}).encode()
    headers = {"Content-Type": "application/json"}
    return await _at_once(
        venue, 12, lambda phone, _: phone.ask("POST", f"{venue.api}orders/", headers, body)
    )


async def _receipts(venue: Venue) -> list[Reply]:
    tokens = await asyncio.to_thread(venue.stack.sql, "SELECT token FROM tickets_sale LIMIT 2000")
    return await _at_once(venue, 2000, lambda phone, n: phone.send(f"/r/{tokens[n][0]}/"))


async def _wide_checks(venue: Venue) -> list[Reply]:
    path = f"/l/{venue.slug}/check/?ticket=1-9999999"
    return await _at_once(venue, 20, lambda phone, _: phone.send(path))


async def _exports(venue: Venue) -> list[Reply]:
    headers = {"Authorization": f"Bearer {venue.token}"}
    return await _at_once(
        venue, 12, lambda phone, _: phone.ask("GET", f"{venue.api}export.zip", headers)
    )


async def _stuck_lottery(venue: Venue) -> list[Reply]:
    """Its row stays locked while its own tills keep trying."""
    rules = {"currency": "CAD", "time_zone": "UTC", "preset": "ontario"}
    with closing(Connection(venue.stack.port)) as office:
        await office.post("/api/v1/lotteries/", venue.token, slug="stuck", name="Sample", **rules)
    headers = {"Authorization": f"Bearer {venue.token}", "Content-Type": "application/json"}
    with venue.stack.cluster.in_use(), psycopg.connect(venue.stack.cluster.url) as holder:
        holder.execute("SELECT FROM lottery_lottery WHERE slug = 'stuck' FOR UPDATE")
        path = "/api/v1/lotteries/stuck/sales/"
        return await _at_once(
            venue, 40, lambda phone, _: phone.ask("POST", path, headers, b'{"bundle": 1}')
        )


async def _stalled_uploads(venue: Venue) -> list[Reply]:
    part = b" " * 2_400_000

    async def ask(phone: Browser, _: int) -> Reply:
        headers = {"Content-Type": "application/json", "Content-Length": 3 * 10**6}
        try:
            return await phone.ask("POST", f"{venue.api}orders/", headers, part)
        except ConnectionError:
            return Reply(0, b"", b"")

    return await _at_once(venue, 200, ask)


LOADS: dict[str, Load] = {
    "60 odds pages": _odds,
    "100 wrong passwords": _passwords,
    "12 JSON bodies of 2.4 MB": _bodies,
    "2,000 receipts": _receipts,
    "20 wide ticket checks": _wide_checks,
    "12 exports": _exports,
    "another lottery's stuck transaction": _stuck_lottery,
    "200 stalled uploads": _stalled_uploads,
}


def _apart(venue: Venue, load: Load) -> Any:
    """In a process of its own, or making the load would hold up the tills' clients too."""
    forking = multiprocessing.get_context("fork")
    statuses = forking.SimpleQueue()

    def make() -> None:
        replies: list[Reply] = []
        try:
            time.sleep(0.3)
            replies = asyncio.run(load(venue))  # type: ignore[arg-type]
        finally:
            statuses.put(Counter(reply.status for reply in replies))

    forking.Process(target=make).start()
    return statuses


async def _beside(venue: Venue, tills: Tills, statuses: Any) -> dict[str, Any]:
    """One buyer checks a ticket again and again meanwhile, and memory is watched."""
    began, checks = time.monotonic(), []
    web = venue.stack.processes("web")
    memory = [memory_of(web)]
    loading = asyncio.ensure_future(asyncio.to_thread(statuses.get))

    def goes_on() -> bool:
        return not loading.done() or time.monotonic() < began + LEAST_SECONDS

    async def check() -> None:
        with closing(Browser(venue.stack.port)) as phone:
            while goes_on():
                asked = time.monotonic()
                await phone.open(f"/l/{venue.slug}/check/?ticket=7")
                checks.append(time.monotonic() - asked)
                await asyncio.sleep(0.2)

    checking = asyncio.create_task(check())
    while goes_on():
        await tills.sell(2, way="till", pace=SALES_A_SECOND)
        memory.append(await asyncio.to_thread(memory_of, web))
    await checking
    return {"statuses": await loading, "check": max(checks), "memory": max(memory) - memory[0]}


def _paused(venue: Venue) -> Figure:
    stack, answers = venue.stack, []
    database = stack.processes("postgres")
    try:
        for process in database:
            process.send_signal(signal.SIGSTOP)
        for path in ("/healthz", "/livez"):
            began = time.monotonic()
            answers.append((stack.ask(path).status, time.monotonic() - began))
    finally:
        for process in database:
            process.send_signal(signal.SIGCONT)
    measured = " and ".join(f"{status} in {took:.1f} s" for status, took in answers)
    met = [status for status, took in answers if took < 5] == [503, 200]
    return Figure("`/healthz` and `/livez`, with PostgreSQL paused", measured, "503 and 200", met)


def measure(seconds: int, rounds: int) -> Iterator[Figure]:
    with running(weeks=5, weekly=20_000) as venue:
        venue.ask("order-settings/", {"takes_orders": True})
        draws = Draws(venue.stack, len(LOADS))
        with Tills(venue) as tills:
            asyncio.run(tills.sell(1, way="till"))
        for name, load in LOADS.items():
            wait_for_quiet()
            draws.fall_due(seconds=1)
            with Tills(venue) as tills:
                seen = asyncio.run(_beside(venue, tills, _apart(venue, load)))
            assert seen["statuses"], f"The load of {name} failed."
            wait, late = percentile(tills.waits(), 0.99), draws.lateness()
            answers = ", ".join(
                f"{n} got {status or 'cut off'}" for status, n in sorted(seen["statuses"].items())
            )
            measured = (
                f"99% of sales within {wait:.2f} s, the draw {late:.1f} s late, a buyer's check"
                f" within {seen['check']:.1f} s, and {seen['memory']} MiB more. {answers}"
            )
            yield Figure(f"Beside {name}", measured, "1 s and 5 s", wait < 1 and late < 5)
        yield _paused(venue)
