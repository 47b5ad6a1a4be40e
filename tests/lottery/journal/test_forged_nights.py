"""An organiser cheats at the draw, and rebuilds the chain so that every hash is right."""

import pytest

from tests.support.proofs import DICE, PACK, PUBLISHED, RANDOM, Chain, beacon_and_dice, due, stamp


def by_beacon(**rules):
    return Chain(ticket_method="beacon", **rules)


def test_an_honest_proof_on_published_rounds_holds():
    assert [week.status for week in beacon_and_dice().holds().weeks] == ["settled", "settled"]


@pytest.mark.parametrize(
    ("method", "entropy"), [("server", RANDOM), ("dice", DICE), ("beacon", PUBLISHED[123])]
)
def test_only_the_ticket_and_the_card_that_the_entropy_gives_are_accepted(method, entropy):
    named = {"round": 123} if method == "beacon" else {}

    def drawn(**forged):
        chain = Chain(ticket_method=method).seal(**named).at(due(123))
        return chain.draw(entropy, **forged)

    def revealed(card=None):
        chain = Chain(card_method=method).seal().draw().pick(**named).at(due(123))
        return chain.reveal(card, entropy)

    number = drawn().holds().weeks[0].attempts[0]["number"]
    drawn(number=number % 100 + 1).fails(f"give ticket E {number}, not")
    card = revealed().holds().weeks[0].attempts[0]["card"]
    revealed(PACK[PACK.index(card) - 1]).fails("The pick's seal and the entropy give the")


def test_a_redraw_gets_no_new_entropy_and_skips_no_ticket():
    def forfeited():
        return Chain(ticket_method="server").seal().draw(RANDOM).forfeit()

    forfeited().draw().holds()
    forfeited().draw(RANDOM).fails("“entropy” is unknown, or has no place")
    chain = forfeited()
    next(chain.order)
    chain.draw().fails("The seal and the entropy give ticket")


@pytest.mark.parametrize(
    ("rules", "entropy"),
    [
        ({"ticket_method": "server"}, RANDOM.upper()),
        ({"ticket_method": "server"}, RANDOM + "\n"),
        ({"ticket_method": "server"}, RANDOM[2:]),
        ({"ticket_method": "dice"}, DICE + "1"),
        ({"ticket_method": "dice"}, DICE[1:]),
        ({"ticket_method": "dice"}, "٣" * 20),
        ({"ticket_method": "dice"}, "1" * 26),
        ({"ticket_method": "dice", "dice_sides": 6}, "1" * 20),
        ({"ticket_method": "dice", "dice_sides": 6}, "1" * 25 + "0"),
    ],
)
def test_entropy_has_one_spelling(rules, entropy):
    Chain(**rules).seal().draw(entropy).fails("must be")


def test_six_sided_dice_are_rolled_26_times():
    Chain(ticket_method="dice", dice_sides=6).seal().draw("123456" * 4 + "12").holds()


def test_no_method_stands_in_for_another():
    Chain(ticket_method="server").seal().draw().fails("“entropy” is missing")
    Chain().seal().draw(RANDOM).fails("“entropy” is unknown")
    Chain().seal(round=123).fails("“round” is unknown")
    by_beacon().seal().fails("“round” is missing")
    by_beacon().seal(round=123).at(due(123)).draw(RANDOM).fails("96 lowercase hex digits")
    Chain(card_method="beacon").seal().draw().pick().fails("“round” is missing")


def test_a_seal_comes_a_minute_before_its_round():
    by_beacon().at(due(123) - 60).seal(round=123).holds()
    by_beacon().at(due(123) - 59).seal(round=123).fails("The seal is too late for round 123")
    late_pick = Chain(card_method="beacon").seal().draw().at(due(123) - 59).pick(round=123)
    late_pick.fails("The seal is too late for round 123")


def test_a_round_is_the_one_named_and_is_used_only_once_due():
    def sealed():
        return by_beacon().seal(round=123)

    sealed().at(due(123) - 1).draw(PUBLISHED[123]).fails("used before it was due")
    sealed().at(due(1000)).draw(PUBLISHED[1000]).fails("isn't drand's signature for round 123")
    sealed().at(due(123)).draw(PUBLISHED[123].upper()).fails("lowercase")


def test_rounds_strictly_increase_even_past_a_withdrawn_seal():
    by_beacon().seal(round=123).this_week("unsealed").seal(round=123).fails("doesn't come after")


@pytest.mark.parametrize(
    ("entries", "reason"),
    [
        ([["E", 1, 5], ["E", 5, 9]], "Ticket E 5 is entered twice"),
        ([["E", 1, 5], ["E", 6, 9]], "adjacent ranges merged"),
        ([["red", 1, 5], ["E", 1, 9]], "must be sorted"),
        ([["E", 5, 1]], "no lower"),
        ([["E", True, 5]], "Each entry must be"),
        ([["E", 1, 5, 9]], "Each entry must be"),
        ([], "sales but no tickets"),
        *(([[name, 1, 5]], "one standard way") for name in ("e", "Red", "r ed", "ｒed", "")),
        ([["red\u200b", 1, 5]], "one standard way"),
    ],
)
def test_the_list_of_tickets_has_one_spelling(entries, reason):
    Chain().seal(entries).fails(reason)


def test_series_sort_by_code_point():
    Chain().seal([["E", 0, 0], ["a", 1, 1], ["\ue000", 1, 1], ["😀", 1, 1]]).holds()


@pytest.mark.parametrize("run", [["E", 100, 100], ["E", 0, 1], ["E", 250, 260], ["E", 0, 900]])
def test_no_ticket_is_entered_in_two_weeks(run):
    Chain().play().play().play().seal([run]).fails("also entered in another week")


def test_a_drum_gives_only_tickets_that_are_in_it():
    Chain().seal().draw(number=101).fails("isn't among the tickets sealed")
    Chain().seal().draw().forfeit().draw(number=1).fails("already been drawn")


def test_a_holder_gets_the_whole_time_to_claim():
    def drawn():
        return Chain(claim_minutes=15).seal().draw()

    drawn().wait(900).forfeit().holds()
    drawn().wait(899).forfeit().fails("before its 15 minutes")
    drawn().forfeit("ineligible").holds()
    drawn().forfeit("unlucky").fails("not a reason")


def test_departing_does_not_stop_a_clock_that_is_already_running():
    Chain(claim_minutes=15).seal().this_week("departed").draw().forfeit().holds()
    Chain(claim_minutes=15).seal().draw().this_week("departed").forfeit().fails("15 minutes")


@pytest.mark.parametrize(
    "cheat",
    [
        lambda chain: chain.settle(),
        lambda chain: chain.draw().draw(),
        lambda chain: chain.draw().settle(),
        lambda chain: chain.draw().forfeit().settle(),
        lambda chain: chain.draw().forfeit().pick(),
        lambda chain: chain.draw().pick().forfeit(),
        lambda chain: chain.draw().pick().pick(),
        lambda chain: chain.draw().pick().settle(),
        lambda chain: chain.turn().reveal(),
        lambda chain: chain.turn().draw(),
        lambda chain: chain.turn().settle().seal(week=3),
        lambda chain: chain.turn().seal(week=2),
    ],
)
def test_no_step_is_skipped_or_repeated(cheat):
    cheat(Chain().seal()).fails("out of order")


def test_the_chain_opens_once_and_ends_with_the_win():
    Chain().seal().seal().fails("already sealed")
    Chain().seal().draw(attempt=2).fails("This is attempt 1")
    Chain().add("opened").fails("The first event, and no other")
    Chain().play("AS").seal().fails("already ended")
    Chain().seal(at=stamp(1)).fails("dated earlier")


def test_a_week_ends_without_a_card_only_when_tickets_or_redraws_run_out():
    rolled = {"weekly_prize": "0.00", "jackpot": "50.00"}
    Chain().seal([], 0).settle().holds()
    by_beacon().seal([], 0).settle().holds()
    Chain().seal([["E", 1, 1]]).draw().forfeit().settle(**rolled).holds()
    Chain(ticket_method="server").seal([["E", 1, 1]]).draw(RANDOM).forfeit().draw().fails("order")
    Chain(max_redraws=1).seal().draw().forfeit().draw().forfeit().settle(**rolled).holds()
    Chain(max_redraws=1).seal().draw().forfeit().draw().forfeit().draw().fails("out of order")


def test_a_must_go_night_goes_on_until_the_target():
    Chain(must_go_week=1).seal().turn().settle().fails("out of order")
    Chain(must_go_week=1).seal().turn().turn("AS").settle().holds()
    Chain(must_go_week=1).seal().turn("AS").draw().fails("out of order")


def test_a_card_and_an_envelope_each_go_once():
    Chain().play("7H").seal().turn("7H").fails("already left the deck")
    Chain().seal().turn("X1").fails("isn't in this lottery's deck")
    Chain().play().seal().draw().pick(envelope=1).fails("already been opened")
    Chain().seal().draw().pick(envelope=0).fails("run from 1 to 52")
    Chain().seal().draw().pick(envelope=53).fails("run from 1 to 52")
    Chain(reshuffle=True).play().seal().draw().pick(envelope=1).holds()
    Chain(reshuffle=True).play().seal().draw().pick(envelope=52).fails("run from 1 to 51")


def test_the_last_joker_puts_every_card_and_envelope_back():
    chain = Chain([*PACK, "X1", "X2"], reset_jokers=2).play("7H").play("X1").play("X2")
    chain.seal().turn("7H", envelope=1).holds()
