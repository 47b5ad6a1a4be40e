import pytest

from tests.support.lotteries import ok, refused, start_game
from tests.support.paper import SINGLES, enter, issue, money_held, register, standing, take_back
from tickets import closing
from tickets.rolls.lookup import look_up
from tickets.sales.records import tickets_in_draw


def in_draw(game, week=1):
    return tickets_in_draw(game.lottery.week(week)).as_json()


def blockers(game):
    return [each["code"] for each in game.step("close")["blockers"]]


def check(game, ticket):
    return ok(game.manager.api.get(f"{game.url}check/", {"ticket": ticket}))["result"]


def test_a_range_that_is_out_blocks_the_seal_and_only_what_was_sold_is_drawn(manager):
    game = start_game(manager, prices=SINGLES)
    issued = issue(game, roll := register(game))
    assert [check(game, number) for number in (4100, 4101)] == ["waiting", "unknown"]
    assert blockers(game) == ["roll_out"]
    assert "Sample Walker" in refused(game.try_step("seal"), "cannot_seal")["detail"]

    count = ok(take_back(game, issued, "4050", spoiled="4007", lost="4090-4100", unsold="4020"))
    assert (count["tickets"], count["takings"]) == (48, "96.00")
    assert game.step("seal")["sales"] == "96.00"
    assert in_draw(game) == [["red", 4001, 4006], ["red", 4008, 4019], ["red", 4021, 4050]]
    assert (4090, 4100, "lost") in standing(game, roll)
    assert [check(game, n) for n in (4006, 4007, 4051)] == ["waiting", "void", "unknown"]
    refused(take_back(game, issued, "4050"), "already_back")


def test_what_comes_back_unsold_can_be_issued_again_but_nothing_else_can(game):
    issued = issue(game, roll := register(game))
    again = {"first": "4100", "last": "4200", "name": "Sample Other"}
    refused(game.post(f"rolls/{roll['id']}/issues", again), "tickets_unavailable")
    ok(take_back(game, issued, "4010", takings="50.00"))
    sold = refused(
        game.post(f"rolls/{roll['id']}/issues", again | {"first": "4010"}), "tickets_unavailable"
    )
    assert "already sold, in week 1" in sold["detail"]
    assert ok(take_back(game, issue(game, roll, "4011", "4200"), None))["tickets"] == 0


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"last": "4101"}, "last"),
        ({"first": "4000"}, "first"),
        ({"spoiled": "4500"}, "spoiled"),
        ({"spoiled": "seven"}, "spoiled"),
        ({"spoiled": "4002", "lost": "4002"}, "lost"),
        ({"unsold": "4050"}, "unsold"),
        ({"bundles": [{"bundle": 3, "quantity": 3}]}, "bundles"),
        ({}, "takings"),
    ],
)
def test_a_count_that_makes_no_sense_is_refused(game, body, field):
    issued = issue(game, register(game))
    problem = refused(take_back(game, issued, **{"last": "4010"} | body), "invalid", 400)
    assert field in problem["errors"]
    assert blockers(game) == ["roll_out"]


def test_bundle_counts_give_the_takings(game):
    register(game)
    bundles = [{"bundle": 3, "quantity": 2}, {"bundle": 1, "quantity": 4}]
    count = ok(enter(game, "4001", "4010", "140.00", float_given="100.00", bundles=bundles), 201)
    assert (count["takings"], count["is_declared"]) == ("40.00", False)


def test_without_bundle_counts_the_cash_is_declared_within_what_is_possible(game):
    register(game)
    for cash in ("34.99", "50.01"):
        problem = refused(enter(game, "4001", "4010", cash), "count_differs")
        assert "from $35.00 to $50.00" in problem["detail"]
    count = ok(enter(game, "4001", "4010", "45.00"), 201)
    assert (count["takings"], count["is_declared"]) == ("45.00", True)


def test_a_shortage_in_the_weeks_entry_never_shrinks_a_prize(game, host):
    register(game)
    count = ok(enter(game, "4001", "4010", "20.00", card="10.00", checked=True), 201)
    signed = ok(host.api.post(f"{game.url}cash-ups/{count['cash_up']}/sign/"))
    assert (signed["expected"], signed["difference"]) == ("25.00", "-5.00")
    assert game.step("close")["weekly_prize"] == "7.00"
    assert money_held(game) == (2000, 1000, 500)


def test_a_count_that_no_bundles_make_needs_confirming(manager):
    game = start_game(manager, prices=[{"tickets": 3, "price": "6.00"}])
    register(game)
    refused(enter(game, "4001", "4010", "20.00"), "count_differs")
    assert ok(enter(game, "4001", "4010", "20.00", checked=True), 201)["takings"] == "20.00"


def test_an_entry_may_run_on_to_the_next_roll_but_not_off_the_end(manager):
    game = start_game(manager, prices=SINGLES)
    register(game)
    assert "005001–005010" in refused(enter(game, "4991", "5010", "40"), "invalid", 400)["detail"]
    register(game, first="005001", last="006000")
    ok(enter(game, "4991", "5010", "40"), 201)
    assert in_draw(game) == [["red", 4991, 5010]]


def test_the_same_tickets_cant_be_entered_twice(game):
    register(game)
    row = {"series": "red", "first": "4001", "last": "4001"}
    refused(game.post("weeks/1/paper-sales", {"sold": [row, row], "counted": "10"}), "invalid", 400)
    ok(enter(game, "4001", "4001", "5"), 201)
    refused(enter(game, "4001", "4001", "5"), "tickets_unavailable")


def test_a_roll_on_sale_at_the_bar_needs_each_week_entered(game):
    register(game, on_sale=True)
    game.sell()
    assert check(game, 4999) == "waiting"
    assert blockers(game) == ["week_not_entered"]
    ok(game.post("weeks/1/paper-sales", {"sold": []}), 201)
    game.step("seal")
    assert check(game, 4999) == "unknown"
    refused(enter(game, "4001", "4001", "5"), "wrong_state")


def test_a_venue_that_sells_from_rolls_cant_seal_an_empty_week_by_accident(game):
    register(game, "blue", "1", "10")
    assert [each.code for each in closing.reminders(game.lottery.week(1))] == ["no_tickets"]
    ok(enter(game, "1", "10", "50", series="blue"), 201)
    game.step("close")
    game.turn("7H")
    assert blockers(game) == ["week_not_entered"]


def test_a_mistyped_entry_is_undone_and_entered_again(game):
    roll = register(game)
    count = ok(enter(game, "4001", "4021", "100", lists={"spoiled": "4002"}), 201)
    ok(game.post(f"counts/{count['id']}/undo", {"reason": "Typo"}))
    assert (standing(game, roll), game.get()["sales"]) == ([(4001, 5000, "unsold")], "0.00")
    ok(enter(game, "4001", "4012", "60"), 201)
    assert [row["difference"] for row in game.get("cash-ups")["results"]] == ["0.00"]


def test_undoing_a_sellers_count_sends_the_range_out_again(game):
    roll = register(game)
    count = ok(take_back(game, issue(game, roll), "4002", takings="10"))
    later = issue(game, roll, "4003", "4004")
    refused(game.post(f"counts/{count['id']}/undo", {"reason": "Typo"}), "cannot_undo")
    ok(take_back(game, later, None))
    ok(game.post(f"counts/{count['id']}/undo", {"reason": "Typo"}))
    assert blockers(game) == ["roll_out"]


def test_nothing_stays_out_when_the_lottery_is_cancelled(game):
    game.sell()
    issue(game, roll := register(game))
    ok(game.post("cancel", {"reason": "Sample flood", "jackpot_to": "beneficiary"}))
    assert standing(game, roll) == [(4001, 4100, "void"), (4101, 5000, "unsold")]
    assert game.lottery.activity.get(action="roll_recalled").is_public


def test_a_number_is_looked_up_on_every_roll_that_holds_it(game):
    issue(game, register(game))
    register(game, "Blue", "4050", "4060")
    found = look_up(game.lottery, 4055)
    assert [(str(each), each.standing) for each in found] == [
        ("Blue 4055", "unsold"),
        ("red 004055", "on_sale"),
    ]
    assert len(look_up(game.lottery, 4055, series=" BLUE")) == 1
