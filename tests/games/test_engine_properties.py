from dataclasses import replace
from itertools import islice, product
from random import Random
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.engines import old_maid, rules
from games.engines.catalogue import replay
from games.engines.moves import IllegalMove, Move, Recorder, Replay
from games.engines.old_maid import OldMaid
from games.engines.rules import RANK_OF, Rules
from games.engines.scorekeeper import Scorekeeper
from lottery.cards import PACK
from tests.games.cards import house_rules, random_pub_game, setup_for

seeds = st.integers(0, 2**32)
FAR_TOO_LONG = 20_000


def check_pub_game(setup, seed, removing=0.0):
    history = list(islice(random_pub_game(setup, seed, removing), FAR_TOO_LONG))
    house = setup.rules
    for game, _move, _chance in history:
        assert sorted([*filter(None, game.cards), *game.pack, *game.aside]) == sorted(PACK)
        score = game.score
        in_piles = house.stake * sum(score.lives) if house.stakes == "piles" else 0
        brought = setup.carried + house.most_at_risk * len(setup.stakes)
        assert score.pot + sum(score.prizes) + in_piles == brought
        assert min(score.pot, *score.prizes, *score.lives) >= 0
    assert game.over
    assert bool(score.winners) == (score.ending != "void")
    assert score.pot == 0 or score.ending == "void"
    return history


def test_every_combination_of_house_rules_ends_with_cards_and_money_conserved():
    choices = [rules.LastTie, rules.Stakes, rules.DealerSwap, rules.Kings, rules.Court, rules.Court]
    endings = set()
    for seed, (last_tie, stakes, *others) in enumerate(product(*map(get_args, choices))):
        house = Rules(last_tie, 1 + seed % 2, stakes, 35, *others)
        history = check_pub_game(setup_for(2 + seed % 5, house, carried=seed % 7), seed)
        endings.add(history[-1][0].score.ending)
    assert endings == {"won", "shared", "cut", "void"}


@settings(max_examples=30)
@given(house_rules, st.integers(2, 26), seeds, st.sampled_from([0, 0.03]))
def test_any_table_ends_and_replays_exactly(house, players, seed, removing):
    setup = setup_for(players, house, carried=seed % 1000)
    (_, _, deal), *rest = history = check_pub_game(setup, seed, removing)
    assert replay("pub", setup, deal, [step[1:] for step in rest]) == history[-1][0]


@settings(max_examples=40)
@given(house_rules, st.integers(2, 26), seeds)
def test_a_view_is_the_same_whatever_the_cards_that_it_cannot_see(house, players, seed):
    random = Random(seed)
    for game, _move, _chance in islice(random_pub_game(setup_for(players, house), seed), 40):
        seat = random.randrange(players)
        refused = [happening.card for happening in game.happenings if happening.kind == "refused"]
        blocked = [h.card for h in game.happenings if h.kind in ("blocked", "passed")]
        seen = {game.cards[seat], *refused, *blocked, *(game.cards if game.turn is None else ())}
        unseen = [card for card in PACK if card not in seen]
        instead = dict(zip(unseen, random.sample(unseen, len(unseen)), strict=True))
        other = replace(
            game,
            cards=tuple(instead.get(card, card) for card in game.cards),
            pack=tuple(instead.get(card, card) for card in game.pack),
            aside=tuple(instead.get(card, card) for card in game.aside),
            gave=tuple(r if s == seat else random.randint(1, 13) for s, r in enumerate(game.gave)),
        )
        assert other.seat_view(seat) == game.seat_view(seat)
        assert other.table_view() == game.table_view()


def random_old_maid(players, seed):
    random = Random(seed)
    chance, moves = Recorder(random), []
    deal, states = chance.outcomes, [OldMaid.start(setup_for(players), chance)]
    while not (game := states[-1]).over and len(states) < FAR_TOO_LONG:
        move = Move("take", game.turn, random.randrange(len(game.hands[game.takes_from])))
        chance = Recorder(random)
        states.append(game.after(move, chance))
        moves.append((move, chance.outcomes))
    return states, deal, moves


@settings(max_examples=60)
@given(st.integers(2, 12), seeds)
def test_old_maid_keeps_its_49_cards_ends_with_the_ace_and_replays(players, seed):
    states, deal, moves = random_old_maid(players, seed)
    dealt = [len(hand + laid) for hand, laid in zip(states[0].hands, states[0].laid, strict=True)]
    assert sum(dealt) == 49
    assert max(dealt) - min(dealt) <= 1
    for game in states:
        assert sorted(sum(game.hands + game.laid, ())) == sorted(old_maid.CARDS)
        assert all(len({RANK_OF[card] for card in hand}) == len(hand) for hand in game.hands)
        for laid in game.laid:
            assert [RANK_OF[card] for card in laid[::2]] == [RANK_OF[card] for card in laid[1::2]]
    assert game.hands[game.table_view().loser] == ("AS",)
    assert sum(outcome.won for outcome in game.outcomes()) == players - 1
    assert replay("old_maid", setup_for(players), deal, moves) == game


@settings(max_examples=30)
@given(st.integers(2, 12), seeds)
def test_an_old_maid_view_is_the_same_whatever_the_other_hands(players, seed):
    random = Random(seed)
    for game in random_old_maid(players, seed)[0]:
        seat = random.randrange(players)
        unseen = [card for hand in game.hands for card in hand if card not in game.hands[seat]]
        instead = dict(zip(unseen, random.sample(unseen, len(unseen)), strict=True))
        hands = tuple(tuple(instead.get(card, card) for card in hand) for hand in game.hands)
        other = replace(game, hands=hands, taken=instead.get(game.taken, game.taken))
        assert other.seat_view(seat) == game.seat_view(seat)
        assert other.table_view() == game.table_view()


def test_a_place_in_an_old_maid_hand_gives_nothing_away():
    game = OldMaid(hands=(("5H",), ("AS", "5D", "9C"), ("9H",)), laid=((), (), ()), turn=0)
    chance = Recorder(Random(1))
    taken = [game.after(Move("take", 0, 0), chance).taken for _ in range(600)]
    assert all(160 < taken.count(card) < 240 for card in game.hands[1])


@pytest.mark.parametrize("move", [Move("take", 1, 0), Move("take", 0, 1), Move("take", 0, -1)])
def test_old_maid_refuses_a_take_out_of_turn_or_of_no_card(move):
    with pytest.raises(IllegalMove):
        OldMaid(hands=(("5H", "AS"), ("5D",)), laid=((), ()), turn=0).after(move, Replay([]))


@settings(max_examples=40)
@given(house_rules, st.integers(2, 6), seeds)
def test_the_scorekeeper_agrees_with_the_game_and_undoes_each_entry(house, players, seed):
    setup, chance = setup_for(players, house), Replay([])
    keeper = Scorekeeper.start(setup, chance)
    for game, _move, _chance in random_pub_game(setup, seed):
        if game.turn is None:
            assert keeper.score.dealer == game.score.dealer
            before, keeper = keeper, keeper.after(Move("lose", seats=game.score.losers), chance)
            assert keeper.after(Move("undo"), chance) == before
    if keeper.score.awaits_cut:
        keeper = keeper.after(Move("cut", seats=game.score.winners), chance)
    assert keeper.score == game.score
