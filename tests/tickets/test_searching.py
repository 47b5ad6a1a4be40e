import re

import pytest

from benchmarks.buyers import COMMON, RARE
from benchmarks.history import build
from lottery.accounts.models import Role
from tests.support.lotteries import ok
from tests.support.paper import enter, register


def read_every_page(client, path, pattern, **query):
    rows, number = [], 1
    while True:
        page = client.get(path, query | {"page": number}).text
        rows += dict.fromkeys(re.findall(pattern, page))
        if 'rel="next"' not in page:
            assert number == 1 or f"Page {number} of {number}<" in page
            return rows
        assert f"Page {number}<" in page
        number += 1


def has(text, *fields):
    return any(text.casefold() in field.casefold() for field in fields)


def test_the_pages_of_a_search_hold_each_match_once_and_newest_first(db, client):
    lottery = build(weeks=2, sales_per_week=270)
    client.force_login(lottery.organisation.memberships.get(role=Role.MANAGER).user)
    sales = list(lottery.sales.select_related("buyer", "seller", "week").order_by("-pk"))
    for text, week in [(RARE, ""), (COMMON, ""), ("seller 3", ""), ("41", ""), ("sample", 1)]:
        due = [
            str(sale.pk)
            for sale in sales
            if week in ("", sale.week.number)
            if has(
                text, sale.buyer.name, sale.buyer.contact, sale.sold_by.name if sale.sold_by else ""
            )
            or (text.isdigit() and sale.first <= int(text) <= sale.last)
        ]
        path = f"/staff/{lottery.slug}/sales/"
        assert read_every_page(client, path, r"/sales/(\d+)/", q=text, week=week) == due, text

    orders = list(lottery.orders.order_by("-pk").values_list("reference", flat=True))
    path, pattern = f"/staff/{lottery.slug}/orders/", r"/orders/(\w{6})/"
    assert read_every_page(client, path, pattern, q="example sample") == orders
    assert read_every_page(client, path, pattern, q=f"Re: {orders[7]}, thanks") == [orders[7]]


@pytest.mark.parametrize("page", ["0", "-1", "two", "9", "9" * 30])
def test_a_page_that_does_not_exist_shows_the_nearest(game, manager, page):
    game.sell(name="Sample Buyer")
    assert "Sample Buyer" in manager.pages.get("/staff/legion/sales/", {"page": page}).text


def test_a_ticket_finds_its_corrected_sale_too_and_each_sale_is_counted_once(game):
    game.sell(4, name="Sample 4", contact="555-0104")
    register(game, first="001", last="100")
    tally = ok(enter(game, "3", "4", "10"), 201)
    ok(game.post(f"counts/{tally['id']}/undo", {"reason": "Typo"}))
    ok(enter(game, "3", "5", "15"), 201)
    found = ok(game.manager.api.get(f"{game.url}sales/", {"q": "4"}))
    assert [sale["status"] for sale in found["results"]] == ["sold", "superseded", "sold"]
    assert found["count"] == 3
