import pytest

from tests.support.lotteries import ok, refused
from tests.support.paper import enter, issue, register, standing


@pytest.fixture
def red(game):
    roll = register(game)
    ok(enter(game, "4001", "4030", "100.01"), 201)
    return roll


@pytest.fixture
def void(game, red):
    blue = register(game, "blue", "001", "100")

    def void(first="4011", last="4027", **more):
        body = {"first": first, "last": last, "reason": "Misprinted"}
        swap = {"replacement": blue["id"], "replacement_first": "1"}
        return game.post(f"rolls/{red['id']}/void", more.pop("body", body | swap | more))

    return void


def test_a_bad_range_is_replaced_in_public_with_the_money_unchanged(game, red, void):
    assert ok(void())["ranges"][1]["replaced_by"] == "blue 001–017"
    week = game.step("close")
    assert (week["sales"], week["tickets"]) == ("100.01", 30)
    entries = [["blue", 1, 17], ["red", 4001, 4010], ["red", 4028, 4030]]
    assert game.state().latest.entries.as_json() == entries
    notice = "red 004011–004027 is void, and is replaced, in order, by blue 001–017: Misprinted"
    assert notice in game.manager.pages.get("/l/legion/").text
    assert game.get("cash")["sellers"] == []


def test_only_the_sold_part_of_a_range_is_swapped(game, red, void):
    ok(void("4029", "4040"))
    assert game.get()["tickets"] == 30
    assert standing(game, red)[1:] == [(4029, 4040, "void"), (4041, 5000, "unsold")]
    struck = game.get(f"rolls/{red['id']}")["ranges"][1]["write_off"]
    refused(game.post(f"write-offs/{struck}/undo"), "already_void")


def test_sold_tickets_need_fresh_replacements(game, red, void):
    bare = {"first": "4030", "last": "4031", "reason": "Misprinted"}
    assert "replacement" in refused(void(body=bare), "invalid", 400)["errors"]
    refused(void(replacement_first="90"), "invalid", 400)
    refused(void(replacement=red["id"], replacement_first="4028"), "tickets_unavailable")
    refused(void("4031", "4040", replacement=red["id"], replacement_first="4035"), "invalid", 400)
    ok(void(body=bare | {"first": "4031"}))


def test_a_sealed_week_is_unsealed_first_and_a_drawn_one_stays(game, void):
    game.step("close")
    assert "Withdraw its seal" in refused(void(), "week_sealed")["detail"]
    game.step("unseal", reason="Misprints")
    ok(void())
    game.step("seal")
    game.step("draw", series="blue", number="17")
    refused(void("4001", "4001", replacement_first="50"), "week_sealed")


def test_a_correction_is_held_to_the_stock(game, red):
    lost = {"first": "4035", "last": "4035", "fate": "lost"}
    ok(game.post(f"rolls/{red['id']}/write-offs", lost))
    game.step("close")
    game.turn("7H")
    issue(game, red, "4100", "4200")

    def add(first, last, series="red"):
        body = {"series": series, "first": first, "last": last, "amount": "5", "reason": "Missed"}
        return game.post("weeks/1/corrections/sale", body)

    refused(add("4031", "4040"), "tickets_unavailable")
    refused(add("4100", "4100"), "tickets_unavailable")
    refused(add("5001", "5001"), "invalid", 400)
    refused(add("4031", "4031", "green"), "invalid", 400)
    ok(add("4031", "4031"))
    assert (4031, 4031, "sold") in standing(game, red)
