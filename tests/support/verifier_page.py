"""Drives the one-page verifier. Every request that it makes is answered here, or refused."""

import json
import re
from base64 import b64encode

from playwright.sync_api import expect

from draws.proof.verifier import verify
from public_site.proof.copies import FILE
from tests.support.drand import QUICKNET, beacon_json
from tests.support.proofs import PUBLISHED, as_file

_ASK = """([encoded, ticket, seal]) => {
    const found = checkProof(Uint8Array.from(atob(encoded), (c) => c.charCodeAt(0)));
    const { fault, lottery } = found;
    // Every finding can be put into words, in both languages.
    current = { found, source: "sample", memory: found.events && recall({ found }) };
    for (french of [true, false]) {
        show(false);
        const said = byId("result").textContent.replace(/“.*?”|«.*?»/g, "");
        if (/undefined|NaN/.test(said)) throw new Error(said);
    }
    return JSON.stringify(fault ? { fault } : {
        position: [lottery.live, lottery.inHand ? lottery.inHand.turns.length : 0],
        signatures: lottery.signatures,
        head: last(found.hashes),
        ticket: !findTickets(found, readTickets(ticket)).missing,
        seal: findSeal(found, seal) === "stands",
        weeks: lottery.weeks.map((week) => [
            week.number,
            week.seal,
            week.tickets,
            week.turns.map((turn) => [turn.number, turn.forfeit, turn.envelope, turn.card]),
            week.amounts && week.amounts.jackpot,
        ]),
    });
}"""


class VerifierPage:
    """`sites` maps an address to its body. `relays` gives a relay's, or None if it is down."""

    def __init__(self, page):
        self.page, self.asked = page, []
        self.sites = {}
        self.relays = lambda host, number: number in PUBLISHED and beacon_json(number)
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), self._answer)

    def _answer(self, route):
        self.asked.append(url := route.request.url)
        if url.endswith("/verifier.html"):
            return route.fulfill(path=FILE)
        relay = re.fullmatch(rf"https://([^/]+)/{QUICKNET}/public/(\d+)", url)
        body = self.relays(relay[1], int(relay[2])) if relay else self.sites.get(url, False)
        if body is None:
            return route.abort()
        headers = {"Access-Control-Allow-Origin": "*"}
        return route.fulfill(status=200 if body else 404, body=body or "", headers=headers)

    def verdict(self):
        panel = self.page.locator("#verdict:not([data-verdict=busy])")
        expect(panel).to_be_visible()
        return panel.get_attribute("data-verdict")

    def check(self, proof, ticket="", seal=""):
        """By address, or as a file if it is bytes."""
        if isinstance(proof, bytes):
            file = {"name": "proof.json", "mimeType": "application/json", "buffer": proof}
            self.page.set_input_files("#file", file)
        else:
            self.page.fill("#proof", proof)
        self.page.evaluate(
            "(v) => { [byId('ticket').value, byId('seal').value] = v; }", [ticket, seal]
        )
        self.page.press("#seal", "Enter")
        return self.verdict()

    @property
    def text(self):
        return self.page.inner_text("#result")


class Judge:
    """Gives a proof to the page and to `verify`, and fails unless they agree."""

    def __init__(self, page, random):
        self.page, self.random, self.held, self.faults = page, random, 0, set()

    def __call__(self, events):
        return self.file(as_file(events), events)

    def file(self, text, events):
        ticket = f"E:{self.random.randrange(40)}"
        seal = self.random.choice([*(event["prev"] for event in events), "1" * 64])
        found = json.loads(self.page.evaluate(_ASK, [b64encode(text).decode(), ticket, seal]))
        report, fault = verify(text, ticket=ticket, seal=seal), found.get("fault")
        story = (fault, report.problems, text)
        if not report.consistent and "signature" in report.problems[0]:
            # The page leaves that to the relays, and would find that it isn't theirs.
            assert fault or any(
                PUBLISHED.get(used["round"]) != used["signature"] for used in found["signatures"]
            ), story
            return fault or {"why": "signature"}
        assert report.consistent == (not fault), story
        if fault:
            place = re.match(r"Event (\d+)", report.problems[0])
            assert fault["why"] != "crashed" and fault["n"] == int(place[1] if place else 0), story
            self.faults.add(fault["why"])
            return fault
        assert len(report.problems) == 2 - found["ticket"] - found["seal"], (found, *story)
        assert found.get("head", "0" * 64) == report.head
        assert found["weeks"] == [_summary(week) for week in report.weeks], story
        self.held, self.position = self.held + 1, found["position"]
        return None


def _summary(week):
    turns = [[a[name] for name in ("number", "forfeit", "envelope", "card")] for a in week.attempts]
    jackpot = int(week.amounts["jackpot"].replace(".", "")) if week.amounts else None
    return [week.week, week.seal, week.tickets, turns, jackpot]
