"""Each money rule on $100.00 of sales, with the amounts worked out from the docs."""

import pytest

from tests.support.proofs import PACK, Chain, dollars


def prize(attempt, kind, amount):
    return {"attempt": attempt, "kind": kind, "amount": amount}


MUST_GO = {"must_go_week": 1}
# The rules, the cards that are turned, and how the week differs from 20.00, 30.00 and 50.00.
WEEKS = [
    ({}, ["7H"], {}),
    ({"weekly_percent": "33.337"}, ["7H"], {"weekly_prize": "33.33", "beneficiary": "36.67"}),
    ({"reserve_percent": "10"}, ["7H"], {"reserve": "10.00", "beneficiary": "40.00"}),
    ({"seed": "500.00"}, ["7H"], {"funded": "500.00", "jackpot": "530.00"}),
    ({"step": "100.00"}, ["7H"], {}),
    ({"cap": "25.00"}, ["7H"], {"jackpot": "25.00", "beneficiary": "55.00"}),
    ({"cap": "25.00", "cap_overflow": "reserve"}, ["7H"], {"jackpot": "25.00", "reserve": "5.00"}),
    ({"cap": "25.00", "cap_overflow": "must_go"}, ["7H", "AS"], {}),
    ({"guarantee": "80.00"}, ["7H"], {}),
    ({"guarantee": "80.00"}, ["AS"], {"funded": "50.00", "jackpot": "80.00"}),
    ({"winner_percent": "90"}, ["AS"], {"jackpot": "27.00", "reserve": "3.00"}),
    ({"absent_percent": "50"}, ["AS"], {"jackpot": "15.00", "reserve": "15.00"}),
    (
        {"consolation": "60.00"},
        ["7H"],
        {"beneficiary": "0.00", "funded": "10.00", "prizes": [prize(1, "consolation", "60.00")]},
    ),
    (
        {"card_prizes": {"7H": "8.00"}},
        ["7H"],
        {"beneficiary": "42.00", "prizes": [prize(1, "card", "8.00")]},
    ),
    (
        {"card_prizes": {"7H": "45.00"}, "card_prizes_from": "jackpot"},
        ["7H"],
        {"jackpot": "0.00", "prizes": [prize(1, "card", "30.00")]},
    ),
    (
        MUST_GO | {"miss_prize": "7.00"},
        ["7H", "8H", "AS"],
        {"beneficiary": "43.00", "prizes": [prize(2, "miss", "7.00")]},
    ),
    (MUST_GO | {"misses_share": True}, ["7H", "8H", "9H", "AS"], {}),
]


@pytest.mark.parametrize(("rules", "cards", "amounts"), WEEKS)
def test_the_money_is_right_to_the_cent_under_each_rule(rules, cards, amounts):
    def settled(**forged):
        chain = Chain(**rules).seal()
        for card in cards:
            chain.turn(card, absent="absent_percent" in rules or None)
        return chain.settle(**amounts | forged)

    honest = settled().holds().weeks[0].amounts
    for name in ("weekly_prize", "jackpot", "beneficiary", "funded", "reserve"):
        cents = int(honest.get(name, "0.00").replace(".", ""))
        settled(**{name: dollars(cents + 1)}).fails(f"“{name}” is")
    settled(won=not honest["won"]).fails("“won” is")
    settled(prizes=[] if "prizes" in honest else [prize(1, "card", "0.01")]).fails("“prizes” is")


def test_a_cent_moved_between_shares_is_caught_although_the_total_is_right():
    chain = Chain().seal().turn().settle(jackpot="29.99", beneficiary="50.01")
    chain.fails('“beneficiary” is "50.01", but the rules give "50.00"')


def test_the_odd_cents_go_to_the_beneficiary():
    amounts = {"weekly_prize": "0.01", "jackpot": "0.02", "beneficiary": "0.06"}
    Chain().seal(cents=9).turn().settle(**amounts).holds()


def test_the_step_starts_in_week_two_and_stops_at_the_cap():
    chain = Chain(step="100.00", cap="100.00").play()
    chain.seal().turn().settle(jackpot="100.00", funded="40.00").holds()


@pytest.mark.parametrize("sales", ["100", "100.0", "0100.00", "-1.00", "1e2", "١.00", "1.00\n"])
def test_money_has_one_spelling(sales):
    Chain().seal(sales=sales).fails("an amount with 2 decimals")


def test_a_currency_may_have_no_decimals():
    chain = Chain(opened={"currency": "JPY", "minor_digits": 0}).seal(sales="999").turn()
    chain.settle(weekly_prize="199", jackpot="299", beneficiary="501").holds()


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ({"jackpot_percent": "81"}, "over 100%"),
        ({"weekly_percent": 20}, "Give a percentage"),
        ({"target": "X1"}, "nobody could win"),
        ({"target": "as"}, "one standard way"),
        ({"seed": "5"}, "one standard way"),
        ({"reshuffle": 1}, "Choose one of: true, false"),
        ({"ticket_method": "envelopes"}, "Choose one of"),
        ({"winner_percent": "0"}, "must win something"),
        ({"absent_percent": "0"}, "must win something"),
        ({"house_always_wins": True}, "“house_always_wins” is unknown"),
        ({"public_key": "00"}, "“public_key” is unknown"),
    ],
)
def test_rules_that_are_unknown_or_unplayable_do_not_hold(rules, reason):
    Chain(**rules).fails(reason)


def test_rules_that_another_program_may_write_are_accepted():
    Chain(["2C", "AS"], weekly_percent="20.0", reshuffle=False, dice_sides=10).play("2C").holds()


def test_a_deck_holds_real_cards_once_each():
    Chain([*PACK, "AS"]).fails("holds a card twice")
    Chain([*PACK, ["AS"]]).fails("not a card")
