"""Orders and payments that arrive together get what each would get alone."""

import json
from functools import partial

from lottery.web import idempotency
from lottery.web.groups import GROUPED, answer_together
from tests.support.books import audit_lottery
from tests.support.installation import ask
from tests.support.lotteries import ok
from tests.support.races import at_once
from tickets.orders.models import Order
from tickets.orders.payments import PaymentRequest, confirm_many
from tickets.orders.placing import OrderRequest, place_many
from tickets.sales.models import Sale


def wants(email, **fields):
    return OrderRequest(**{"bundle": 1, "name": "Sample", "email": email, "of_age": True, **fields})


def told(outcomes):
    return [each.status if isinstance(each, Order) else each.code for each in outcomes]


def test_an_order_counts_towards_the_limit_of_the_next_in_its_group(game):
    ok(game.post("order-settings", {"takes_orders": True, "week_limit": "5.00"}))
    requests = [
        wants("a@example.org"),
        wants("A@example.org"),
        wants("b@example.org", of_age=False),
        wants("b@example.org"),
    ]
    assert told(place_many(game.lottery, requests)) == [
        "waiting",
        "over_limit",
        "invalid",
        "waiting",
    ]
    assert Order.objects.count() == 2


def test_whole_short_unknown_and_repeated_payments_are_each_treated_as_alone(game, seller):
    ok(game.post("order-settings", {"takes_orders": True}))
    a, b, c, d = place_many(game.lottery, [wants(f"{n}@example.org") for n in range(4)])

    def confirm(*asked):
        requests = [
            PaymentRequest(reference=reference, by=seller.actor, amount=amount)
            for reference, amount in asked
        ]
        return told(confirm_many(game.lottery, requests))

    together = confirm((a.reference, None), (b.reference, 200), ("NONE", None), (c.reference, 700))
    assert together == ["paid", "waiting", "not_found", "paid"]
    assert confirm((d.reference, None), (d.reference.lower(), None)) == ["paid", "paid"]
    assert [order.credit for order in Order.objects.with_money().order_by("pk")] == [0, 200, 200, 0]
    assert (game.get()["tickets"], game.get()["sales"]) == (3, "15.00")
    assert not audit_lottery(game.lottery)


def test_a_crowd_orders_and_pays_through_the_real_server(server, game, seller):
    ok(game.post("order-settings", {"takes_orders": True}))
    post = partial(ask, int(server.rpartition(":")[2]))
    bodies = [
        {
            "bundle": 1,
            "quantity": n,
            "name": f"Sample {n}",
            "email": f"{n}@example.org",
            "of_age": n != 3,
        }
        for n in range(1, 7)
    ]
    placed = at_once(*(partial(post, f"{game.url}orders/", body) for body in bodies))
    assert [answer.status for answer in placed] == [201, 201, 400, 201, 201, 201]
    paths = [
        f"{game.url}orders/{each.json()['reference']}/confirm/"
        for each in placed
        if each.status == 201
    ]
    paid = at_once(*(partial(post, path, {}, token=seller.token, key=path) for path in paths * 2))
    assert [answer.json()["sales"][0]["tickets"] for answer in paid] == [1, 2, 4, 5, 6] * 2
    assert (paid[0].headers["Content-Type"], paid[0].headers["Cache-Control"]) == (
        "application/json",
        "no-store",
    )
    assert game.get()["tickets"] == 18


def test_after_a_groups_fault_nobody_is_told_of_tickets_that_were_rolled_back(game, monkeypatch):
    ok(game.post("order-settings", {"takes_orders": True}))
    orders = place_many(game.lottery, [wants(f"{n}@example.org") for n in range(2)])
    settle = idempotency.settle
    monkeypatch.setattr(
        idempotency,
        "settle",
        lambda keys, answers: 1 / 0 if len(keys) > 1 else settle(keys, answers),
    )
    views = [
        partial(game.post, f"orders/{order}/confirm", key=order.reference, **{GROUPED: True})
        for order in orders
    ]
    links = [json.loads(each.content)["sales"][0]["receipt_url"] for each in answer_together(views)]
    assert links == [sale.receipt_url for sale in Sale.objects.order_by("pk")]
