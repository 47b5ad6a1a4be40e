import pytest

from games.engines.moves import IllegalMove, Move, Replay
from games.engines.pub import Happening
from games.engines.strategy import advise
from tests.games.cards import dealt, played, stacked


def test_a_swap_trades_with_the_next_player_and_the_lowest_loses_a_life():
    game = played(dealt("2S 9H 5D"), "swap stand stand")
    assert game.cards == ("9H", "2S", "5D")
    assert game.score.lives == (3, 2, 3)


def test_a_king_refuses_a_swap_and_is_shown():
    game = played(dealt("2S KH 5D"), "swap")
    assert game.cards == ("2S", "KH", "5D")
    assert game.table_view().face_up == (None, "KH", None)
    assert game.turn == 1


def test_the_dealer_cuts_anywhere_in_the_pack_or_takes_the_top_card():
    assert played(dealt("5S 2H", then="7D 8D 9D"), "stand swap", 2).cards[1] == "9D"
    assert played(dealt("5S 2H", then="7D 8D", dealer_swap="top"), "stand swap", 1).cards[1] == "7D"


@pytest.mark.parametrize("house", [{}, {"kings": "freeze"}, {"dealer_swap": "top"}])
def test_a_cut_king_is_shown_and_refused(house):
    game = played(dealt("5S 2H", then="KD", **house), "stand swap")
    assert game.cards == ("5S", "2H")
    assert game.happenings[-1] == Happening("refused", 1, card="KD")


def test_kings_may_trade_like_any_card_at_the_cut_too():
    game = played(dealt("2S KH", then="KD", kings="trade"), "swap swap")
    assert game.cards == ("KH", "KD")


def test_a_dealt_king_may_freeze_the_round():
    game = dealt("2S KH 5D", kings="freeze")
    assert game.turn is None
    assert game.score.lives == (2, 3, 3)


@pytest.mark.parametrize(("rule", "rank"), [("queens", "Q"), ("jacks", "J")])
def test_a_queen_or_jack_may_block_as_a_king_does(rule, rank):
    game = played(dealt(f"2S {rank}H 3D", then=f"{rank}D", **{rule: "block"}), "swap stand swap")
    assert game.cards == ("2S", f"{rank}H", "3D")


def test_queens_and_jacks_may_pass_a_swap_on():
    game = played(dealt("2S QH JD 8C 5C", queens="pass", jacks="pass"), "swap")
    assert game.cards == ("8C", "QH", "JD", "2S", "5C")
    assert game.table_view().face_up == (None, "QH", "JD", None, None)
    assert game.turn == 1


def test_a_swap_passed_on_by_the_dealer_goes_to_the_pack():
    assert played(dealt("2S QH", then="QD", queens="pass"), "swap").cards == ("QD", "QH")
    assert played(dealt("2S QH", then="KD", queens="pass"), "swap").cards == ("2S", "QH")


def test_everyone_with_the_lowest_rank_loses_even_if_all_hold_kings():
    assert played(dealt("KS KH KD"), "stand stand stand").score.lives == (2, 2, 2)


def test_the_deal_and_swaps_skip_those_who_are_out():
    game = played(dealt("2S 9H 5D 6D", lives=1), "stand stand stand stand")
    game = game.after(Move("deal"), Replay([stacked("3S 4S 5S")]))
    assert (game.score.dealer, game.turn, game.cards) == (1, 2, (None, "5S", "3S", "4S"))
    assert played(game, "stand swap").cards == (None, "4S", "3S", "5S")


def last_tie(rule, *outcomes, stakes="pot"):
    game = dealt("4S 4H 4D", lives=1, last_tie=rule, stakes=stakes, stake=100, carried=2)
    return played(game, "stand stand stand", *outcomes)


def test_a_last_tie_may_be_played_again_at_no_cost():
    game = last_tie("replay", stakes="piles")
    assert (game.over, game.score.lives, game.score.pot) == (False, (1, 1, 1), 2)


@pytest.mark.parametrize("stakes", ["pot", "piles"])
def test_a_last_tie_may_share_the_pot_to_the_cent(stakes):
    assert last_tie("share", stakes=stakes).score.prizes == (101, 101, 100)


def test_a_last_tie_may_be_cut_for_and_equal_cuts_cut_again():
    game = last_tie("cut", stacked("9S 2S 9H"), stacked("3D JD"))
    assert game.score.prizes == (0, 0, 302)
    assert [h.card for h in game.happenings[3:]] == ["9S", "2S", "9H", "3D", "JD"]


def test_a_last_tie_may_void_the_game_and_carry_the_pot():
    score = last_tie("carry").score
    assert (score.ending, score.pot, score.prizes) == ("void", 302, (0, 0, 0))


def test_the_american_way_pays_a_pile_for_each_life():
    game = played(dealt("2S 9H 5D", lives=4, stakes="piles", stake=25), "stand stand stand")
    assert (game.score.paid, game.score.pot) == ((25, 0, 0), 25)


def test_someone_removed_leaves_all_their_piles_and_the_round_is_dealt_again():
    game = played(dealt("2S 9H 5D", lives=4, stakes="piles", stake=25), "stand")
    game = game.after(Move("remove", 2), Replay([stacked("7S 8S")]))
    assert (game.score.pot, game.score.dealer, game.cards) == (100, 0, ("8S", "7S", None))


@pytest.mark.parametrize("move", [Move("stand", 1), Move("swap"), Move("deal"), Move("take", 0)])
def test_a_move_out_of_turn_is_refused(move):
    with pytest.raises(IllegalMove):
        dealt("2S 9H 5D").after(move, Replay([]))


@pytest.mark.parametrize(
    ("cards", "before", "advice"),
    [
        ("6S 9H 5D 4D", "", ("swap", "low")),
        ("7S 9H 5D 4D", "", ("stand", "high")),
        ("KS 9H 5D 4D", "", ("stand", "king")),
        ("3S 2H 5D 4D", "swap", ("stand", "safe")),
        ("3S 3H 5D 4D", "swap", ("swap", "low")),
    ],
)
def test_advice_follows_the_threshold_strategy(cards, before, advice):
    game = played(dealt(cards), before)
    given = advise(game.seat_view(game.turn))
    assert (given.action, given.reason) == advice
