"""Each preset and rule played through the API, against sums worked out here by hand."""

import pytest

from lottery.ledger.models import Account
from lottery.ledger.postings import legs_of
from tests.support.lotteries import WITNESSES, ok, refused, start_game

FREE = [{"tickets": 1, "price": "0.00"}]
DOLLAR = [{"tickets": 1, "price": "1.00"}]
MISSES = [rank + suit for suit in "HDCS" for rank in "2 3 4 5 6 7 8 9 10 J Q K".split()]  # noqa: SIM905


def books(game):
    return {name: amount for name, amount in game.get("books").items() if amount != "0.00"}


def prizes(week):
    return [(prize["attempt"], prize["kind"], prize["amount"]) for prize in week["prizes"]]


def test_ontario_rounds_each_prize_down_and_gives_the_beneficiary_the_rest(manager):
    game = start_game(manager, prices=[{"tickets": 1, "price": "0.33"}])
    game.play_week("7H", 3)
    last = game.play_week("AS", 7)

    # 99¢ is 19 + 29 + 51, and $2.31 is 46 + 69 + 116.
    assert prizes(last) == [(1, "weekly", "0.46"), (1, "jackpot", "0.98")]
    assert books(game) == {
        "sales": "3.30",
        "weekly_prizes": "0.65",
        "jackpot": "0.98",
        "beneficiary": "1.67",
    }


def test_atlantic_tops_up_an_early_win_to_its_guarantee(manager):
    game = start_game(manager, preset="atlantic", rules={"guarantee": "1000.00"})
    assert game.play_week("7H", 100)["jackpot"] == "150.00"
    last = game.play_week("AS", 60)

    assert last["attempts"][0]["envelope"] == 1
    assert prizes(last) == [(1, "weekly", "60.00"), (1, "jackpot", "1000.00")]
    assert books(game) == {
        "sales": "800.00",
        "funded": "760.00",
        "weekly_prizes": "160.00",
        "jackpot": "1000.00",
        "beneficiary": "400.00",
    }


def test_a_guarantee_that_has_been_passed_costs_nothing(manager):
    game = start_game(manager, preset="atlantic", rules={"guarantee": "100.00"})
    game.play_week("AS", 100)
    assert "funded" not in books(game)


def test_a_stepped_jackpot_stays_at_its_cap(manager):
    game = start_game(manager, preset="australia-pub", prices=FREE, rules={"cap": "700.00"})
    jackpots = [game.play_week(card, 2)["jackpot"] for card in ["X1", *MISSES[:3]]]
    assert jackpots == ["500.00", "600.00", "700.00", "700.00"]
    assert prizes(game.play_week("AS")) == [(1, "jackpot", "700.00")]
    assert books(game) == {"funded": "900.00", "other_prizes": "200.00", "jackpot": "700.00"}


@pytest.mark.slow
def test_an_australian_pub_steps_its_jackpot_up_to_the_cap(manager):
    game = start_game(manager, preset="australia-pub", prices=FREE)
    assert (game.get()["jackpot"], game.get()["cards_left"]) == ("500.00", 53)
    jackpots = [game.play_week(card, 2)["jackpot"] for card in ["X1", *MISSES[:46]]]
    last = game.play_week("AS")

    assert jackpots == [f"{min(400 + 100 * week, 5000)}.00" for week in range(1, 48)]
    assert prizes(last) == [(1, "jackpot", "5000.00")]
    assert books(game) == {"funded": "7350.00", "other_prizes": "2350.00", "jackpot": "5000.00"}


@pytest.mark.parametrize(
    ("absent", "won", "reserve"), [(False, "1152.00", "128.00"), (True, "576.00", "704.00")]
)
def test_queen_of_hearts_pays_cards_from_the_pot_and_seeds_the_next_game(
    manager, absent, won, reserve
):
    game = start_game(manager, preset="queen-of-hearts", prices=DOLLAR)
    # The pot holds only $30, so the queen of spades can't have her full $50.
    assert prizes(game.play_week("QS", 30)) == [(1, "card", "30.00")]
    assert game.play_week("X1", 500)["jackpot"] == "400.00"
    assert game.get()["cards_left"] == 52
    assert game.play_week("X2", 300)["jackpot"] == "600.00"
    assert (game.get()["cards_left"], game.get()["envelopes_opened"]) == (54, [])
    assert game.play_week("QS", 330)["jackpot"] == "880.00"
    assert prizes(game.play_week("QH", 400, absent=absent)) == [(1, "jackpot", won)]
    assert books(game) == {
        "sales": "1560.00",
        "other_prizes": "280.00",
        "jackpot": won,
        "reserve": reserve,
    }

    following = ok(game.post("next-game", {"slug": "second"}), 201)
    assert (following["jackpot"], following["cards_left"], following["week"]) == (reserve, 54, 1)
    refused(game.post("next-game"), "next_game_exists")


def test_the_goulds_must_go_night(manager):
    prices = [{"tickets": 1, "price": "100.00"}]
    rules = {"must_go_week": 2, "miss_prize": "25000.00"}
    game = start_game(manager, preset="atlantic", prices=prices, rules=rules)
    game.play_week("2H", 10_000)
    assert game.get()["must_go"] is True
    for card in ("3H", "4H", "5H"):
        week = game.play_week(card, 8000) if card == "3H" else game.turn(card)
        assert week["state"] == "sealed"
    last = game.turn("AS")

    assert prizes(last) == [
        (1, "weekly", "160000.00"),
        (2, "miss", "25000.00"),
        (3, "miss", "25000.00"),
        (4, "jackpot", "540000.00"),
    ]
    assert books(game) == {
        "sales": "1800000.00",
        "weekly_prizes": "360000.00",
        "other_prizes": "50000.00",
        "jackpot": "540000.00",
        "beneficiary": "850000.00",
    }


def test_at_the_cap_the_jackpot_must_go_and_the_misses_share_the_weekly_prize(manager):
    rules = {"cap": "20.00", "cap_overflow": "must_go", "misses_share": True}
    game = start_game(manager, rules=rules)
    assert game.play_week("2H")["state"] == "settled"
    game.play_week("3H")
    game.turn("4H")
    game.turn("5H")

    assert prizes(game.turn("AS")) == [
        (1, "weekly", "3.34"),
        (2, "weekly", "3.33"),
        (3, "weekly", "3.33"),
        (4, "jackpot", "30.00"),
    ]


@pytest.mark.parametrize(
    ("overflow", "rest"),
    [
        ("reserve", {"reserve": "20.00", "beneficiary": "45.00"}),
        ("beneficiary", {"reserve": "5.00", "beneficiary": "60.00"}),
    ],
)
def test_growth_beyond_the_cap_goes_where_the_rules_say(manager, overflow, rest):
    rules = {"seed": "10.00", "cap": "25.00", "cap_overflow": overflow, "reserve_percent": "5"}
    game = start_game(manager, rules=rules)
    game.play_week("2H")
    game.play_week("3H")
    totals = {"sales": "100.00", "funded": "10.00", "weekly_prizes": "20.00", "jackpot": "25.00"}
    assert books(game) == totals | rest


def test_several_beneficiaries_share_to_the_cent(manager):
    named = [{"name": "Sample A", "percent": "25"}, {"name": "Sample B", "percent": "35"}]
    rules = {"jackpot_percent": "20", "beneficiaries": named}
    game = start_game(manager, prices=[{"tickets": 1, "price": "10.01"}], rules=rules)
    game.play_week("2H", 1)
    lines = game.lottery.lines.filter(account=Account.BENEFICIARY)
    assert {leg.party: -leg.amount for leg in legs_of(lines)} == {"Sample A": 250, "Sample B": 351}


@pytest.mark.parametrize(
    ("policy", "outcome"),
    [("lowest", 1), ("next_higher", 18), ("phone", "ask"), ("redraw", "envelope_taken")],
)
def test_the_four_policies_for_an_envelope_that_is_taken(manager, policy, outcome):
    game = start_game(manager, rules={"envelope_taken": policy})
    game.sell(envelope=17)
    game.step("close")
    game.draw()
    game.step("claim", name="Sample Winner")
    refused(game.try_step("pick", envelope=5), "envelope_pre_chosen")
    assert game.step("pick")["attempts"][0]["envelope"] == 17
    game.step("reveal", card="2H", witnesses=WITNESSES)

    refused(game.post("sales", {"bundle": 1, "envelope": 17}), "envelope_taken")
    game.sell(2)
    game.step("close")
    game.draw()
    game.step("claim", name="Sample Winner", envelope=17)
    if outcome == "ask":
        refused(game.try_step("pick"), "invalid", 400)
        assert game.step("pick", envelope=9)["state"] == "picked"
    else:
        attempt = game.step("pick")["attempts"][0]
        assert (attempt["envelope"] or attempt["forfeited"]) == outcome


def test_an_amendment_applies_from_a_future_week(game):
    game.sell(10)
    change = {"rules": {"weekly_percent": "10", "prices": DOLLAR}, "reason": "Sample reason"}
    refused(game.post("rules", change), "rules_frozen")
    refused(game.post("amendments", change | {"from_week": 1}), "invalid", 400)
    refused(
        game.post("amendments", change | {"from_week": 2, "rules": {"target": "KH"}}),
        "invalid",
        400,
    )
    refused(
        game.post("amendments", change | {"from_week": 2, "rules": {"deck": 53}}), "invalid", 400
    )
    assert [
        s["from_week"] for s in ok(game.post("amendments", change | {"from_week": 2}), 201)
    ] == [1, 2]

    assert game.play_week("2H")["weekly_prize"] == "20.00"
    assert game.play_week("3H")["weekly_prize"] == "1.00"
    assert "Sample reason" in game.get("notices")[0]["summary"]


def test_rules_can_be_replaced_until_the_first_sale(game):
    ok(game.post("rules", {"rules": {"seed": "40.00"}}))
    assert game.proof() == {"format": "chase-the-ace-proof/1", "head": "0" * 64, "events": []}
    game.sell()
    assert game.proof()["events"][0]["rules"]["seed"] == "40.00"


def test_a_currency_with_no_minor_unit(manager):
    game = start_game(manager, currency="JPY", prices=[{"tickets": 1, "price": "333"}])
    assert game.play_week("AS", 1)["jackpot"] == "99"
    assert game.proof()["events"][0]["minor_digits"] == 0
