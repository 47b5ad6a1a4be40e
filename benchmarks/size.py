"""A huge week, and a long history beside one a tenth of its size."""

import asyncio
import http.client
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from statistics import median

import psutil

from benchmarks import desk
from benchmarks.clients import Tills, read_rate
from benchmarks.figures import Figure, ratios, spread
from benchmarks.stack import Venue, running, wait_for_quiet

WEEKS, SALES = 52, 1_000_000


def big_week(seconds: int, rounds: int) -> Iterator[Figure]:
    times = []
    with running(unsealed=200_000, tickets=10) as venue:
        for last in range(min(rounds, 3), 0, -1):
            wait_for_quiet()
            began = time.monotonic()
            assert venue.ask("weeks/1/close/", {})["tickets"] == 2_000_000
            sealing = time.monotonic() - began
            times.append(sealing)
            if last > 1:
                venue.ask("weeks/1/unseal/", {"reason": "To measure it again"})
                venue.ask("weeks/1/reopen/", {})
        began = time.monotonic()
        venue.ask("weeks/1/draw/", {})
        times = [sealing + time.monotonic() - began for sealing in times]
    work = "Close, seal and draw 2 million tickets in 200,000 sales"
    yield Figure(work, f"{spread(times, '.2f')} s", "2 s", max(times) < 2)


def _download(venue: Venue, path: str) -> None:
    with closing(http.client.HTTPConnection("127.0.0.1", venue.stack.port, timeout=300)) as server:
        server.request("GET", venue.api + path, headers={"Authorization": f"Bearer {venue.token}"})
        response = server.getresponse()
        assert response.status == 200, response.read(500)
        with (venue.stack.log.parent / path.rpartition("/")[2]).open("wb") as file:
            while chunk := response.read(2**20):
                file.write(chunk)


def _verify(venue: Venue) -> None:
    _download(venue, "proof.json")
    venue.stack.succeeds("verify", "proof.json")


def _close_months(venue: Venue) -> None:
    """Before the audit, which then has their journals to check too."""
    last = datetime.now(UTC) - timedelta(days=32)
    venue.ask("months/open/")
    venue.ask("months/", {"month": f"{last:%Y-%m}"})


JOBS: dict[str, Callable[[Venue], object]] = {
    "Closing every month": _close_months,
    "`audit`": lambda venue: venue.stack.succeeds("audit", venue.slug),
    "`verify`": _verify,
    "A licence report": lambda venue: _download(venue, "reports/draft.pdf"),
    "The board's summary": lambda venue: _download(venue, "trends/board.pdf"),
    "A full export as CSV files": lambda venue: _download(venue, "export.zip"),
    "A full export as a workbook": lambda venue: _download(venue, "export.xlsx"),
}


def _run(job: Callable[[Venue], object], venue: Venue) -> tuple[float, int]:
    """Seconds, and the most that any one of our processes held, in MiB."""
    wait_for_quiet()
    began, peak = time.monotonic(), 0
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(job, venue)
        while not wait([work], 0.2).done or not peak:
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    peak = max(peak, process.memory_info().rss)
        work.result()
    return time.monotonic() - began, peak >> 20


def _rates(venue: Venue, tickets: int, seconds: int) -> Iterator[tuple[str, float]]:
    port = venue.stack.port
    with Tills(venue) as tills:
        yield "A sale", asyncio.run(tills.sell(seconds))
    yield "A check", read_rate(port, f"{venue.api}check/?ticket=", seconds, numbers=tickets)
    yield "The public page", read_rate(port, f"/l/{venue.slug}/", seconds)


def long_history(seconds: int, rounds: int) -> Iterator[Figure]:
    few, many = SALES // 10 // WEEKS + 1, SALES // WEEKS + 1
    with (
        running(weeks=WEEKS, weekly=few, unsealed=few) as small,
        running(weeks=WEEKS, weekly=many, unsealed=many) as large,
    ):
        for name, job in JOBS.items():
            (short, little), (long, much) = _run(job, small), _run(job, large)
            yield Figure(
                f"{name}, 52 weeks and a million sales",
                f"{long:.1f} s and {much} MiB; with a tenth, {short:.1f} s and {little} MiB",
                "30 s, linear, bounded memory",
                long < 30 and long < 10 * short and much < 2 * little,
            )
        yield from desk.pages(small, large, rounds)
        yield desk.beside_cash_ups(large, seconds * rounds)
        rates = defaultdict(list)
        wait_for_quiet()
        for _ in range(rounds):
            for venue, tickets in ((small, 3 * SALES // 10), (large, 3 * SALES)):
                for name, rate in _rates(venue, tickets, seconds):
                    rates[name, venue.slug].append(rate)
    for name in dict.fromkeys(name for name, _ in rates):
        cost = ratios(rates[name, small.slug], rates[name, large.slug])
        measured = f"{spread(cost, '.2f')} times the cost"
        yield Figure(f"{name}, with ten times the history", measured, "1.20", median(cost) <= 1.2)
