"""Sales that arrive together share one transaction, and each gets the answer it would get alone."""

from functools import partial

import pytest
from django.db import OperationalError

from lottery.outbox.models import Mail
from lottery.web import commits
from lottery.web.commits import Repeat
from lottery.web.idempotency import Key
from lottery.web.models import IdempotencyKey
from tests.support.books import audit_lottery
from tests.support.lotteries import ok, start_game
from tests.support.races import at_once
from tickets.exclusions.services import exclude_buyer
from tickets.sales import selling
from tickets.sales.models import Buyer, Sale
from tickets.sales.selling import SaleRequest, sell_many


def asks(person, key=None, **fields):
    key = key and Key(sender=person.user.pk, key=key, request=fields)
    return SaleRequest(**{"by": person.actor, "bundle": 1, "key": key, **fields})


def told(outcomes):
    return [
        str(each)
        if isinstance(each, Sale)
        else each
        if isinstance(each, Repeat)
        else getattr(each, "code", type(each))
        for each in outcomes
    ]


def test_each_sale_keeps_its_own_numbers_money_seller_and_buyer(manager, seller):
    game = start_game(manager, prices=[{"tickets": 1, "price": "0"}, {"tickets": 3, "price": "10"}])
    requests = [
        asks(seller, "a", bundle=3, name='Sample "Pat" \\ 李'),
        asks(manager),
        asks(manager, "a", bundle=3, quantity=2, paid_by="card", contact="(613) 555-0142"),
    ]
    sold = sell_many(game.lottery, requests)

    assert told(sold) == ["E 1–3", "E 4", "E 5–10"]
    first, free, last = (Sale.objects.get(pk=sale.pk) for sale in sold)
    assert (first.seller, first.posting.user) == (seller.user, seller.user)
    assert (first.buyer.name, free.buyer, free.posting) == ('Sample "Pat" \\ 李', None, None)
    assert (last.buyer.keys, last.buyer, last.posting) == (
        ["135550142"],
        sold[2].buyer,
        sold[2].posting,
    )
    assert dict(last.posting.lines.values_list("account", "amount")) == {
        "bank": 2000,
        "takings": -2000,
    }
    assert (game.get()["tickets"], game.get()["sales"], game.sell()["first"]) == (10, "30.00", "11")
    assert not audit_lottery(game.lottery)


@pytest.mark.parametrize("size", [1, 20])
def test_named_sales_take_the_queries_of_one(
    game, seller, size, settings, django_assert_num_queries
):
    settings.MAIL_CONFIGURED = True
    game.sell()
    lottery = game.lottery
    assert lottery.organisation
    requests = [asks(seller, f"key {n}", contact=f"{n}@example.org") for n in range(size)]
    # The keys, exclusions, lock, postings, sales, mail and answers, and the test's savepoint.
    with django_assert_num_queries(9):
        sold = sell_many(lottery, requests)
    assert told(sold) == [f"E {n + 2}" for n in range(size)]
    for n, sale in enumerate(sold):
        assert sale.code in Mail.objects.get(recipient=f"{n}@example.org").text


def test_a_refusal_spoils_no_other_sale_and_uses_up_nothing(
    game, seller, auditor, outsider, manager
):
    exclude_buyer(
        organisation=game.lottery.organisation,
        contact="out@example.org",
        months=1,
        by=manager.actor,
    )
    requests = [
        asks(seller, "stale", amount=400, name="Sample Refused"),
        asks(seller, "good"),
        asks(seller, "excluded", contact="OUT@example.org"),
        asks(auditor),
        asks(outsider),
        asks(seller),
    ]
    assert told(sell_many(game.lottery, requests)) == [
        "stale",
        "E 1",
        "self_excluded",
        "forbidden",
        "not_found",
        "E 2",
    ]
    assert (IdempotencyKey.objects.count(), Buyer.objects.count()) == (1, 0)
    assert told(sell_many(game.lottery, [asks(seller, "stale")])) == ["E 3"]


def test_a_key_sells_once_however_its_repeats_fall_among_groups(game, seller):
    sell_many(game.lottery, [asks(seller, "old")])
    requests = [asks(seller, "new"), asks(seller, "new"), asks(seller, "new", quantity=2)]
    assert told(sell_many(game.lottery, requests)) == ["E 2", Repeat("E 2"), "key_reused"]
    requests = [asks(seller, "old"), asks(seller, "newer")]
    assert told(sell_many(game.lottery, requests)) == [Repeat("E 1"), "E 3"]
    assert game.get()["tickets"] == 3


def test_after_the_close_each_is_refused_in_their_own_language(game, seller):
    game.sell()
    game.step("close")
    requests = [asks(seller, language, readers_language=language) for language in ("fr", "en")]
    french, english = sell_many(game.lottery, requests)
    assert (french.code, english.code) == ("sales_closed", "sales_closed")
    assert "semaine 1" in french.detail and "week 1" in english.detail
    assert (Sale.objects.count(), IdempotencyKey.objects.count()) == (1, 0)


def test_an_outage_in_the_write_sells_nothing_and_tells_everyone(game, seller, monkeypatch):
    tries = []

    def fail(*_):
        tries.append(1)
        raise OperationalError

    monkeypatch.setattr(selling, "write_sales", fail)
    outcomes = sell_many(game.lottery, [asks(seller, key, name="Sample Pat") for key in "ab"])
    assert (told(outcomes), len(tries)) == ([OperationalError] * 2, 1)
    assert (Buyer.objects.count(), IdempotencyKey.objects.count()) == (0, 0)
    assert game.post("sales", {"bundle": 1}).json()["code"] == "unavailable"


def test_a_group_with_a_repeat_in_it_waits_for_the_lock_only_once(game, seller, monkeypatch):
    hold, tries = commits.hold_latest_week, []

    def held_after_the_first(lottery):
        tries.append(1)
        if len(tries) > 1:
            raise OperationalError
        return hold(lottery)

    monkeypatch.setattr(commits, "hold_latest_week", held_after_the_first)
    outcomes = sell_many(game.lottery, [asks(seller, key) for key in "abcc"])
    assert (told(outcomes), len(tries)) == (["E 1", *[OperationalError] * 3], 2)


@pytest.mark.parametrize("odd", [{"name": "x" * 101}, {"answer": lambda sale: 1 / 0}])
def test_a_fault_in_one_sale_leaves_the_others_sold_with_no_gap(game, seller, odd):
    first, failed, last = sell_many(
        game.lottery, [asks(seller, "a"), asks(seller, "b", **odd), asks(seller, "c")]
    )
    assert isinstance(failed, Exception)
    assert told([first, last]) == ["E 1", "E 2"]
    assert (IdempotencyKey.objects.count(), game.get()["sales"]) == (2, "10.00")
    assert not audit_lottery(game.lottery)


def test_an_address_that_grows_too_long_when_normalised_is_sold_to_but_not_mailed(game, settings):
    settings.MAIL_CONFIGURED = True
    game.sell(contact=f"a@{'㍿' * 190}.org")
    assert (Buyer.objects.get().keys, Mail.objects.count()) == ([], 0)


def test_threads_that_sell_at_once_each_get_their_own_sale(transactional_db, game, seller):
    assert seller.token
    post = partial(seller.api.post, f"{game.url}sales/")
    answers = at_once(
        *(partial(post, {"bundle": 1, "quantity": n}, key=str(n)) for n in [1, 2, 3, 4, 4])
    )
    bodies = [ok(answer, 201) for answer in answers]
    assert [body["tickets"] for body in bodies] == [1, 2, 3, 4, 4]
    assert bodies[3] == bodies[4]
    assert game.get()["tickets"] == 10
