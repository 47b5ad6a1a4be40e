"""Drives the one-page verifier. Every request that it makes is answered here, or refused."""

import json
import re
from base64 import b64encode

import pytest

from draws.proof.verifier import verify
from public_site.proof.copies import FILE
from tests.support.browser import PHONE
from tests.support.drand import QUICKNET, beacon_json
from tests.support.proofs import PUBLISHED, as_file

# A call to the browser costs more than a check, so each of these does all that it can in one.
_ASK = """(asked) => JSON.stringify(JSON.parse(asked).map(([encoded, ticket, seal]) => {
    const found = checkProof(Uint8Array.from(atob(encoded), (c) => c.charCodeAt(0)));
    const { fault, lottery } = found, tickets = readTickets(ticket);
    // Every finding can be put into words, in both languages.
    current = { found, source: "sample", typed: ticket, tickets, seal };
    current.memory = found.events && recall({ found });
    for (french of [true, false]) {
        show(false);
        const said = byId("result").textContent.replace(/“.*?”|«.*?»/g, "");
        if (/undefined|NaN/.test(said)) throw new Error(said);
    }
    byId("result").textContent = "";
    return fault ? { fault } : {
        position: [lottery.live, lottery.inHand ? lottery.inHand.turns.length : 0],
        signatures: lottery.signatures,
        head: last(found.hashes),
        ticket: findTickets(found, tickets).runs.map((run) => [run.week.number, run.isSealed]),
        seal: findSeal(found, seal) === "stands",
        weeks: lottery.weeks.map((week) => [
            week.number,
            week.seal,
            week.tickets,
            week.turns.map((turn) => [turn.number, turn.forfeit, turn.envelope, turn.card]),
            week.amounts && week.amounts.jackpot,
        ]),
    };
}))"""
_VERDICT = """() => new Promise((resolve, reject) => {
    const look = () => {
        const panel = document.querySelector("#verdict:not([data-verdict=busy])");
        if (panel) resolve(panel.dataset.verdict);
    };
    new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
    setTimeout(() => reject(new Error("No verdict")), 20000);
    look();
})"""
_CHECK = """([proof, encoded, ticket, seal]) => {
    const { files, items } = new DataTransfer();
    const bytes = Uint8Array.from(atob(encoded), (c) => c.charCodeAt(0));
    if (encoded) items.add(new File([bytes], "proof.json"));
    byId("file").files = files;
    [byId("proof").value, byId("ticket").value, byId("seal").value] = [proof, ticket, seal];
    byId("form").requestSubmit();
}"""


@pytest.fixture(scope="module")
def verifier_tab(_chromium):
    """One for a file's tests, since opening it costs more than most of them."""
    with _chromium.new_context(viewport=PHONE) as context:
        verifier = VerifierPage(context.new_page())
        verifier.page.goto("http://news.example/verifier.html")
        yield verifier


@pytest.fixture
def verifier(verifier_tab):
    """A copy on another site, on plain HTTP, that has seen nothing."""
    verifier_tab.reset()
    verifier_tab.page.evaluate(
        "localStorage.clear(); french = false; history.replaceState(0, '', '#'); followLink()"
    )
    yield verifier_tab
    assert verifier_tab.errors == []


class VerifierPage:
    """`sites` maps an address to its body. `relays` gives a relay's, or None if it is down."""

    def __init__(self, page):
        self.page = page
        self.reset()
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), self._answer)

    def reset(self):
        self.asked, self.errors, self.sites = [], [], {}
        self.relays = lambda host, number: number in PUBLISHED and beacon_json(number)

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
        return self.page.evaluate(_VERDICT)

    def check(self, proof, ticket="", seal=""):
        """By address, or as a file if it is bytes."""
        given = ["", b64encode(proof).decode()] if isinstance(proof, bytes) else [proof, ""]
        both = f"(given) => {{ ({_CHECK})(given); return ({_VERDICT})(); }}"
        return self.page.evaluate(both, [*given, ticket, seal])

    @property
    def text(self):
        return self.page.evaluate("byId('result').innerText")


class Judge:
    """Gives a proof to the page and to `verify`, and fails unless they agree."""

    def __init__(self, page, random):
        self.page, self.random, self.held, self.faults = page, random, 0, set()

    def __call__(self, events):
        return self.all([events])[0]

    def all(self, chains):
        return self.files([(as_file(events), events) for events in chains])

    def files(self, files):
        """Takes each proof's text and events, and gives the page's fault in it, or None."""
        asked = [
            (
                text,
                f"E:{self.random.randrange(40)}",
                self.random.choice([*(event["prev"] for event in events), "1" * 64]),
            )
            for text, events in files
        ]
        sent = json.dumps([[b64encode(text).decode(), *rest] for text, *rest in asked])
        answers = json.loads(self.page.evaluate(_ASK, sent))
        return [self._compare(*each, found) for each, found in zip(asked, answers, strict=True)]

    def _compare(self, text, ticket, seal, found):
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
        assert len(report.problems) == 2 - len(found["ticket"]) - found["seal"], (found, *story)
        for week, is_sealed in found["ticket"]:
            said = report.confirmed[-1]
            assert f"in week {week}," in said and ("It wasn't in" not in said) == is_sealed, story
        assert found.get("head", "0" * 64) == report.head
        assert found["weeks"] == [_summary(week) for week in report.weeks], story
        self.held, self.position = self.held + 1, found["position"]
        return None


def _summary(week):
    turns = [[a[name] for name in ("number", "forfeit", "envelope", "card")] for a in week.attempts]
    jackpot = int(week.amounts["jackpot"].replace(".", "")) if week.amounts else None
    return [week.week, week.seal, week.tickets, turns, jackpot]
