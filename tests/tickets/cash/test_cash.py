import pytest
from django.db import IntegrityError, transaction

from draws.corrections.services import correct_sale
from tests.support.lotteries import ok, refused
from tests.support.paper import issue, money_held, post_as, register, take_back
from tests.support.people import hire


@pytest.fixture
def sell(game, seller):
    return lambda **body: ok(post_as(seller, game, "sales", {"bundle": 3} | body), 201)


def due(game):
    return {row["name"]: row for row in game.get("cash")["sellers"]}


def count(game, seller, counted, by=None, **more):
    body = {"seller": seller.user.pk, "counted": counted, **more}
    return post_as(by or seller, game, "cash-ups", body)


def sign(game, cash_up, by):
    return post_as(by, game, f"cash-ups/{cash_up['id']}/sign")


def void(game, sale):
    ok(game.post(f"sales/{sale['id']}/void", {"reason": "Mistake"}))


def test_expected_cash_is_till_and_paper_less_voids_and_never_cards(game, seller, sell):
    sell(quantity=3), sell(paid_by="card"), void(game, sell()), void(game, sell(paid_by="card"))
    issued = issue(game, register(game), seller=seller.user.pk)
    refused(count(game, seller, "0"), "roll_out")
    ok(take_back(game, issued, "4004", takings="20"))
    game.sell()
    row = due(game)["Sample seller"]
    figures = [row[name] for name in ("till", "paper", "voids", "takings", "card")]
    assert figures == ["40.00", "20.00", "10.00", "50.00", "10.00"]

    refused(count(game, seller, "0", card="20.01"), "invalid", 400)
    counted = ok(count(game, seller, "95", float_given="50", card="5"), 201)
    assert (counted["expected"], counted["difference"]) == ("95.00", "0.00")
    assert list(due(game)) == ["Sample manager"]


@pytest.mark.parametrize(("counted", "held"), [("97", (9700, 0, 300)), ("101", (10100, 0, -100))])
def test_a_difference_is_the_organisers_and_changes_no_prize(
    game, seller, host, sell, counted, held
):
    sell(quantity=10)
    before = game.get("books")
    cash_up = ok(count(game, seller, counted), 201)
    assert money_held(game) == (10000, 0, 0)
    ok(sign(game, cash_up, host))
    refused(sign(game, cash_up, game.manager), "already_signed")
    assert (money_held(game), game.get("books")) == (held, before)


def test_a_second_person_signs(game, seller, host, sell, organisation):
    sell()
    cash_up = ok(count(game, seller, "10", by=host), 201)
    refused(sign(game, cash_up, host), "second_person")
    with pytest.raises(IntegrityError), transaction.atomic():
        game.lottery.cash_ups.update(signed_by=host.user)
    other = hire(organisation, "seller", "Sample Other")
    refused(sign(game, cash_up, other), "not_found", 404)
    refused(count(game, seller, "10", by=other), "forbidden", 403)
    assert ok(other.api.get(f"{game.url}cash/")) == {"in_hand": None, "sellers": []}
    assert ok(sign(game, cash_up, seller))["signed_by"] == seller.user.pk


def test_a_void_after_the_cash_up_is_refunded_from_the_box(game, seller, sell):
    sale = sell()
    ok(count(game, seller, "10"), 201)
    void(game, sale)
    sell(quantity=2)
    assert due(game)["Sample seller"]["takings"] == "20.00"


def test_a_range_counted_afresh_puts_its_cash_up_right(game, seller, host):
    issued = issue(game, register(game), seller=seller.user.pk)
    tally = ok(take_back(game, issued, "4001", takings="5"))
    ok(sign(game, ok(count(game, seller, "10"), 201), host))
    ok(game.post(f"counts/{tally['id']}/undo", {"reason": "Typo"}))
    ok(take_back(game, issued, "4002", takings="10"))
    assert (money_held(game), due(game)) == ((1000, 0, 0), {})


def test_only_the_latest_cash_up_is_undone_and_a_signed_one_needs_a_manager(
    game, seller, host, sell
):
    def undo(cash_up, by):
        return post_as(by, game, f"cash-ups/{cash_up['id']}/undo", {"reason": "Miscounted"})

    sell()
    ok(sign(game, first := ok(count(game, seller, "1"), 201), host))
    second = ok(count(game, seller, "0"), 201)
    refused(undo(first, game.manager), "cannot_undo")
    ok(undo(second, seller))
    refused(undo(first, host), "forbidden", 403)
    ok(undo(first, game.manager))
    assert (money_held(game), due(game)["Sample seller"]["takings"]) == ((1000, 0, 0), "10.00")


def test_a_count_against_a_stale_screen_is_refused(game, seller, sell):
    sell(quantity=2)
    form = {"takings": "1000", "counted": "$10"}
    page = seller.pages.post(f"/staff/legion/cash/sellers/{seller.user.pk}/", form)
    assert "The takings are now $20.00" in page.text
    assert not game.lottery.cash_ups.exists()


def test_a_deposit_moves_cash_to_the_bank_and_can_be_undone(game, sell):
    sell(quantity=10)
    refused(game.post("deposits", {"amount": "100.01"}), "not_enough_cash")
    for bad in ({"amount": "0"}, {"amount": "1", "day": "2999-01-01"}):
        refused(game.post("deposits", bad), "invalid", 400)
    deposit = ok(game.post("deposits", {"amount": "60", "reference": "Slip 7"}), 201)
    assert money_held(game) == (4000, 6000, 0)
    assert game.get("deposits")["results"] == [deposit]
    ok(game.post(f"deposits/{deposit['id']}/undo", {"reason": "Typo"}))
    assert money_held(game) == (10000, 0, 0)


def test_the_cash_page_makes_no_query_for_each_seller(
    game, manager, organisation, django_assert_max_num_queries
):
    for number in range(8):
        seller = hire(organisation, "seller", f"Sample Seller {number}")
        ok(count(game, seller, "0"), 201)
        ok(post_as(seller, game, "sales", {"bundle": 1}), 201)
    client = manager.pages
    with django_assert_max_num_queries(22):
        assert client.get("/staff/legion/cash/").text.count("$5.00 in cash") == 8


@pytest.mark.parametrize(("since", "week"), [(None, 1), ("card", 1), ("cash", 2)])
def test_a_count_after_the_draw_is_of_the_last_week_whose_cash_it_holds(
    game, seller, host, sell, since, week
):
    sell()
    game.play_week("7H")
    game.sell()
    if since:
        sell(paid_by=since)
    counted = ok(count(game, seller, "9"), 201)
    assert counted["week"] == week
    ok(sign(game, counted, host))
    assert game.lottery.postings.get(kind="cash_up").week == week


def test_correcting_an_old_sale_doesnt_move_this_weeks_count(game, seller, sell):
    old = sell()["id"]
    game.play_week("7H")
    sell()
    why = {"reason": "Mistyped", "by": game.manager.actor}
    correct_sale(lottery=game.lottery, number=1, sale=old, amount=900, **why)
    assert ok(count(game, seller, "19"), 201)["week"] == 2


def test_last_weeks_cash_is_not_counted_twice_after_a_new_sale(game, seller, host, sell):
    sell(quantity=3)
    game.play_week("7H")
    ok(sign(game, ok(count(game, seller, "30"), 201), host))
    sell()
    refused(count(game, seller, "40", by=host), "already_counted")


def test_cash_for_an_order_or_a_roll_is_counted_in_its_own_week(game, manager, seller, shop):
    ok(take_back(game, issue(game, register(game), seller=seller.user.pk), "4004", takings="20"))
    shop.confirm(shop.order(), paid_by="cash")
    game.step("close")
    game.turn("7H")
    shop.confirm(shop.order(), paid_by="transfer")
    assert ok(count(game, seller, "20"), 201)["week"] == 1
    assert ok(count(game, manager, "10"), 201)["week"] == 1
