"""Every search reads a person and a ticket alike."""

import pytest
from django.db import connection

from draws.ineligible.services import ineligible_match, list_as_ineligible
from lottery.matching import searchable
from office.tables.log import LOG
from office.tables.orders import ORDERS
from office.tables.sales import find_sales
from tests.support.lotteries import ok, refused
from tests.support.paper import issue, register
from tickets.orders.finding import matching
from tickets.sales.finding import ways_to_a_sale

PEOPLE = {
    "René Côté": ("rene+ace@example.org", ["RENE COTE", "cote, rené", "Rene@example.org"]),
    "Sample O’Hara": ("", ["O'Hara", "ohara", "o’hara s"]),
    "Bob Smith": ("(613) 555-0142", ["smith bob", "6135550142", "+1 613.555.0142", "555–0142"]),
    "Søren Weiß": ("", ["soren weiss"]),
}


def found(game, q):
    """By the till's list, which must agree with the books'."""
    listed = ok(game.manager.api.get(f"{game.url}sales/", {"q": q}))["results"]
    ids = [sale["id"] for sale in listed]
    assert sorted(ids) == sorted(sale.pk for sale in find_sales(game.lottery, {"q": q})), q
    return ids


def test_a_buyer_is_found_however_they_are_spelled(shop):
    game = shop.game
    # Its numbers are those that a phone number would be, if it were read as a range.
    game.sell(700)
    sales = {name: game.sell(name=name, contact=PEOPLE[name][0])["id"] for name in PEOPLE}
    for name, (_contact, spellings) in PEOPLE.items():
        for typed in spellings:
            assert found(game, typed) == [sales[name]], typed
    assert found(game, "%") == found(game, "bob cote") == []
    reference = shop.order(name="René Côté")
    assert [str(o) for o in game.lottery.orders.filter(matching("COTE rene"))] == [reference]
    assert [str(o) for o in ORDERS.matching(game.lottery, {"q": "COTE rene"})] == [reference]


def test_a_code_a_reference_a_link_and_a_range_find_their_sale(shop):
    game = shop.game
    first, second = game.sell(4, name="Sample Eve 9"), game.sell(6)
    shop.confirm(reference := shop.order())
    third = game.lottery.sales.latest("pk").pk
    for typed in ("E 5–10", "e5-10", "no. 7", "9 E", second["code"].lower(), second["receipt_url"]):
        assert found(game, typed) == [second["id"]], typed
    assert found(game, "4-5") == [second["id"], first["id"]]
    assert found(game, reference.lower()) == [third]


def test_a_ticket_in_the_log_finds_only_what_happened_to_it(game):
    for tickets, reason in ((7, "Wednesday the 9th"), (3, "Typo for René"), (90, "Rude")):
        ok(game.post(f"sales/{game.sell(tickets)['id']}/void", {"reason": reason}))

    def logged(q):
        return sorted(row[5] for row in LOG.select(game.lottery, {"q": q}, 50))

    assert logged("E 9") == ["Sold E 8–10", "Voided E 8–10: Typo for René"]
    assert logged("RENE typo") == ["Voided E 8–10: Typo for René"]


def test_lists_exclusions_and_sellers_know_a_person_alike(game, manager):
    venue = game.lottery.organisation
    list_as_ineligible(organisation=venue, name="Søren OʼHara", by=manager.actor)
    assert all(ineligible_match(venue.pk, name) for name in ("OHARA, soren j", "Soren O Hara"))
    assert not ineligible_match(venue.pk, "Soren")
    asked = {"contact": "o’hara@example.org, 613–555–0142", "months": 6}
    ok(manager.api.post("/api/v1/exclusions/", asked), 201)
    for contact in ("O'Hara@example.org", "6135550142"):
        refused(game.post("sales", {"bundle": 1, "contact": contact}), "self_excluded")
    game.sell(contact="hara@example.org")
    roll = register(game)
    issue(game, roll, name="René Côté")
    issue(game, roll, "no. 4,101", "4200", name="rene cote")
    assert list(game.lottery.rolls.values_list("issues__seller__name", "issues__first")) == [
        ("René Côté", 4001),
        ("René Côté", 4101),
    ]


def test_postgresql_folds_text_as_python_does(db):
    latin = [chr(n) for n in (*range(32, 0x250), *range(0x370, 0x460), *range(0x1E00, 0x1F00))]
    texts = [*latin, "‘’ʻʼ`´ ‐‑‒–—―−", "ΟΔΥΣΣΕΥΣ", "ｆｕｌｌ ４２", "a\u200bb", "O'H`A"]
    with connection.cursor() as cursor:
        cursor.execute("SELECT t, lottery_searchable(t) FROM unnest(%s::text[]) t", [texts])
        assert [text for text, stored in cursor if stored != searchable(text)] == []


@pytest.mark.parametrize("typed", ["cote rene", "6135550142", "rene@example.org"])
def test_a_buyer_and_a_code_are_found_by_an_index(game, typed):
    sales = game.lottery.sales.all()
    ways = ways_to_a_sale(sales, typed)
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_indexscan = off")
    plans = " ".join(sales.model.objects.filter(way).explain() for way in ways)
    # A mailbox's buyers are looked up beforehand, since a plan would guess wildly at their number.
    assert "buyers_by_words" in plans and "keys &&" not in plans
    assert "sales_by_code" in sales.model.objects.with_code("ABC123").explain()
