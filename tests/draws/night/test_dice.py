import json

import pytest

from draws.proof.verifier import verify
from tests.support.lotteries import refused, start_game
from tests.support.proofs import DICE, PACK, sample

BY_DICE = {"ticket_method": "dice", "card_method": "dice"}


def sealed_game(manager, **rules):
    game = start_game(manager, rules=BY_DICE | rules)
    game.sell(40)
    return game, game.step("close")["seal"]


@pytest.mark.parametrize(("sides", "dice"), [(None, "0" + DICE[1:]), (6, "123456" * 4 + "12")])
def test_the_ticket_and_the_card_follow_from_the_dice(manager, sides, dice):
    game, seal = sealed_game(manager, dice_sides=sides)
    [turn] = game.step("draw", dice=dice)["attempts"]
    assert int(turn["number"]) == sample(f"{seal}:{dice}", 1, 40)
    game.step("claim", name="Sample Winner")
    game.step("pick", envelope=5)
    pick_seal = game.get()["head"]
    refused(game.try_step("reveal"), "invalid", 400)
    refused(game.try_step("reveal", card="AS", dice=dice), "invalid", 400)
    [turn] = game.step("reveal", dice=" ".join(dice[::-1]))["attempts"]
    assert turn["card"] == PACK[sample(f"{pick_seal}:{dice[::-1]}", 1, 52) - 1]
    assert verify(json.dumps(game.proof()).encode()).holds


def test_too_few_too_many_or_impossible_dice_are_refused(manager):
    game, seal = sealed_game(manager, dice_sides=6)
    for dice in ("", "1" * 20, "1" * 27, "1" * 25 + "7", "1" * 25 + "0", "١" * 26):
        problem = refused(game.try_step("draw", dice=dice), "invalid", 400)
        assert "exactly 26 digits from 1 to 6" in problem["detail"]
    assert game.get()["head"] == seal


def test_the_room_sees_each_digit_as_it_falls(manager):
    game, seal = sealed_game(manager)
    game.step("dice", dice="314")
    assert (game.get()["dice"], game.get()["head"]) == ("314", seal)


def test_a_redraw_takes_no_new_dice(manager):
    game, _ = sealed_game(manager)
    game.step("draw", dice=DICE)
    game.step("forfeit", reason="ineligible", note="An organiser.")
    refused(game.try_step("draw", dice=DICE[::-1]), "invalid", 400)
    assert len(game.step("draw")["attempts"]) == 2
