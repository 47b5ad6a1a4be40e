"""The one-page verifier and `verify` were written apart. They must come to the same verdicts."""

import json
import sys
import unicodedata
from pathlib import Path
from random import Random

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.stateful import run_state_machine_as_test

from lottery.journal.store import proof_text
from tests.draws.test_any_lottery import AnyLottery
from tests.support.forgeries import Wanderer, forged
from tests.support.proofs import PACK, PLAIN, Chain, as_file, beacon_and_dice, due, eventful, sample
from tests.support.verifier_page import Judge

RELEASED = Path(__file__).parents[1] / "site" / "backups"
slow = pytest.mark.slow


@pytest.fixture
def judge(verifier):
    return Judge(verifier.page, Random(1))


def with_forgeries(judge, text, forgeries):
    events = json.loads(text)["events"]
    others = [forged(events, judge.random) for _ in range(forgeries if events else 0)]
    assert judge.files([(text, events), *((as_file(each), each) for each in others)])[0] is None


@pytest.mark.parametrize("lotteries", [3, pytest.param(40, marks=slow)])
def test_on_any_lottery_and_forgeries_of_it(judge, organisation, clock, lotteries):
    proofs = []

    class Kept(AnyLottery):
        # Only its proofs are wanted. Its own test checks these, and audits each lottery.
        the_books_balance = no_prize_is_negative_or_made_up = the_deck_is_consistent = None

        def teardown(self):
            if self.lottery:
                proofs.append(proof_text(self.lottery).encode())
            self.lottery = None
            super().teardown()

    run_state_machine_as_test(
        lambda: Kept(organisation, clock),
        settings=settings(
            max_examples=lotteries, stateful_step_count=25, suppress_health_check=list(HealthCheck)
        ),
    )
    assert any(b'"settled"' in text for text in proofs)
    for text in proofs:
        with_forgeries(judge, text, 8)


@pytest.mark.parametrize("forgeries", [15, pytest.param(300, marks=slow)])
def test_on_released_proofs_and_every_type_of_event(judge, forgeries):
    kept = [json.loads(file.read_text())["answers"] for file in RELEASED.glob("*.json")]
    assert kept
    for answers in kept:
        with_forgeries(judge, json.dumps(answers["proof.json"]).encode(), forgeries)
    for chain in (eventful(), beacon_and_dice()):
        with_forgeries(judge, as_file(chain.events), forgeries)


@pytest.mark.parametrize("walks", [2, pytest.param(25, marks=slow)])
def test_on_orders_of_events_that_the_app_never_writes(judge, walks):
    for seed in range(walks):
        Wanderer(Random(seed), judge).wander(steps=20 if walks < 10 else 50)
    assert judge.held > 5 * walks and {"order", "amount"} <= judge.faults


def test_on_the_edges_of_the_format(judge):
    def turned(**rules):
        return Chain(**rules).seal().turn("2S")

    def opening(week, *turns, **rules):
        money = {"weekly_prize": "0.00", "beneficiary": "0.00", "won": False}
        money |= dict.fromkeys(["opening", "jackpot", "funded"], "5.00")
        return Chain(**rules).add("imported", week=week, turns=list(turns), **money)

    def beacon():
        return Chain(ticket_method="beacon").seal(round=123)

    sound = [
        turned().correct(1, attempt=1, card="2S", envelope=4),
        turned().correct(1, entries=[["E", 1, 100]], sales="1.00"),
        opening(9999),
        Chain(weekly_percent="020.0", reshuffle=False, prize_table=[], reserve_percent="0"),
        Chain(ticket_method="server")
        .seal()
        .this_week("departed")
        .this_week("unsealed")
        .seal()
        .draw(),
        beacon().at(due(123) - 1).this_week("unsealed"),
        Chain().seal([["\ufe45", 1, 5], ["😀", 1, 5]]),
        Chain().seal(cents=10**15 - 1).turn().settle(),
    ]
    unsound = [
        turned().correct(1, attempt=1, card="2S"),
        Chain(absent_percent="50").seal().turn("AS").correct(1, attempt=1, absent=False),
        opening(10_000),
        opening(3, {"card": "2S", "envelope": 52}, {"card": "3S", "envelope": 52}, reshuffle=True),
        Chain(cap=False),
        Chain(target=["AS", "AH"]).add("amended", week=1, rules=PLAIN | {"target": ["AH", "AS"]}),
        beacon().at(due(123)).this_week("unsealed"),
        beacon().at(due(123) - 1).draw("ab" * 48),
        Chain(ticket_method="beacon").at(due(123) - 59).seal(round=123),
        Chain(claim_minutes=1).seal().draw().wait(59).forfeit(),
        *(Chain().seal([[series, 1, 5]]) for series in ("ß", "ς", "e", "a b", "a" * 201, "\ud800")),
    ]
    assert judge.all(chain.events for chain in sound) == [None] * len(sound)
    assert all(judge.all(chain.events for chain in unsound))

    honest = as_file(events := Chain(opened={"lottery": "légion"}).play().events)
    resaved = [(honest.decode().encode(encoding), events) for encoding in ("utf-8-sig", "utf-16")]
    assert judge.files(resaved) == [None, None]
    edits = [
        *((b'"number": 1', b'"number": ' + odd) for odd in (b"1.0", b"1e0", b"-0", b"null")),
        (b'"won": false', b'"won": true, "w\\u006fn": false'),
        (b'"card": "KC"', b'"card": "QC"'),
        (b'"head": "', b'"head": "0'),
        (b'"format"', b'"more": 1, "format"'),
        (b"proof/1", b"proof/2"),
        (b"]}", b"]"),
    ]
    assert all(judge.files([(honest.replace(old, new), events) for old, new in edits]))

    # Each ticket that may be asked about was imported, then sealed, added later, or neither.
    turns = [{"series": "E", "number": n, "card": card} for n, card in enumerate(PACK[1:31])]
    chain = Chain().bring_in(turns=turns).seal([["E", 10, 19]]).correct(2, entries=[["E", 10, 25]])
    assert judge.all([chain.events] * 20) == [None] * 20


def test_its_arithmetic_is_exact_without_bigint(judge):
    random, ask = judge.random, judge.page.evaluate
    sums = [[random.randrange(10**15), random.randrange(10**8), 10**8] for _ in range(200)]
    assert ask("all => all.map((x) => scale(...x))", sums) == [a * b // c for a, b, c in sums]
    # Seeds of every length cross each edge of SHA-256's padding.
    picks = [["é" + "x" * n, n, random.randrange(1, 10**15)] for n in range(200)]
    assert ask("all => all.map((x) => pick(...x))", picks) == [sample(*each) for each in picks]


@slow
def test_it_folds_every_character_as_python_does(judge):
    known = [c for c in map(chr, range(sys.maxunicode)) if unicodedata.category(c)[0] != "C"]
    folded = json.loads(
        judge.page.evaluate("s => JSON.stringify([...s].map(fold))", "".join(known))
    )
    right = [unicodedata.normalize("NFKC", c).casefold() for c in known]
    assert [c for c, a, b in zip(known, folded, right, strict=True) if a != b] == []
