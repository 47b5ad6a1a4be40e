import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lottery.journal import sampler
from lottery.rules.entries import Entered, Entries, Ticket
from tests.support.proofs import PACK


@pytest.mark.parametrize(("seed", "picks"), [("1", [97, 89, 163]), ("0", [905, 573, 160])])
def test_picks_are_those_of_rivests_sampler(seed, picks):
    assert [sampler.pick(seed, i, 1000) for i in (1, 2, 3)] == picks


def test_redraws_skip_repeats_and_reach_every_ticket():
    entries, drawn, used = Entries.merged([("E", 1, 3), ("red", 7, 8)]), [], 0
    for _ in range(5):
        ticket, used = sampler.next_ticket("seed", entries, drawn, used)
        drawn.append(ticket)
    picks = dict.fromkeys(sampler.pick("seed", i, 5) for i in range(1, used + 1))
    tickets = [("E", 1), ("E", 2), ("E", 3), ("red", 7), ("red", 8)]
    assert drawn == [tickets[position - 1] for position in picks]
    assert used > 5


@given(st.lists(st.tuples(st.sampled_from("ab"), st.integers(0, 40), st.integers(0, 8))))
def test_ranges_behave_as_the_sets_of_tickets_that_they_stand_for(placed):
    weeks, entered, seen = {}, Entered(), set()
    for series, number, week in placed:
        weeks.setdefault(week, set()).add(Ticket(series, number))
    for tickets in weeks.values():
        entries = Entries.merged((series, n, n) for series, n in tickets)
        assert [entries.at(i + 1) for i in range(entries.total)] == sorted(tickets)
        assert {Ticket(s, n) for s in "ab" for n in range(42) if Ticket(s, n) in entries} == tickets
        if tickets & seen:
            assert entered.shared_with(entries) in tickets & seen
        else:
            assert entered.shared_with(entries) is None
            entered, seen = entered.plus(entries), seen | tickets


def chi_square(counts, outcomes):
    expected = counts.total() / len(outcomes)
    return sum((counts[outcome] - expected) ** 2 / expected for outcome in outcomes)


# Chi-square with 51 degrees of freedom falls between these 998 times in 1000.
LOW, HIGH = 25.4, 87.9


def seeds(dice):
    while True:
        yield f"{dice.randbytes(32).hex()}:{dice.randrange(10**20):020}"


def test_every_ticket_is_as_likely_whatever_the_size_of_its_range():
    ranges = [("E", 1, 1), ("E", 3, 5), ("blue", 999_990, 1_000_029), ("red", 0, 7)]
    entries, fresh = Entries.merged(ranges), seeds(random.Random(1))
    tickets = [Ticket(s, n) for s, first, last in ranges for n in range(first, last + 1)]
    firsts, redraws = Counter(), Counter()
    for _ in range(26_000):
        first, used = sampler.next_ticket(seed := next(fresh), entries, ())
        firsts[first] += 1
        redraws[sampler.next_ticket(seed, entries, {first}, used)[0]] += 1
    assert len(tickets) == 52
    assert LOW < chi_square(firsts, tickets) < HIGH
    assert LOW < chi_square(redraws, tickets) < HIGH


def test_the_ace_is_as_likely_to_fall_in_any_week():
    fresh, weeks = seeds(random.Random(2)), Counter()
    for _ in range(5200):
        cards = list(PACK)
        while "AS" in cards:
            cards.remove(sampler.card_from(next(fresh), cards))
        weeks[52 - len(cards)] += 1
    assert LOW < chi_square(weeks, range(1, 53)) < HIGH
