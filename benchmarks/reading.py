"""Public reads while sales go on, against an empty view under the same sales."""

import asyncio
import json
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.clients import Browser, Connection, Tills, read_rate
from benchmarks.figures import Figure, ratios, spread
from benchmarks.stack import Venue, running, wait_for_quiet
from tests.support.browser import PHONE, chromium_path

# Edmonton's $100,000 a minute, in sales of $20.
SALES_A_SECOND = 85


async def _under_sales(tills: Tills, path: str, seconds: int, numbers: int) -> float:
    reading = asyncio.to_thread(read_rate, tills.venue.stack.port, path, seconds, numbers=numbers)
    rate, _ = await asyncio.gather(reading, tills.sell(seconds, pace=SALES_A_SECOND))
    return rate


async def _staleness(tills: Tills, seconds: int) -> float:
    """In the rush: the longest that a sale had been acknowledged, and still wasn't in an answer."""
    venue, seen = tills.venue, []
    start, count = venue.ask()["tickets"], len(tills.sales)
    rush = asyncio.create_task(_under_sales(tills, venue.api, seconds, 0))
    # Several, so that each web process is asked.
    phones = [Connection(venue.stack.port) for _ in range(8)]
    while not rush.done():
        for phone in phones:
            asked = time.monotonic()
            seen.append((asked, json.loads(await phone.get(venue.api))["tickets"] - start))
            await asyncio.sleep(0.01)
    for phone in phones:
        phone.close()
    sales = sorted(tills.sales[count:], key=lambda sale: int(sale["first"]))
    return max(asked - sales[shown]["answered"] for asked, shown in seen if shown < len(sales))


async def _each_once(port: int, paths: list[str]) -> float:
    """Pages a second, for 16 phones that take these in turn."""
    began, left = time.monotonic(), iter(paths)

    async def phone() -> None:
        with closing(Browser(port)) as browser:
            for path in left:
                await browser.open(path)

    await asyncio.gather(*(phone() for _ in range(16)))
    return len(paths) / (time.monotonic() - began)


def _receipts(venue: Venue, rounds: int) -> Figure:
    week = f"weeks/{venue.ask()['week']}/"
    venue.ask(f"{week}close/", {})
    venue.ask(f"{week}draw/", {})
    sales = venue.stack.sql(
        "SELECT token, first FROM tickets_sale ORDER BY id DESC LIMIT %s", 2000 * rounds
    )
    receipts, checks = [], []
    wait_for_quiet()
    for some in (sales[n::rounds] for n in range(rounds)):
        paths = [f"/r/{token}/" for token, _first in some]
        receipts.append(asyncio.run(_each_once(venue.stack.port, paths)))
        paths = [f"/l/{venue.slug}/check/?ticket={first}" for _token, first in some]
        checks.append(asyncio.run(_each_once(venue.stack.port, paths)))
    share = ratios(receipts, checks)
    measured = f"{spread(share, '.0%')} of the ticket check's page: {spread(receipts)} a second"
    return Figure(
        "2,000 different receipts, just after a draw", measured, "50%", median(share) >= 0.5
    )


def _first_visit(venue: Venue) -> int:
    sizes: list[int] = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        page = browser.new_page(viewport=PHONE)  # type: ignore[arg-type]
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        network.on("Network.loadingFinished", lambda done: sizes.append(done["encodedDataLength"]))
        page.goto(f"http://127.0.0.1:{venue.stack.port}/l/{venue.slug}/")
        page.wait_for_timeout(2000)
        browser.close()
    return sum(sizes)


def measure(seconds: int, rounds: int) -> Iterator[Figure]:
    rates = defaultdict(list)
    # Half of the tickets that are checked have lost, and half are waiting for the draw.
    with running(weeks=20, weekly=500, unsealed=10_000) as venue, Tills(venue) as tills:
        paths = {
            "empty page": ("/empty/", 0),
            "The public page": (f"/l/{venue.slug}/", 0),
            "empty route": ("/api/empty/", 0),
            "`GET L/`": (venue.api, 0),
            "The ticket check's page": (f"/l/{venue.slug}/check/?ticket=", 60_000),
            "`GET L/check/`": (f"{venue.api}check/?ticket=", 60_000),
        }
        weight = _first_visit(venue)
        wait_for_quiet()
        for _ in range(rounds):
            for name, (path, numbers) in paths.items():
                rates[name].append(asyncio.run(_under_sales(tills, path, seconds, numbers)))
        stale = asyncio.run(_staleness(tills, seconds))
        receipts = _receipts(venue, rounds)
    for name, (path, numbers) in paths.items():
        if "empty" not in name:
            empty = rates["empty route" if path.startswith("/api/") else "empty page"]
            share, goal = ratios(rates[name], empty), 0.25 if numbers else 0.5
            measured = f"{spread(share, '.0%')} of an empty view: {spread(rates[name])} a second"
            yield Figure(name, measured, f"{goal:.0%}", median(share) >= goal)
    yield receipts
    yield Figure("Staleness in that rush", f"{stale:.2f} s at worst", "1 s", stale <= 1)
    yield Figure("A buyer's first visit", f"{weight / 1000:.0f} KB", "100 KB", weight < 100_000)
