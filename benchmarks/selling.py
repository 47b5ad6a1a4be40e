"""Sales through the API, against what PostgreSQL alone can do."""

import asyncio
import os
import subprocess
from collections.abc import Iterator
from statistics import median

from benchmarks.clients import Tills
from benchmarks.figures import Figure, ratios, spread
from benchmarks.stack import running, wait_for_quiet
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


def measure(seconds: int, rounds: int) -> Iterator[Figure]:
    with running() as venue, Tills(venue) as tills:
        stack = venue.stack
        stack.sql(_TABLES)
        asyncio.run(tills.sell(2))
        wait_for_quiet()
        bare, single, bulk = [], [], []
        for _ in range(rounds):
            bare.append(pgbench(stack, seconds))
            single.append(asyncio.run(tills.sell(seconds)))
            bulk.append(asyncio.run(tills.sell(seconds, bundle=300)))
        stack.succeeds("audit", venue.slug)
    share, cost = ratios(single, bare), ratios(single, bulk)
    yield Figure(
        "Sales, 16 clients",
        f"{spread(share, '.0%')} of pgbench: {spread(single)} a second against {spread(bare)}",
        "35%, aiming for 50%",
        median(share) >= 0.35,
    )
    yield Figure(
        "A sale of 300 tickets",
        f"{spread(cost, '.2f')} times the cost of a sale of one",
        "1.10",
        median(cost) <= 1.1,
    )
