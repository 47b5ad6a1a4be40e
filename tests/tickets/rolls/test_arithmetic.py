from hypothesis import given
from hypothesis import strategies as st

from lottery.rules.house import Price
from tickets.rolls.bundles import possible_takings
from tickets.rolls.numbers import read_runs
from tickets.rolls.runs import common, without
from tickets.till.change import likely_change

RUNS = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)).map(sorted).map(tuple))


def numbers(runs):
    return [n for first, last in runs for n in range(first, last + 1)]


@given(RUNS, RUNS)
def test_runs_behave_as_sets(one, other):
    assert numbers(without(one, other)) == sorted(set(numbers(one)) - set(numbers(other)))
    assert numbers(common(one, other)) == sorted(set(numbers(one)) & set(numbers(other)))


@given(
    st.dictionaries(st.integers(1, 7), st.integers(0, 20), min_size=1, max_size=3),
    st.integers(0, 70),
)
def test_possible_takings_match_trying_every_mix(prices, tickets):
    totals = [{0}]
    for n in range(1, tickets + 1):
        totals.append({t + p for size, p in prices.items() if size <= n for t in totals[n - size]})
    expected = (min(totals[-1]), max(totals[-1])) if totals[-1] else None
    assert possible_takings([Price(*each) for each in prices.items()], tickets) == expected


def test_possible_takings_of_a_huge_week():
    prices = [Price(1, 500), Price(3, 1000)]
    assert possible_takings(prices, 30_000_001) == (10_000_000_500, 15_000_000_500)


def test_lists_are_read_however_they_are_typed():
    assert read_runs(" 004007,4010 – 4012; 4013  #9", "lost") == [
        (9, 9),
        (4007, 4007),
        (4010, 4013),
    ]


def test_change_is_offered_from_the_next_round_sums():
    assert likely_change(3500, 2) == [(4000, 500), (5000, 1500), (10000, 6500)]
