import pytest
from django.test import Client

from draws.corrections.services import correct_sale
from draws.schedule.changes import cancel_lottery
from lottery.accounts.actor import SYSTEM
from lottery.weeks.lock import locked
from office.history.past import PastTurn, PastWeek
from office.history.services import import_weeks
from public_site.check.verdicts import ticket_news
from tests.support.lotteries import ok, refused, start_game
from tests.support.paper import register
from tests.support.people import ApiClient
from tickets.sales.models import Channel
from tickets.sales.records import record_sale


def ask(game, ticket, **more):
    return ApiClient().get(f"{game.url}check/", {"ticket": ticket, **more})


def result(game, ticket, **more):
    return ok(ask(game, ticket, **more))["result"]


def page(game, ticket, **more):
    response = ApiClient().get(f"/l/{game.slug}/check/", {"ticket": ticket, **more})
    assert response.status_code == 200
    return response.text


def sell_paper(game, series, first, last, digits=6):
    with locked(lottery := game.lottery):
        run = {"series": series, "first": first, "last": last, "digits": digits}
        return record_sale(
            lottery.latest_week(), amount=500, by=SYSTEM, channel=Channel.ROLL, **run
        )


def receipt(sale):
    return ApiClient().get(sale["receipt_url"])


def test_a_ticket_waits_until_it_is_drawn_or_its_week_is_settled(game):
    game.sell(3)
    assert [result(game, n) for n in (1, 3, 4)] == ["waiting", "waiting", "unknown"]
    game.step("close")
    game.draw()
    assert [result(game, n) for n in (1, 2)] == ["drawn", "waiting"]
    game.step("claim", name="Sample Winner")
    game.step("pick", envelope=1)
    assert result(game, 2) == "waiting"
    game.step("reveal", card="7H", witnesses=["One", "Two"])
    game.sell()
    assert [result(game, n) for n in (1, 2, 4, 5)] == ["drawn", "not_drawn", "waiting", "unknown"]


def test_a_drawn_ticket_shows_its_prize_deadline_and_contact_but_no_name(manager):
    game = start_game(manager, contact="the bar, 555-0100")
    game.play_week("7H", name="Sample Winner")
    answer = ok(ask(game, "1"))
    assert (answer["prize"], answer["contact"]) == ("10.00", "the bar, 555-0100")
    assert answer["collect_by"]
    text = page(game, "1")
    assert all(words in text for words in ("was drawn!", "$10.00", "Collect it by", "555-0100"))
    assert "Sample Winner" not in text


def test_an_unclaimed_ticket_is_forfeited_and_the_rest_keep_waiting(manager, clock):
    game = start_game(manager, preset="atlantic")
    game.sell(3)
    game.step("close")
    assert game.draw()["claim_by"] == ok(ask(game, 1))["claim_by"]
    ok(game.post("suspend", {"reason": "A fire alarm"}))
    assert ok(ask(game, 1))["claim_by"] is None
    assert "Claim it by" not in page(game, "1") + Client().get("/l/legion/").text
    assert "starts again when it resumes" in page(game, "1")
    ok(game.post("resume"))
    assert "Claim it by" in page(game, "1")
    clock.advance(minutes=16)
    game.step("forfeit")
    assert [result(game, n) for n in (1, 2)] == ["forfeited", "waiting"]


def test_void_and_refunded_tickets_are_void(game):
    ok(game.post(f"sales/{game.sell()['id']}/void", {"reason": "Slip of the thumb"}))
    game.sell()
    cancel_lottery(lottery=game.lottery, jackpot_to="reserve", reason="Flood", by=SYSTEM)
    assert [result(game, n) for n in (1, 2)] == ["void", "void"]
    assert "This ticket is void" in page(game, "1")
    assert "Tickets are refunded" in page(game, "2")


def test_numbers_that_a_correction_freed_are_unknown(game):
    sale = sell_paper(game, "red", 1, 20)
    game.step("close")
    correct_sale(
        lottery=game.lottery, number=1, sale=sale.pk, first="1", last="10", reason="Typo", by=SYSTEM
    )
    assert [result(game, n) for n in (10, 11)] == ["waiting", "unknown"]


def test_the_series_is_needed_only_where_the_number_is_ambiguous(game):
    game.sell(3)
    sell_paper(game, "red", 3, 9)
    assert [result(game, n) for n in (2, 4)] == ["waiting", "waiting"]
    assert "E, red" in refused(ask(game, 3), "invalid", 400)["errors"]["series"]
    assert ok(ask(game, 3, series=" R e d"))["first"] == "000003"
    assert result(game, 3, series="blue") == "unknown"
    text = page(game, "3")
    assert "Which colour or series?" in text
    assert "?ticket=3&amp;series=red" in text


def test_a_colour_without_its_date_stamp_asks_which_book(game):
    sell_paper(game, "red", 1, 9)
    sell_paper(game, "red3may", 1, 9)
    game.step("close")
    assert "Which colour or series?" in page(game, "red 5")
    assert "Keep your ticket" in page(game, "5", series="red")
    assert ok(ask(game, "Red 3 May 5"))["series"] == "red3may"


def test_unnumbered_slips_make_no_number_ambiguous(game):
    game.sell()
    sell_paper(game, "slip", 1, 9)
    assert [result(game, n) for n in (1, 2)] == ["waiting", "unknown"]


def test_an_imported_week_knows_only_its_drawn_ticket(game):
    week = PastWeek(number=1, sales=10000, turns=(PastTurn(card="7H", envelope=1, ticket="0417"),))
    import_weeks(lottery=game.lottery, weeks=[week], by=SYSTEM)
    assert [result(game, n) for n in (417, 418)] == ["drawn", "unknown"]
    assert "has been paid" in page(game, "417")


def test_a_huge_range_is_answered_in_runs(game):
    game.sell(10_000, bundle=3)
    game.play_week("7H")
    game.sell(5)
    answer = ok(ask(game, "1-999999999999999"))
    assert [(run["result"], run["first"], run["last"]) for run in (answer, *answer["others"])] == [
        ("drawn", "1", "1"),
        ("waiting", "30011", "30015"),
        ("unknown", "30016", "999999999999999"),
        ("not_drawn", "2", "30010"),
    ]


def test_a_number_that_was_never_sold_is_never_a_loss(game):
    game.play_week("7H", tickets=200)
    for typed in ("201", "004 002", "4,150", "red 5"):
        text = page(game, typed)
        assert "We can't find that ticket" in text
        assert "Not drawn" not in text


def test_spaced_digits_are_one_number_if_it_exists_and_otherwise_a_list(game):
    game.sell(200)
    assert "E 101–102" in page(game, "101 102")
    sell_paper(game, "red", 101102, 101102)
    assert "red 101102" in page(game, "101 102")


@pytest.mark.parametrize(
    "typed",
    ["", "red", "9" * 16, "9" * 5000, "1\0", "; ".join(map(str, range(200))), "/r/" + "a" * 22],
)
def test_bad_input_names_the_field(game, typed):
    assert "ticket" in refused(ask(game, typed), "invalid", 400)["errors"]


def test_the_page_keeps_what_was_typed_as_text(game):
    text = page(game, "<b>red")
    assert 'value="&lt;b&gt;red"' in text
    assert "Give a ticket" in text


def test_a_check_costs_two_queries(game, django_assert_max_num_queries):
    game.play_week("7H")
    with django_assert_max_num_queries(2):
        assert result(game, 5) == "not_drawn"


def test_a_scanned_receipt_opens_and_several_are_checked_together(game):
    first, second = game.sell(2), game.sell(3)
    opened = ApiClient().get(f"/l/{game.slug}/check/", {"ticket": first["receipt_url"]})
    assert first["receipt_url"].endswith(opened.url)
    assert "E 1–5" in page(game, f"{first['receipt_url']} {second['receipt_url']}")


def test_a_receipt_shows_all_its_tickets_and_keeps_its_address_private(game):
    sale = game.sell(2, bundle=3, name="Sample Buyer", contact="buyer@example.org")
    response = receipt(sale)
    assert all(words in response.text for words in ("E 1–6", sale["code"], "Keep your tickets"))
    assert "Sample Buyer" not in response.text
    assert response["Referrer-Policy"] == "no-referrer"
    assert "noindex" in response["X-Robots-Tag"]
    game.step("close")
    game.turn("7H")
    assert all(words in receipt(sale).text for words in ("was drawn!", "E 2–6", "Not drawn"))


def test_a_receipt_follows_its_corrected_sale(game):
    sale = game.sell()
    game.step("close")
    correct_sale(
        lottery=game.lottery, number=1, sale=sale["id"], amount=400, reason="Typo", by=SYSTEM
    )
    assert "$4.00" in receipt(sale).text


def test_a_guessed_receipt_is_not_found(game, anyone):
    assert anyone.get("/r/" + "a" * 22 + "/").status_code == 404


def test_a_sale_is_no_news_to_a_receipt_but_a_void_is(game):
    sale, before = game.sell(), ticket_news(game.slug)
    game.sell()
    assert ticket_news(game.slug) == before
    ok(game.post(f"sales/{sale['id']}/void", {"reason": "Slip of the thumb"}))
    assert ticket_news(game.slug)["tickets"] == [("E", 1, 1)]


def test_a_roll_in_stock_is_unknown_and_makes_nothing_ambiguous(game):
    game.sell()
    register(game, "red", "001", "100")
    assert [result(game, n) for n in (1, 2)] == ["waiting", "unknown"]


def test_every_number_on_a_roll_that_is_on_sale_waits(game):
    register(game, "Light Blue", "004001", "005000", on_sale=True)
    assert [result(game, n) for n in (4000, 4001, 5000)] == ["unknown", "waiting", "waiting"]
    assert "Light Blue 004001–004020" in page(game, "light blue 004 001 - 20")


def test_a_sellers_range_waits_until_it_is_counted(game):
    roll = register(game, "red", "004001", "005000")
    issued = {"name": "Sample Seller", "first": "4001", "last": "4100"}
    issue = ok(game.post(f"rolls/{roll['id']}/issues", issued), 201)["id"]
    assert [result(game, n) for n in (4050, 4101)] == ["waiting", "unknown"]
    counted = {"last": "4010", "spoiled": "4005", "takings": "45.00"}
    ok(game.post(f"issues/{issue}/take-back", counted))
    assert [result(game, n) for n in (4010, 4005, 4050)] == ["waiting", "void", "unknown"]


def test_a_replaced_range_says_what_took_its_place(game):
    bad, good = register(game, "red", "001", "100"), register(game, "blue", "501", "600")
    sell_paper(game, "red", 1, 10, digits=3)
    swap = {"first": "1", "last": "5", "replacement": good["id"], "replacement_first": "501"}
    ok(game.post(f"rolls/{bad['id']}/void", swap | {"reason": "Misprinted"}))
    assert [result(game, n) for n in (5, 6, 505)] == ["void", "waiting", "waiting"]
    assert "red 003 is replaced by blue 503" in page(game, "3")
