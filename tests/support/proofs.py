"""Proofs written from docs/proof-format.md with none of the product's code: a second opinion."""

import hashlib
import json
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count

from draws.proof.verifier import verify

PACK = [rank + suit for suit in "SHDC" for rank in ["A", *map(str, range(2, 11)), "J", "Q", "K"]]
PLAIN = {
    "weekly_percent": "20",
    "jackpot_percent": "30",
    "target": "AS",
    "ticket_method": "drum",
    "card_method": "envelopes",
}
# Two rounds that drand's quicknet has published.
PUBLISHED = {
    123: "b75c69d0b72a5d906e854e808ba7e2accb1542ac355ae486d591aa9d43765482"
    "e26cd02df835d3546d23c4b13e0dfc92",
    1000: "b44679b9a59af2ec876b1a6b1ad52ea9b1615fc3982b19576350f93447cb1125"
    "e342b73a8dd2bacbe47e4b6b63ed5e39",
}
GENESIS = 1692803367
DICE = "31415926535897932384"
RANDOM = "5e" * 32


def due(round_number):
    return GENESIS + 3 * (round_number - 1)


def stamp(second):
    return f"{datetime.fromtimestamp(second, UTC):%Y-%m-%dT%H:%M:%SZ}"


def digest(event):
    text = json.dumps(event, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def sample(seed, i, total):
    return 1 + int(hashlib.sha256(f"{seed},{i}".encode()).hexdigest(), 16) % total


def dollars(cents):
    return f"{cents // 100}.{cents % 100:02}"


def as_file(events, head=None):
    head = head or (digest(events[-1]) if events else "0" * 64)
    return json.dumps({"format": "chase-the-ace-proof/1", "head": head, "events": events}).encode()


def rechained(events):
    """What a cheating organiser does after an edit."""
    events, prev = deepcopy(events), "0" * 64
    for n, event in enumerate(events, 1):
        event |= {"n": n, "prev": prev}
        prev = digest(event)
    return events


class Chain:
    """Each step writes an honest event, unless keywords replace its fields. None drops one."""

    def __init__(self, deck=PACK, opened=(), **rules):
        self.events, self.now, self.head = [], GENESIS, "0" * 64
        self.rules, self.cards = PLAIN | rules, list(deck)
        self.week, self.jackpot, self.envelopes = 1, 0, count(1)
        facts = {"lottery": "sample", "currency": "CAD", "deck": list(deck), "rules": self.rules}
        self.add("opened", **facts | dict(opened))

    def add(self, kind, **fields):
        event = {"n": len(self.events) + 1, "type": kind, "at": stamp(self.now), "prev": self.head}
        self.events.append({k: v for k, v in (event | fields).items() if v is not None})
        self.head = digest(self.events[-1])
        return self

    def this_week(self, kind, **fields):
        return self.add(kind, **{"week": self.week} | fields)

    def at(self, second):
        self.now = second
        return self

    def wait(self, seconds):
        return self.at(self.now + seconds)

    def seal(self, entries=None, cents=10000, **fields):
        hundred = [["E", self.week * 100 - 99, self.week * 100]]
        self.entries = hundred if entries is None else entries
        self.cents, self.attempt, self.won, self.order = cents, 0, False, None
        self.this_week("sealed", **{"entries": self.entries, "sales": dollars(cents)} | fields)
        self.sealed = self.head
        return self

    def draw(self, entropy=None, **fields):
        self.order = self.order or self._order(entropy)
        self.attempt += 1
        series, number = next(self.order)
        ticket = {"attempt": self.attempt, "series": series, "number": number, "entropy": entropy}
        return self.this_week("drawn", **ticket | fields)

    def _order(self, entropy):
        tickets = [(s, n) for s, first, last in self.entries for n in range(first, last + 1)]
        seen = set()
        for i in count(1):
            position = sample(f"{self.sealed}:{entropy}", i, len(tickets)) if entropy else i
            if position not in seen or len(seen) == len(tickets):
                seen.add(position)
                yield tickets[(position - 1) % len(tickets)]

    def forfeit(self, reason="unclaimed", **fields):
        return self.this_week("forfeited", **{"attempt": self.attempt, "reason": reason} | fields)

    def pick(self, **fields):
        honest = {"attempt": self.attempt, "envelope": next(self.envelopes)}
        self.this_week("picked", **honest | fields)
        self.picked = self.head
        return self

    def reveal(self, card=None, entropy=None, **fields):
        position = sample(f"{self.picked}:{entropy}", 1, len(self.cards)) if entropy else 0
        card = card or self.cards[position - 1]
        self.cards = [left for left in self.cards if left != card]
        self.won = card == self.rules["target"]
        honest = {"attempt": self.attempt, "card": card, "entropy": entropy}
        return self.this_week("revealed", **honest | fields)

    def turn(self, card=None, **pick):
        return self.draw().pick(**pick).reveal(card)

    def amounts(self):
        """At 20, 30 and 50%, which tests of other money models replace."""
        weekly, growth = self.cents * 20 // 100, self.cents * 30 // 100
        self.jackpot += growth
        return {
            "weekly_prize": dollars(weekly),
            "jackpot": dollars(self.jackpot),
            "beneficiary": dollars(self.cents - weekly - growth),
            "won": self.won,
        }

    def settle(self, **fields):
        self.this_week("settled", **self.amounts() | fields)
        self.week += 1
        return self

    def play(self, card=None):
        return self.seal().turn(card).settle()

    def bring_in(self, *cards, cents=10000, **fields):
        self.cents, self.won = cents, self.rules["target"] in cards
        self.cards = [left for left in self.cards if left not in cards]
        facts = {"sales": dollars(cents), "turns": [{"card": card} for card in cards]}
        self.this_week("imported", **facts | self.amounts() | fields)
        self.week = self.events[-1]["week"] + 1
        return self

    def correct(self, week, restated=(), **change):
        return self.add("corrected", week=week, restated=list(restated), **change)

    def report(self, **asked):
        return verify(as_file(self.events), **asked)

    def holds(self):
        report = self.report()
        assert report.holds, report.problems
        return report

    def fails(self, reason):
        """At the last event, so that a test can't pass through an earlier mistake."""
        [problem] = self.report().problems
        assert reason in problem, problem
        assert problem.startswith(f"Event {len(self.events)} "), problem


def beacon_and_dice():
    """Two weeks on the published rounds, with a forfeit and a redraw in the first."""
    chain = Chain(ticket_method="beacon", card_method="dice", claim_minutes=15)
    chain.seal([["E", 1, 40], ["E", 45, 90], ["red", 4001, 4073]], 79500, round=123)
    chain.at(due(123)).draw(PUBLISHED[123]).wait(900).forfeit().draw()
    chain.pick().reveal(entropy=DICE).settle()
    chain.seal([["E", 91, 176]], 43000, round=1000).at(due(1000)).draw(PUBLISHED[1000])
    return chain.pick().reveal(entropy=DICE[::-1]).settle()


def eventful():
    """Every type of event, and every optional field."""
    rules = {"consolation": "5.00", "seed": "10.00", "reserve_percent": "10"}
    chain = Chain(opened={"minor_digits": 2}, absent_percent="50", **rules)
    prize = {"attempt": 1, "kind": "consolation", "amount": "5.00"}
    money = {"beneficiary": "35.00", "reserve": "10.00", "prizes": [prize]}
    turns = [{"series": "paper", "number": 7, "envelope": 50, "card": "2S"}]
    chain.jackpot = 1000
    chain.bring_in(turns=turns, day="2023-08-01", funded="10.00", **money)
    chain.add("amended", week=3, rules=chain.rules | {"ticket_method": "server"})
    chain.seal().this_week("unsealed").seal().turn("3S", absent=True).settle(**money)
    chain.correct(2, attempt=1, series="E", number=105).correct(2, attempt=1, card="4S")
    restated = {"week": 2, "weekly_prize": "22.00", "jackpot": "73.00", "won": False}
    restated |= money | {"beneficiary": "39.00", "reserve": "11.00"}
    chain.correct(2, [restated], entries=[["E", 101, 199]], sales="110.00")
    chain.jackpot = 7300
    chain.seal().draw(RANDOM).forfeit("ineligible").this_week("departed").turn()
    chain.settle(**money | {"prizes": [prize | {"attempt": 2}]})
    return chain.this_week("cancelled", jackpot="103.00", jackpot_to="reserve")


def many_weeks(n):
    chain = Chain()
    for week in range(n):
        chain.seal([["E", 2 * week, 2 * week]], 0).draw().forfeit().settle()
    return chain


def many_redraws(n):
    chain = Chain(ticket_method="server").seal([["E", 2 * i, 2 * i] for i in range(2 * n)])
    chain.draw(RANDOM)
    for _ in range(n):
        chain.forfeit().draw()
    return chain


def many_cards(n):
    chain = Chain([*PACK, "X1"], must_go_week=1, reset_jokers=1).seal([["E", 1, n + 1]])
    for _ in range(n):
        chain.turn("X1", envelope=1)
    return chain


def many_withdrawals(n):
    chain = Chain().seal([["red", 2 * i, 2 * i] for i in range(20 * n)]).turn().settle()
    for _ in range(n):
        chain.seal().this_week("unsealed")
    return chain
