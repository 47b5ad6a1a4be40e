import json
from collections import Counter
from dataclasses import asdict, replace
from io import StringIO
from itertools import product
from math import perm, prod
from random import Random

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from games.engines.moves import Move, Recorder, Replay
from games.engines.pub import PubGame
from games.engines.rules import RANK_OF
from games.engines.seen import seen_in_turn
from games.engines.strategy import advise
from games.odds.chances import chances
from games.odds.comparison import TABLES, compare, published
from games.odds.hints import best
from lottery.cards import PACK
from tests.games.cards import dealt, house_rules, played, setup_for, stacked

MOVES = ("stand", "swap")


def hint(game):
    return best(seen_in_turn(game))


def usual(game):
    return advise(game.seat_view(game.turn)).action


def lived_through(setup, pack, actions):
    """Plays `actions`, noting all that the next seat is shown, and which were the usual advice."""
    chance = Replay([pack, *[0] * 30])
    game, sights, by_the_book = PubGame.start(setup, chance), [], []
    for action in (*actions, None):
        sights.append((game.table_view(), game.seat_view(len(actions)).card))
        if action is None or game.turn is None:
            break
        by_the_book.append(action == usual(game))
        game = game.after(Move(action, game.turn), chance)
    return game, sights, by_the_book


def every_deal(cards, then, before, house):
    """The chances of losing, from the engine playing every deal that looks the same to the seat."""
    top, actions = f"{cards} {then}".split(), before.split()
    setup = setup_for(len(cards.split()), dealt(cards, **house).rules)
    game, sights, _ = lived_through(setup, stacked(" ".join(top)), actions)
    me, known = game.turn, {card for _view, card in sights} | set(game.shown)
    hidden = [index for index, card in enumerate(top) if card not in known]
    unseen = {r: [c for c in PACK if RANK_OF[c] == r and c not in known] for r in range(1, 14)}
    deals = []
    for ranks in product(unseen, repeat=len(hidden)):
        if ways := prod(perm(len(unseen[rank]), n) for rank, n in Counter(ranks).items()):
            for step, (index, rank) in enumerate(zip(hidden, ranks, strict=True)):
                top[index] = unseen[rank][ranks[:step].count(rank)]
            other, seen, by_the_book = lived_through(setup, stacked(" ".join(top)), actions)
            if seen == sights:
                deals.append((other, ways, by_the_book))
    for turn in range(me):
        deals = [deal for deal in deals if deal[2][turn]] or deals
    lost = dict.fromkeys(MOVES, 0)
    for (other, ways, _), move in product(deals, MOVES):
        end = other.after(Move(move, me), Replay([0, PACK]))
        while end.turn is not None:
            end = end.after(Move(usual(end), end.turn), Replay([0, PACK]))
        lost[move] += ways * (end.score.lives[me] < setup.rules.lives)
    return game, [lost[move] / sum(deal[1] for deal in deals) for move in MOVES]


def slow(*case):
    return pytest.param(*case, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("cards", "then", "before", "house"),
    [
        ("7S 9H", "2C", "", {}),
        ("9S 9H", "2C", "stand", {"kings": "freeze"}),
        ("8S QH", "2C", "swap", {"kings": "trade"}),
        ("5S 5H", "2C", "swap", {"lives": 1}),
        ("5S 3H", "2C", "stand", {"lives": 1, "queens": "block"}),
        ("4S 6H 9D", "2C", "swap", {"jacks": "pass", "queens": "block"}),
        ("4S 6H 9D", "2C", "swap swap", {}),
        ("JS QH 9D", "2C", "swap swap", {"kings": "trade"}),
        ("4S KH 9D", "2C", "swap stand", {}),
        ("4S JH 9D", "2C", "swap", {"jacks": "pass"}),
        ("4S JH QD", "KC 2C", "swap", {"jacks": "pass", "queens": "pass"}),
        ("4S JH 9D 5C", "2C", "swap swap", {"jacks": "pass"}),
        slow("4S JH", "2C 3C", "swap", {"jacks": "pass"}),
        slow("6S 2H 9D", "2C", "", {"lives": 1}),
        slow("4S 2H 6D", "2C", "swap stand", {"kings": "freeze", "queens": "pass"}),
        slow("9S 3H 6D 5C", "2C", "stand swap", {}),
        slow("4S 2H 5D 9C", "2C", "swap stand swap", {"jacks": "block"}),
    ],
)
def test_the_chances_are_those_of_every_deal_played_through_the_engine(cards, then, before, house):
    game, expected = every_deal(cards, then, before, house)
    found = hint(game)
    assert found.exact
    assert [found.stand, found.swap] == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize(
    ("cards", "before", "house", "advice", "certain"),
    [
        ("8S JH", "swap", {}, ("swap", "low"), ("stand",)),
        ("8S QH", "swap", {"kings": "trade"}, ("swap", "low"), ("stand",)),
        # A cut King is refused, so all that is left is to cut a Queen and take them down too.
        ("8S QH", "swap", {}, ("swap", "lost"), MOVES),
        ("8S QH", "swap", {"lives": 1}, ("swap", "low"), ("stand",)),
        ("QS QH", "swap", {}, ("stand", "lost"), MOVES),
        ("JS JH", "swap", {"lives": 1, "last_tie": "share"}, ("stand", "tie"), ("stand",)),
        ("2S 2H", "swap", {"lives": 1}, ("swap", "tie"), ()),
        ("3S 2H 5D", "swap", {}, ("stand", "safe"), ()),
        ("KS 2H 5D", "", {}, ("stand", "king"), ()),
        # Those who stood hold 7 or more, so an 8 is worse than it looks.
        ("9S 9H 7D", "stand stand", {}, ("swap", "low"), ()),
        # Someone was glad of a low card, so a lower one is out.
        ("4S 2H 6D 9C", "swap stand", {}, ("stand", "high"), ()),
    ],
)
def test_a_hint_uses_what_its_seat_has_seen(cards, before, house, advice, certain):
    found = hint(played(dealt(cards, **house), before))
    assert ((found.action, found.reason), found.certain) == (advice, certain)


def a_turn(house, players, seed):
    """Some way into a round, in which nobody need have played sensibly."""
    random = Random(seed)
    setup = setup_for(players, replace(house, dealer_swap="top"))
    while True:
        # Few ranks make for ties, blocks and passes.
        ranks = random.sample(range(1, 14), random.randint(2, 13))
        pack = sorted(random.sample(PACK, 52), key=lambda card: RANK_OF[card] not in ranks)
        actions = random.choices(MOVES, k=random.randrange(players))
        game, sights, _ = lived_through(setup, pack, actions)
        if game.turn is not None:
            return setup, pack, actions, game, sights


def look_alikes(setup, pack, actions, game, sights, tries):
    """Other deals, played afresh, in which the seat in turn was shown just the same."""
    random, known = Random(1), {card for _view, card in sights} | set(game.shown)
    for _try in range(tries):
        unseen = [card for card in pack if card not in known]
        random.shuffle(unseen)
        other_pack = [card if card in known else unseen.pop() for card in pack]
        other, seen, _ = lived_through(setup, other_pack, actions)
        if seen == sights:
            yield other


@settings(max_examples=40, derandomize=True, deadline=None)
@given(house_rules, st.integers(2, 12), st.integers(0, 2**32))
def test_a_hint_depends_on_nothing_that_its_seat_cannot_see(house, players, seed):
    *_, game, _sights = turn = a_turn(house, players, seed)
    others = list(look_alikes(*turn, tries=12))
    assert all(seen_in_turn(other) == seen_in_turn(game) for other in others)
    # Past the cache, so that anything else that it drew on would show.
    assert all(best.__wrapped__(seen_in_turn(other)) == hint(game) for other in others[:1])


def escapes(game, move):
    """Whether the seat keeps out of trouble, for some play by those after it."""
    me, ends = game.turn, [game.after(Move(move, game.turn), Replay([PACK]))]
    while ends[0].turn is not None:
        ends = [end.after(Move(m, end.turn), Replay([PACK])) for end in ends for m in MOVES]
    return any(me not in end.score.losers or end.score.tied for end in ends)


@pytest.mark.parametrize("examples", [40, slow(600)])
def test_a_hint_never_advises_a_certain_loss_when_the_other_move_might_escape(examples):
    @settings(max_examples=examples, derandomize=True, deadline=None)
    @given(house_rules, st.integers(2, 4), st.integers(0, 2**32))
    def check(house, players, seed):
        house = replace(house, lives=1 + seed % 2, last_tie=("replay", "share")[seed % 3 == 0])
        *_, game, _sights = turn = a_turn(house, players, seed)
        found = hint(game)

        def might(move):
            return any(escapes(other, move) for other in look_alikes(*turn, tries=300))

        if not might(found.action):
            assert not any(map(might, MOVES))
        if house.lives > 1:
            assert not any(map(might, found.certain))

    check()


def test_a_long_count_gives_way_to_a_close_estimate():
    cards = "2S 5H AD 9C 4S 4H 8D JC 3C 7H"
    seen = seen_in_turn(played(dealt(cards, jacks="pass"), "swap swap stand stand"))
    *estimates, exact = chances(seen)
    *counts, is_exact = chances(seen, most_lines=10**9)
    assert (exact, is_exact) == (False, True)
    for estimate, count in zip(estimates, counts, strict=True):
        assert estimate.lowest == pytest.approx(count.lowest, abs=0.005)


def test_a_full_table_gets_a_hint_at_every_turn_however_it_plays():
    chance = Recorder(Random(3))
    game = PubGame.start(setup_for(26), chance)
    while game.turn is not None:
        found = hint(game)
        assert 0 <= found.stand <= 1 and 0 <= found.swap <= 1
        game = game.after(Move(MOVES[game.turn % 2 == 0], game.turn), chance)


def compared(arguments):
    printed = StringIO()
    call_command("compare_bots", *arguments.split(), stdout=printed)
    return printed.getvalue()


def test_the_best_bot_loses_fewer_lives_than_the_threshold_by_more_than_the_margin():
    (row,) = json.loads(compared("--players 2 --deals 8000 --seed 7 --json"))
    assert row["saved"] > row["margin"] > 0
    assert [row.players for row in published() if row.saved > row.margin] == list(TABLES)
    assert "95% margin" in compared("--players 3 --deals 2")
    for arguments, cause in (("--players 1", "2 to 26"), ("--deals 1", "2 deals")):
        with pytest.raises(CommandError, match=cause):
            compared(arguments)


@pytest.mark.slow
@pytest.mark.parametrize("players", TABLES)
def test_the_odds_pages_figures_are_what_the_comparison_gives_now(players):
    assert asdict(compare(players)) in [asdict(row) for row in published()]
