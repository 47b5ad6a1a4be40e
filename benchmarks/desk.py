"""Staff's pages on a long history, and the till beside a cash-up."""

import asyncio
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from statistics import median

from benchmarks.buyers import COMMON, RARE, UNCOMMON
from benchmarks.clients import Browser, Tills
from benchmarks.figures import Figure, percentile, ratios, spread
from benchmarks.stack import Venue, wait_for_quiet

# The eighth seller has never been cashed up, and the first seven are at the tills.
SELLER, TILLS, SALES_A_SECOND = "Sample seller 8", 7, 30
VISITS = 5
# Each page's address, and words that show it to have found something.
PAGES = {
    "Home": ("", "Buyers are owed"),
    "Trends": ("books/trends/", "Returning buyers"),
    "The table of sellers": ("books/tables/sellers/", SELLER),
    "The monthly journals": ("books/money/months/", "See its journal"),
    "The cash-up page": ("cash/", SELLER),
    "A seller's count form": ("cash/sellers/{seller}/", "At the till"),
    "Refunds": ("refunds/", "Paid late or short"),
    "The list of sales": ("sales/", "<bdi>Sample seller"),
    "Sales, by a rare name": (f"sales/?q={RARE}", f"{RARE} (sample)"),
    "Sales, by one name in a thousand": (f"sales/?q={UNCOMMON}", f"{UNCOMMON} (sample)"),
    "Sales, by a common name": (f"sales/?q={COMMON}", f"{COMMON} (sample)"),
    "Sales, by a contact": ("sales/?q={contact}", "(sample)"),
    "Sales, by a ticket": ("sales/?q=123455", "E 123454–123456"),
    "Sales, by a seller": (f"sales/?q={SELLER.replace(' ', '+')}", f"<bdi>{SELLER}"),
    "Orders, by a common name": (f"orders/?q={COMMON}", f"{COMMON} (sample)"),
    "Orders, by a reference": ("orders/?q={reference}", "Tickets issued"),
}
_OLDEST_ORDER = """
    SELECT reference, contact FROM tickets_order o JOIN tickets_buyer b ON b.id = buyer_id
    ORDER BY o.id LIMIT 1
"""


def _seller(venue: Venue) -> int:
    return next(due["seller"] for due in venue.ask("cash/")["sellers"] if due["name"] == SELLER)


async def _visit(venue: Venue) -> dict[str, float]:
    """Each page's median, in milliseconds."""
    ((reference, contact),) = venue.stack.sql(_OLDEST_ORDER)
    names = {"seller": _seller(venue), "reference": reference, "contact": contact}
    took = defaultdict(list)
    with closing(Browser(venue.stack.port, venue.session)) as browser:
        for name, (path, words) in [*PAGES.items()] * VISITS:
            began = time.monotonic()
            page = await browser.open(f"/staff/{venue.slug}/{path.format(**names)}")
            took[name].append(1000 * (time.monotonic() - began))
            assert words in page, name
    return {name: median(times) for name, times in took.items()}


def pages(small: Venue, large: Venue, rounds: int) -> Iterator[Figure]:
    wait_for_quiet()
    visits = [[asyncio.run(_visit(venue)) for venue in (small, large)] for _ in range(rounds)]
    for name in PAGES:
        short, long = zip(*((few[name], many[name]) for few, many in visits), strict=True)
        cost = ratios(long, short)
        measured = f"{median(long):.0f} ms, {spread(cost, '.2f')} times the cost"
        yield Figure(f"{name}, with ten times the history", measured, "2", median(cost) <= 2)


async def _cash_up(venue: Venue, seller: int, seconds: int) -> int:
    """Each count is undone, so that the next has the seller's whole history to account for."""
    end, counts = time.monotonic() + seconds, 0
    path = f"/staff/{venue.slug}/cash/sellers/{seller}/"
    with closing(Browser(venue.stack.port, venue.session)) as browser:
        while time.monotonic() < end:
            takings = re.findall(r'name="takings" value="([0-9]+)"', await browser.open(path))[0]
            form = {"takings": takings, "counted": int(takings) // 100}
            assert "Undo" in await browser.open(path, form)
            waiting = await browser.open(f"/staff/{venue.slug}/cash/")
            await browser.open(
                re.findall(r'"([^"]+/cash-ups/[0-9]+/)"', waiting)[0], {"reason": "Sample"}
            )
            counts += 1
    return counts


def beside_cash_ups(venue: Venue, seconds: int) -> Figure:
    async def both() -> tuple[int, float]:
        selling = tills.sell(seconds, way="till", clients=TILLS, pace=SALES_A_SECOND)
        return await asyncio.gather(_cash_up(venue, _seller(venue), seconds), selling)

    with Tills(venue) as tills:
        counts, _ = asyncio.run(both())
    wait = percentile(tills.waits(), 0.99)
    measured = f"99% of {len(tills.sales)} within {wait:.2f} s, beside {counts} cash-ups"
    return Figure("The till, beside cash-ups at a million sales", measured, "1 s", wait < 1)
