import random
from fractions import Fraction

import pytest

from lottery.money import Currency
from lottery.rules.board import Board
from lottery.rules.forecast import expected, forecast, middle
from lottery.rules.presets import preset_rules


def board(preset, **changes):
    return Board(preset_rules(preset, Currency("CAD"), changes))


def test_each_week_is_as_likely_as_any_other_to_be_the_last():
    weeks = forecast(board("ontario"), week=1, carried=0, sales=100_000)
    assert [week.chance for week in weeks] == [Fraction(1, 52)] * 52
    assert (middle(weeks).week, middle(weeks).jackpot) == (26, 26 * 30_000)
    assert expected(weeks, "proceeds") == 50_000 * 53 // 2


def test_a_guarantee_costs_something_only_while_the_jackpot_is_below_it():
    weeks = forecast(board("atlantic", guarantee="1000"), week=1, carried=0, sales=100_000)
    assert [week.top_up for week in weeks[:5]] == [70_000, 40_000, 10_000, 0, 0]
    assert expected(weeks, "top_up") == round(120_000 / 52)


def test_a_must_go_night_ends_it_for_certain():
    weeks = forecast(board("ontario", must_go_week=10), week=1, carried=0, sales=100)
    assert (len(weeks), weeks[-1].chance, weeks[-1].ended_by) == (10, Fraction(43, 52), 1)


def test_the_chances_with_a_resetting_joker_agree_with_play():
    start, chance, games = board("queen-of-hearts"), random.Random(1), 1500

    def lasts_beyond(weeks):
        now = start
        for _ in range(weeks):
            if (card := chance.choice(now.cards)) == "QH":
                return False
            now = now.turn(card, None)
        return True

    ended = 1 - sum(lasts_beyond(45) for _ in range(games)) / games
    foreseen = forecast(start, week=1, carried=0, sales=100)[44].ended_by
    assert ended == pytest.approx(float(foreseen), abs=0.035)
    assert foreseen < Fraction(45, 54) - Fraction(7, 100)
