"""A week's renewals and a rush of checkouts, beside the till. Stripe is the tests' stand-in.

`python -m benchmarks.renewals 100` runs it with that many renewals.
"""

import asyncio
import json
import re
import sys
import time
from collections.abc import Iterator
from contextlib import closing

from aiosmtpd.controller import Controller

from benchmarks.clients import PatientBrowser, Tills, someone
from benchmarks.figures import Figure, percentile
from benchmarks.stack import Venue, running, wait_for_quiet
from benchmarks.worker import Mailbox
from tests.support.server import free_port
from tests.support.stripe.server import StandIn

RENEWALS, BUYERS_AT_ONCE = 4000, 16
# Sales a second at the tills, and the seconds that each call to Stripe takes.
PACE, LATENCY = 10, 0.1
PATIENCE = 3600

# Each signed up in an earlier week, for which an unpaid order stands in. None is due yet.
_BUILD = """
import json, secrets
from lottery.weeks.models import Lottery
from tickets.cards.models import CardAccount
from tickets.orders.finding import new_reference
from tickets.sales.models import Buyer
lottery, account = Lottery.objects.get(), CardAccount.objects.get()
week = lottery.latest_week()
for n, (customer, method) in enumerate(json.load(open("cards.json"))):
    first = lottery.orders.create(
        week=week, reference=new_reference(), token=secrets.token_urlsafe(16), bundle=1, quantity=3,
        buyer=Buyer.objects.create(name=f"Sample Regular {n}", contact=f"regular{n}@example.org"),
        amount=600, pay_by="card", status="expired",
    )
    lottery.renewals.create(
        token=secrets.token_urlsafe(16), first=first, amount=600, account=account,
        customer_id=customer, method_id=method, last_week=week.number,
    )
"""
_LEFT = "SELECT count(*) FROM tickets_renewal WHERE last_week = 0 OR pending_id IS NOT NULL"


def _sign_up(venue: Venue, stripe: StandIn, count: int) -> None:
    connected = venue.stack.ask(
        "/api/v1/card-payments/", {"secret_key": stripe.key}, token=venue.token
    )
    assert connected.status == 200, connected.body
    venue.ask("order-settings/", {"takes_orders": True, "by_card": True})
    cards = []
    for _ in range(count):
        customer = stripe.new("customer")["id"]
        method = stripe.new("payment_method", card={"last4": "4242"}, customer=customer)
        cards.append([customer, method["id"]])
    (venue.stack.log.parent / "cards.json").write_text(json.dumps(cards))
    venue.stack.succeeds("shell", "--no-imports", "--command", _BUILD)


async def _checkouts(venue: Venue, stripe: StandIn, seconds: int, most: int) -> list[float]:
    """Each buyer's seconds from sending the form to seeing tickets. They pay at once."""
    until, waits = time.monotonic() + seconds, list[float]()

    async def buyers() -> None:
        while (began := time.monotonic()) < until and len(waits) < most:
            buyer, asked = someone(), {"bundle": "1:1:200", "quantity": 3, "pay_by": "card"}
            form = asked | {"name": buyer["name"], "email": buyer["contact"], "of_age": "on"}
            with closing(PatientBrowser(venue.stack.port)) as phone:
                leaving = await phone.open(f"/l/{venue.slug}/order/", form)
                session = stripe.objects[re.findall(r"/pay/(cs_\w+)", leaving)[0]]
                stripe.pay(session["id"])
                back = "/" + session["success_url"].split("/", 3)[3]
                while "See whether you have won" not in await phone.open(back):
                    await asyncio.sleep(1)
            waits.append(time.monotonic() - began)

    await asyncio.gather(*(buyers() for _ in range(BUYERS_AT_ONCE)))
    return waits


async def _till(venue: Venue, seconds: int) -> list[float]:
    # Other sales take numbers between these, so the books are checked once, at the end.
    tills = Tills(venue, browser=PatientBrowser)
    await tills.sell(seconds, way="till", clients=4, pace=PACE)
    return tills.waits()


async def _load(
    venue: Venue, stripe: StandIn, seconds: int
) -> tuple[list[float], list[float], float]:
    began, beside = time.monotonic(), list[float]()
    # These buyers share one address, which may start only 120 checkouts in ten minutes.
    rush = asyncio.create_task(_checkouts(venue, stripe, seconds, most=120 - BUYERS_AT_ONCE))
    renewed_in = 0.0
    while not (renewed_in and rush.done()):
        beside += await _till(venue, 4)
        if not renewed_in and await asyncio.to_thread(venue.stack.sql, _LEFT) == [(0,)]:
            renewed_in = time.monotonic() - began
        assert time.monotonic() < began + PATIENCE, "The renewals didn't finish."
    return beside, await rush, renewed_in


def measure(seconds: int, rounds: int, count: int = RENEWALS) -> Iterator[Figure]:
    stripe = StandIn()
    mail = Controller(Mailbox(), "127.0.0.1", free_port(), ready_timeout=60)
    mail.start()
    outside = {
        "CHASE_STRIPE_API": stripe.url,
        "CHASE_MAIL_HOST": "127.0.0.1",
        "CHASE_MAIL_PORT": str(mail.port),
        "CHASE_MAIL_SECURITY": "none",
    }
    try:
        with running(environment=outside) as venue:
            _sign_up(venue, stripe, count)
            stripe.latency = LATENCY
            wait_for_quiet(30)
            warming = asyncio.run(_till(venue, 2))
            alone = asyncio.run(_till(venue, seconds * rounds))
            venue.stack.sql("UPDATE tickets_renewal SET last_week = 0")
            beside, waits, renewed_in = asyncio.run(_load(venue, stripe, seconds * rounds))
            paid = len(stripe.all("payment_intent", status="succeeded"))
            assert paid == count + len(waits), f"Stripe took {paid} payments."
            assert venue.ask()["tickets"] == 3 * paid + len(warming + alone + beside)
            venue.stack.succeeds("audit", venue.slug)
    finally:
        mail.stop()
        stripe.stop()
    yield Figure(
        f"{count:,} renewals, each charged once, with Stripe taking {LATENCY} s a call",
        f"{renewed_in:.0f} s",
        "An hour",
        renewed_in < PATIENCE,
    )
    yield Figure(
        f"{BUYERS_AT_ONCE} buyers at a time beside them, from the form to tickets",
        f"{len(waits)} checkouts, 95% within {percentile(waits, 0.95):.1f} s",
        "10 s",
        percentile(waits, 0.95) < 10,
    )
    usual, slow, quiet = percentile(beside, 0.5), percentile(beside, 0.99), percentile(alone, 0.5)
    yield Figure(
        f"A sale at the till beside both, at {PACE} a second",
        f"{usual * 1000:.0f} ms, and 99% within {slow * 1000:.0f} ms; alone, {quiet * 1000:.0f} ms"
        f" and {percentile(alone, 0.99) * 1000:.0f} ms",
        "99% within 500 ms",
        slow < 0.5,
    )


if __name__ == "__main__":
    print(*measure(4, 5, int(sys.argv[1])), sep="\n")
