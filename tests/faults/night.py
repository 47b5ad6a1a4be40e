"""A lottery on a running installation, with tills that keep a note of what they were told."""

import threading
import uuid
from contextlib import contextmanager
from decimal import Decimal
from itertools import pairwise

from tests.support.server import wait_for

PATIENCE = 300
STEPS = ("close", "draw", "claim", "pick", "reveal")
MOST_SALES = 3000


class Night:
    """`site` has `insist`, `succeeds` and `log`, as an Installation does."""

    def __init__(self, site, *, existing=None, **more):
        self.site = site
        self.slug = existing or f"night-{uuid.uuid4().hex[:8]}"
        self.url = f"/api/v1/lotteries/{self.slug}/"
        self.sold = []
        self.answers = []
        if existing:
            return
        body = {
            "slug": self.slug,
            "name": "Sample night",
            "currency": "CAD",
            "time_zone": "UTC",
            "preset": "ontario",
            # The ace must not end the lottery halfway through a test.
            "rules": {"ticket_method": "server", "card_method": "envelopes", "pre_chosen": None},
            "prices": [{"tickets": 1, "price": "5.00"}, {"tickets": 3, "price": "10.00"}],
        }
        site.insist("/api/v1/lotteries/", body | more)

    def get(self, path=""):
        return self.site.insist(self.url + path)

    def sell(self, bundle=3):
        self.sold.append(sale := self.site.insist(f"{self.url}sales/", {"bundle": bundle}))
        return sale

    def step(self, name, week):
        body = {
            "claim": {"name": "Sample Winner"},
            "pick": {"envelope": week},
            "reveal": {"card": f"{week + 1}H", "witnesses": ["Sample One", "Sample Two"]},
        }
        answer = self.site.insist(f"{self.url}weeks/{week}/{name}/", body.get(name, {}))
        self.answers.append(answer)
        return answer

    def play(self, week):
        self.sell()
        return [self.step(name, week) for name in STEPS][-1]

    @contextmanager
    def selling(self, tills=3):
        stop, failures = threading.Event(), []

        def till():
            try:
                while not stop.wait(0.02) and len(self.sold) < MOST_SALES:
                    self.sell()
            except BaseException as failure:
                failures.append(failure)

        threads = [threading.Thread(target=till) for _ in range(tills)]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stop.set()
            for thread in threads:
                thread.join()
            assert failures == []

    def wait_for_sales(self, more=10):
        enough = len(self.sold) + more
        wait_for(lambda: len(self.sold) >= enough, PATIENCE)

    def check(self):
        """What the tills and the host were told is exactly what is on record."""
        runs = sorted((int(sale["first"]), int(sale["last"])) for sale in self.sold)
        assert [first for first, _ in runs] == [1] + [last + 1 for _, last in runs[:-1]]
        taken = sum(Decimal(sale["amount"]) for sale in self.sold)
        assert Decimal(self.get("books/")["sales"]) == taken

        events = self.get("proof.json")["events"]
        sealed = [event for event in events if event["type"] == "sealed"]
        for event in sealed:
            told = [sale for sale in self.sold if sale["week"] == event["week"]]
            numbers = [int(sale[end]) for sale in told for end in ("first", "last")]
            assert event["entries"] == [["E", min(numbers), max(numbers)]]
        for kind in ("sealed", "drawn", "revealed", "settled"):
            weeks = [event["week"] for event in events if event["type"] == kind]
            assert all(later == earlier + 1 for earlier, later in pairwise(weeks)), (kind, weeks)
        for answer in self.answers:
            now = self.get(f"weeks/{answer['week']}/")
            assert now["seal"] == answer["seal"]
            for told, kept in zip(answer["attempts"], now["attempts"], strict=False):
                assert told["number"] == kept["number"]

        proof = self.site.log.with_name(f"{self.slug}.json")
        proof.write_bytes(self.site.ask(f"{self.url}proof.json").body)
        self.site.succeeds("verify", proof)
        self.site.succeeds("audit")
