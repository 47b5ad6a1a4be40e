"""Sales that arrive together share one transaction, and each gets the answer it would get alone."""

from functools import partial

import pytest
from django.db import OperationalError

from lottery.accounts.models import Token
from lottery.batches import run_batch
from lottery.web.models import IdempotencyKey
from tests.support.books import audit_lottery
from tests.support.lotteries import ok, refused, start_game
from tickets.sales import writing
from tickets.sales.models import Buyer, Sale
from tickets.till import sale_api as api


def sale(game, person, key=None, **body):
    return partial(person.api.post, f"{game.url}sales/", {"bundle": 1, **body}, key=key)


def numbers(response):
    body = ok(response, 201)
    return body["first"], body["last"], body["amount"]


def test_each_sale_keeps_its_own_numbers_money_seller_and_buyer(manager, seller):
    game = start_game(manager, prices=[{"tickets": 1, "price": "0"}, {"tickets": 3, "price": "10"}])
    answers = run_batch(
        [
            sale(game, seller, "a", bundle=3, name='Sample "Pat" \\ 李'),
            sale(game, manager),
            sale(game, manager, "a", bundle=3, quantity=2, paid_by="card"),
        ]
    )

    assert list(map(numbers, answers)) == [
        ("1", "3", "10.00"),
        ("4", "4", "0.00"),
        ("5", "10", "20.00"),
    ]
    first, free, last = (Sale.objects.get(pk=answer.json()["id"]) for answer in answers)
    assert (first.seller, first.posting.user) == (seller.user, seller.user)
    assert (first.buyer.name, last.buyer, free.posting) == ('Sample "Pat" \\ 李', None, None)
    assert dict(last.posting.lines.values_list("account", "amount")) == {
        "bank": 2000,
        "takings": -2000,
    }
    assert (game.get()["tickets"], game.get()["sales"], game.sell()["first"]) == (10, "30.00", "11")
    assert not audit_lottery(game.lottery)


@pytest.mark.parametrize("size", [2, 20])
def test_a_batch_takes_the_queries_of_one_sale(game, seller, size, django_assert_num_queries):
    sale(game, seller)()
    game.sell()
    sales = [sale(game, (seller, game.manager)[n % 2], f"key {n}") for n in range(size)]
    # The tokens, the lottery, the keys, the lock, the sales, the answers, and the test's savepoint.
    with django_assert_num_queries(8):
        assert [answer.status_code for answer in run_batch(sales)] == [201] * size


def test_a_refusal_spoils_no_other_sale_and_uses_up_nothing(game, seller, host, auditor, outsider):
    host.api.get(game.url)
    Token.objects.filter(membership__user=host.user).delete()
    answers = run_batch(
        [
            sale(game, seller, "stale", amount="4.00", name="Sample Refused"),
            sale(game, seller, "good"),
            sale(game, seller, "invalid", quantity=0),
            sale(game, host),
            sale(game, auditor),
            sale(game, outsider),
            sale(game, seller),
        ]
    )

    assert [answer.status_code for answer in answers] == [409, 201, 400, 401, 403, 404, 201]
    assert [answers[n].json()["first"] for n in (1, 6)] == ["1", "2"]
    assert (IdempotencyKey.objects.count(), Buyer.objects.count()) == (1, 0)
    assert numbers(sale(game, seller, "stale")()) == ("3", "3", "5.00")


def test_a_key_sells_once_however_its_repeats_fall_among_batches(game, seller):
    old = ok(sale(game, seller, "old")(), 201)
    new, again, reused, repeat = run_batch(
        [
            sale(game, seller, "new"),
            sale(game, seller, "new"),
            sale(game, seller, "new", quantity=2),
            sale(game, seller, "old"),
        ]
    )

    assert ok(again, 201) == ok(new, 201) != old == ok(repeat, 201)
    refused(reused, "key_reused", 422)
    assert game.get()["tickets"] == 2


def test_after_the_close_the_whole_batch_is_refused(game, seller):
    game.sell()
    game.step("close")
    for answer in run_batch([sale(game, seller, key) for key in "abc"]):
        refused(answer, "sales_closed")
    assert (Sale.objects.count(), IdempotencyKey.objects.count()) == (1, 0)


def test_an_outage_in_the_write_sells_nothing_and_tells_everyone(game, seller, monkeypatch):
    def fail(*_):
        raise OperationalError

    monkeypatch.setattr(writing, "_write_sales", fail)
    for answer in run_batch([sale(game, seller, key, name="Sample Pat") for key in "ab"]):
        refused(answer, "unavailable", 503)
    assert (Buyer.objects.count(), IdempotencyKey.objects.count()) == (0, 0)


def test_a_fault_in_one_answer_takes_back_the_whole_batch(game, seller, monkeypatch):
    monkeypatch.setattr(api, "sale_body", lambda sold: {"id": 1 / (sold.first - 2)})
    outcomes = run_batch([sale(game, seller, key) for key in "abc"])

    assert list(map(type, outcomes)) == [ZeroDivisionError] * 3
    assert (Sale.objects.count(), game.lottery.next_ticket) == (0, 1)
