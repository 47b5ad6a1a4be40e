import pytest
from django.db import IntegrityError, transaction

from tests.support.lotteries import ok, refused
from tests.support.paper import enter, issue, post_as, register, standing
from tickets.rolls.models import Roll


def test_registering_keeps_leading_zeros_sells_nothing_and_blocks_nothing(game):
    roll = register(game)
    assert (roll["series"], roll["first"], roll["last"]) == ("red", "004001", "005000")
    assert game.get()["tickets"] == 0
    game.sell()
    assert game.step("close")["state"] == "sealed"


@pytest.mark.parametrize("series", ["red", "RED", " R e d ", "ｒｅｄ"])
def test_an_overlap_is_refused_and_names_the_other_roll(game, series):
    register(game)
    overlapping = game.post("rolls", {"series": series, "first": "5000", "last": "5999"})
    assert "red 004001–005000" in refused(overlapping, "roll_overlap")["detail"]
    register(game, series, "5001", "5999")


def test_the_database_itself_refuses_an_overlap(game):
    register(game)
    with pytest.raises(IntegrityError, match="rolls_never_overlap"), transaction.atomic():
        Roll.objects.create(lottery=game.lottery, series="red", first=5000, last=5001)


def test_a_mark_tells_apart_books_that_restart(game):
    marked = [register(game, "Blue", "1", "100", mark=day) for day in ("3 May", "10 May")]
    assert [(roll["series"], roll["name"]) for roll in marked] == [
        ("blue3may", "Blue 3 May"),
        ("blue10may", "Blue 10 May"),
    ]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *[("series", each) for each in ("e", " E", "Slip", "\u200b", "x" * 61, "ﷺ" * 9, None)],
        *[("first", each) for each in ("", "-1", "4x", "9" * 16, [1])],
        *[("last", each) for each in ("4000", "9" * 15)],
    ],
)
def test_a_bad_roll_is_refused_by_its_field(game, field, value):
    body = {"series": "red", "first": "4001", "last": "5000", field: value}
    assert field in refused(game.post("rolls", body), "invalid", 400)["errors"]


def test_only_a_manager_registers(game, host):
    body = {"series": "red", "first": "1", "last": "9"}
    refused(post_as(host, game, "rolls", body), "forbidden", 403)


def test_only_an_unused_roll_can_be_removed(game):
    assert game.post(f"rolls/{register(game)['id']}/remove").status_code == 204
    issue(game, roll := register(game))
    refused(game.post(f"rolls/{roll['id']}/remove"), "roll_in_use")


def test_lost_tickets_can_be_put_back(game):
    roll = register(game)
    lost = {"first": "4001", "last": "4010", "fate": "lost"}
    struck = ok(game.post(f"rolls/{roll['id']}/write-offs", lost))["ranges"][0]["write_off"]
    refused(game.post(f"rolls/{roll['id']}/write-offs", lost), "tickets_unavailable")
    assert standing(game, roll) == [(4001, 4010, "lost"), (4011, 5000, "unsold")]
    ok(game.post(f"write-offs/{struck}/undo"))
    assert standing(game, roll) == [(4001, 5000, "unsold")]


def test_the_stock_page_makes_no_query_for_each_roll(game, manager, django_assert_max_num_queries):
    for series in "abcdfghij":
        issue(game, register(game, series, on_sale=True))
    client = manager.pages
    for page in ("rolls", "week-entry"):
        with django_assert_max_num_queries(22):
            assert client.get(f"/staff/legion/{page}/").status_code == 200


def test_the_next_game_questions_numbers_that_the_last_one_sold(game, manager):
    register(game)
    ok(enter(game, "4001", "4100", "400.00"), 201)
    game.step("close")
    game.turn("AS")
    ok(game.post("next-game", {"slug": "again"}), 201)
    path, roll = "/staff/again/rolls/new/", {"series": "Red", "last": "005000", "on_sale": "bar"}
    assert "up to 004100" in manager.pages.post(path, roll | {"first": "004001"}).text
    assert manager.pages.post(path, roll | {"first": "004101"}).status_code == 302
