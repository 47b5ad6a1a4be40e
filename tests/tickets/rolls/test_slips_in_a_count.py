import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.lotteries import ok, start_game
from tests.support.paper import SINGLES, enter, issue, register, take_back

ENTRY = "/staff/legion/week-entry/"


def offered_first(person):
    return person.pages.get(ENTRY).context["rows"][0].initial["first"]


def sure(response):
    return {"sure": re.search(r'name="sure" value="(\w+)"', response.text)[1]}


def row(first, last, counted):
    typed = {"row0-series": "red", "row0-first": first, "row0-last": last}
    return typed | {"week": 1, "counted": counted}


def test_the_bar_isnt_offered_a_sellers_leftovers_and_is_asked_if_it_enters_them(manager):
    game = start_game(manager, prices=SINGLES)
    roll = register(game, on_sale=True)
    ok(take_back(game, issue(game, roll, "4001", "4050"), "4045"))
    ok(take_back(game, issue(game, roll, "4901", "5000"), "4910"))
    assert offered_first(manager) == "004051"
    asked = manager.pages.post(ENTRY, row("4046", "4080", "70"))
    assert "red 004046–004050 came back unsold" in asked.text
    assert "Already entered" not in asked.text
    assert manager.pages.post(ENTRY, row("4051", "4080", "60")).status_code == 302
    assert (game.step("close")["tickets"], offered_first(manager)) == (85, "004081")


def test_no_first_number_is_guessed_among_an_earlier_weeks_leftovers(manager):
    game = start_game(manager, prices=SINGLES)
    ok(take_back(game, issue(game, register(game), "4001", "4050"), "4045"))
    game.step("close")
    game.turn("7H")
    assert offered_first(manager) == ""


@pytest.mark.parametrize("way", ["on-sale", "remove"])
def test_a_roll_that_leaves_the_bar_is_still_counted_that_week_only(game, clock, way):
    roll = register(game, on_sale=True)
    game.sell()
    clock.advance(days=1)
    assert game.post(f"rolls/{roll['id']}/{way}", {"on_sale": False}).status_code < 300
    assert [each["code"] for each in game.step("close")["blockers"]] == ["week_not_entered"]
    ok(game.post("weeks/1/paper-sales", {"sold": []}), 201)
    game.step("seal")
    game.turn("7H")
    game.sell()
    assert game.step("close")["state"] == "sealed"


def test_a_roll_counted_as_it_is_taken_off_needs_no_second_count(game, clock):
    roll = register(game, on_sale=True)
    ok(enter(game, "4001", "4002", "10"), 201)
    ok(game.post(f"rolls/{roll['id']}/on-sale", {"on_sale": False}))
    clock.advance(days=1)
    assert game.step("close")["state"] == "sealed"


def test_unusual_money_is_questioned_and_nothing_is_saved_until_it_is_confirmed(game, manager):
    register(game, on_sale=True)
    typo = row("4001", "4030", "105")
    asked = manager.pages.post(ENTRY, typo)
    assert "$105.00 is unusual for 30 tickets, which take from $100.00 to $150.00" in asked.text
    assert game.get()["tickets"] == 0
    assert manager.pages.post(ENTRY, typo | sure(asked)).status_code == 302
    # That is now what is usual here.
    assert manager.pages.post(ENTRY, row("4031", "4060", "100")).status_code == 302


def test_a_seller_who_is_short_is_questioned_and_the_bundles_keep_the_prizes_whole(game, manager):
    game.sell(20)
    issued = issue(game, register(game))
    path, typed = f"/staff/legion/issues/{issued['id']}/take-back/", {"last": "4030"}
    assert "$130.00 is unusual" in manager.pages.post(path, typed | {"takings": "130"}).text
    assert manager.pages.post(path, typed | {"bundle_1": 30}).status_code == 302
    count = ok(game.post("cash-ups", {"seller": issued["seller"], "counted": "130"}), 201)
    assert (count["difference"], game.get()["sales"]) == ("-20.00", "250.00")


def test_a_cash_up_is_never_called_exact_against_takings_read_from_that_cash(game, manager):
    def page(cash_up):
        return manager.pages.get(f"/staff/legion/cash-ups/{cash_up}/").text

    def count(amount):
        return ok(game.post("cash-ups", {"seller": issued["seller"], "counted": amount}), 201)["id"]

    issued = issue(game, roll := register(game))
    ok(take_back(game, issued, "4030", takings="130"))
    for cash_up in (count("130"), ok(enter(game, "4201", "4230", "130"), 201)["cash_up"]):
        assert "As declared" in page(cash_up)
        assert "Exact" not in page(cash_up)
    singles = [{"bundle": 1, "quantity": 3}]
    ok(take_back(game, issue(game, roll, "4031", "4033"), "4033", bundles=singles))
    assert "Exact" in page(count("15"))
    assert "Exact" in page(ok(enter(game, "4231", "4233", "15", bundles=singles), 201)["cash_up"])
    with CaptureQueriesContext(connection) as queries:
        assert manager.pages.get("/staff/legion/cash/").text.count("As declared") == 2
    assert sum("tickets_tally" in str(query["sql"]) for query in queries) <= 3
