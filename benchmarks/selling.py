"""Sales and orders, against what PostgreSQL alone can do."""

import asyncio
import os
import subprocess
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing
from functools import partial
from statistics import median
from typing import Any

from benchmarks.clients import Browser, Tills, someone
from benchmarks.figures import Figure, ratios, spread
from benchmarks.stack import Venue, running, wait_for_quiet
from lottery.site.database import programs
from tests.support.installation import Installation

_TABLES = """
CREATE SCHEMA baseline;
CREATE TABLE baseline.counter (id int PRIMARY KEY, next bigint);
CREATE TABLE baseline.sale (id bigserial PRIMARY KEY, number bigint, amount bigint);
CREATE TABLE baseline.line (id bigserial PRIMARY KEY, sale bigint, account text, amount bigint);
INSERT INTO baseline.counter VALUES (1, 0);
"""
_MINIMAL_SALE = r"""
BEGIN;
UPDATE baseline.counter SET next = next + 1 WHERE id = 1 RETURNING next \gset
INSERT INTO baseline.sale (number, amount) VALUES (:next, 200) RETURNING id \gset
INSERT INTO baseline.line (sale, account, amount) VALUES (:id, 'cash', 200), (:id, 'takings', -200);
COMMIT;
"""


def pgbench(stack: Installation, seconds: int) -> float:
    folders = programs.installed()
    options = ["--no-vacuum", "--client=16", "--jobs=2", f"--time={seconds}", "--file=-"]
    said = subprocess.run(
        [folders[max(folders)] / "pgbench", *options, stack.cluster.url],
        input=_MINIMAL_SALE,
        env=os.environ | {"PGPASSFILE": str(stack.cluster.passfile)},
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    return float(said.split("tps = ")[1].split()[0])


async def _order_by_api(venue: Venue, phone: Browser, turn: int) -> None:
    buyer = someone()
    asked = {"bundle": 1, "name": buyer["name"], "email": buyer["contact"], "of_age": True}
    order = await phone.post(f"{venue.api}orders/", **asked)
    path = f"{venue.api}orders/{order['reference']}/confirm/"
    assert (await phone.post(path, venue.till_tokens[turn]))["status"] == "paid"


async def _order_by_pages(venue: Venue, phone: Browser, turn: int) -> None:
    """The buyer's form and the page that it leads to, and then the seller's."""
    buyer = someone()
    asked = {"bundle": "1:1:200", "quantity": 1, "pay_by": "bar", "of_age": "on"}
    phone.cookies.pop("sessionid", None)
    page = await phone.open(
        f"/l/{venue.slug}/order/", asked | {"name": buyer["name"], "email": buyer["contact"]}
    )
    reference = page.partition('<p class="figure huge">')[2][:6]
    phone.cookies["sessionid"] = venue.till_sessions[turn]
    paid = {"number": 1, "amount": "2.00", "paid_by": "cash"}
    assert "tickets are issued" in await phone.open(
        f"/staff/{venue.slug}/orders/{reference}/", paid
    )


async def _orders(venue: Venue, seconds: int, order: Callable[..., Awaitable[None]]) -> float:
    # These buyers share one address, which may place only so many orders.
    venue.stack.sql("DELETE FROM lottery_tally")
    before, began, done = venue.ask()["tickets"], time.monotonic(), 0

    async def client(turn: int) -> None:
        nonlocal done
        with closing(Browser(venue.stack.port)) as phone:
            while time.monotonic() < began + seconds and done < 550:
                await order(venue, phone, turn)
                done += 1

    await asyncio.gather(*map(client, range(16)))
    rate = done / (time.monotonic() - began)
    assert venue.ask()["tickets"] == before + done
    return rate


def _sales(venue: Venue, seconds: int, **how: Any) -> float:
    with Tills(venue) as tills:
        return asyncio.run(tills.sell(seconds, **how))


# Each with its goal, as a share of pgbench's rate.
WAYS: dict[str, tuple[Callable[[Venue, int], float], float]] = {
    "The browser's till, with a name and contact": (partial(_sales, way="till"), 0.2),
    "The API, with a name and contact": (partial(_sales, way="named"), 0.3),
    "The API, anonymous": (partial(_sales, way="anonymous"), 0.35),
    "An order and its confirmation, by the API": (
        lambda *given: asyncio.run(_orders(*given, _order_by_api)),
        0.05,
    ),
    "An order and its confirmation, by their pages": (
        lambda *given: asyncio.run(_orders(*given, _order_by_pages)),
        0.05,
    ),
}


def measure(seconds: int, rounds: int) -> Iterator[Figure]:
    bare, bulk, rates = [], [], defaultdict(list)
    with running() as venue:
        venue.stack.sql(_TABLES)
        venue.ask("order-settings/", {"takes_orders": True})
        for work, _goal in WAYS.values():
            work(venue, 1)
        wait_for_quiet()
        for _ in range(rounds):
            bare.append(pgbench(venue.stack, seconds))
            for name, (work, _goal) in WAYS.items():
                rates[name].append(work(venue, seconds))
                if name.endswith("anonymous"):
                    bulk.append(_sales(venue, seconds, way="anonymous", bundle=300))
        venue.stack.succeeds("audit", venue.slug)
    for name, (_work, goal) in WAYS.items():
        share = ratios(rates[name], bare)
        measured = f"{spread(share, '.1%')} of pgbench: {spread(rates[name])} a second"
        measured += f" against {spread(bare)}"
        yield Figure(name, measured, f"{goal:.0%}", median(share) >= goal)
    cost = ratios(rates["The API, anonymous"], bulk)
    measured = f"{spread(cost, '.2f')} times the cost of a sale of one"
    yield Figure("A sale of 300 tickets", measured, "1.10", median(cost) <= 1.1)
