"""Limits and exclusions reach orders that are being paid, and a forwarded link gives no address."""

import pytest
from django.test import Client

from tests.public_site.mine.test_playing_again import my_link, results
from tests.support.lotteries import ok, refused
from tests.support.orders import EMAIL
from tests.tickets.cards.test_paying import refunds

PHONE = "613-555-0100"


@pytest.mark.usefixtures("no_suspense")
def test_an_exclusion_by_phone_reaches_orders_and_results(card_shop, stripe, smtp, manager):
    shop = card_shop
    shop.set(asks_phone=True)
    shop.buy(phone=PHONE, wants_results=True)
    assert results(smtp) == {}
    paying, dropped = shop.checkout(phone=PHONE), shop.order(phone=PHONE)
    ok(shop.attempt("cancel", dropped))
    ok(manager.api.post("/api/v1/exclusions/", {"contact": PHONE, "months": 6}), 201)
    shop.pay(paying)
    shop.sweep()
    assert (shop.get(paying)["sales"], refunds(stripe)) == ([], [1000])
    refused(shop.attempt("reinstate", dropped), "cannot_order")
    shop.game.play_week("7H", tickets=1)
    assert results(smtp) == {}


def test_a_lowered_limit_ends_the_orders_and_sessions_that_pass_it(card_shop, stripe, smtp, client):
    shop = card_shop
    within, left, paid = (shop.checkout() for _ in range(3))
    transfer = shop.order(pay_by="transfer")
    page = client.post(my_link(smtp), {"draw": "15"}, follow=True).text
    assert f"Order {left} would pass your limit" in page
    shop.pay(paid)
    shop.sweep()
    statuses = [shop.get(each)["status"] for each in (within, left, paid, transfer)]
    assert statuses == ["waiting", *["cancelled"] * 3]
    assert [stripe.session_for(each)["status"] for each in (within, left)] == ["open", "expired"]
    assert refunds(stripe) == [1000]

    shop.set(week_limit="5.00")
    shop.sweep()
    assert stripe.session_for(within)["status"] == "expired"


def test_same_again_gives_stripes_page_no_address(card_shop, stripe):
    card_shop.buy()
    link = card_shop.game.lottery.sales.get().again_path
    Client().post(link, {"week": 1, "amount": 1000}, follow=True)
    assert [each["customer_email"] for each in stripe.all("checkout.session")] == [EMAIL, None]


def test_same_again_honours_an_exclusion_of_the_till_sales_phone(shop, manager, client):
    shop.game.sell(name="Pat Sample", contact="pat@example.org, 416 555 0100")
    ok(manager.api.post("/api/v1/exclusions/", {"contact": "4165550100", "months": 6}), 201)
    again = shop.game.lottery.sales.get().again_path
    assert "take an order from this" in client.post(again, {"week": 1, "amount": 500}).text
