from concurrent.futures import ThreadPoolExecutor, wait
from datetime import UTC, datetime

import pytest
from django.db import connection

from draws.night.sealing import close_week
from office.bank import transfers
from office.bank.models import BankLine
from office.recovery.checklist import to_check
from office.recovery.services import hold_after_restore
from tests.support.books import audit_lottery
from tests.support.lotteries import ok, refused
from tickets.orders.models import Order, Payment
from tickets.orders.placing import OrderRequest, place_many


@pytest.fixture
def on(clock):
    def set_day(day):
        clock.set(datetime(2030, 5, day, 16, tzinfo=UTC))

    set_day(1)
    return set_day


def orders(shop, count):
    return [shop.order(email=f"buyer{n}@example.org") for n in range(count)]


def test_plain_transfers_are_confirmed_together_and_odd_ones_set_apart(
    on, shop, treasurer, game, monkeypatch
):
    monkeypatch.setattr(transfers, "GROUP", 2)
    plain, glued, twice, short, over, by_hand, one, two, cancelled, unnamed = orders(shop, 10)
    shop.confirm(by_hand)
    ok(shop.attempt("cancel", cancelled))
    treasurer.upload(
        f",E-TRANSFER {plain.lower()},10",
        f",REF{glued[:3]} {glued[3:]}THANKS,10",
        *[f",{twice},10"] * 2,
        f",{short},4",
        f",{over},12",
        f",{by_hand},10",
        f",{one} and {two},20",
        f",{cancelled},10",
        ",E-TRANSFER for tickets,10",
    )
    desk = treasurer.desk()
    assert desk["together"] == {"in_time": 4, "entered": 1}
    verdicts = ["doubled", "short", "over", "cancelled", "unknown"]
    assert [each["verdict"] for each in desk["apart"]] == verdicts
    assert treasurer.press() == {"done": desk["together"], "refused": {}}
    assert treasurer.press()["done"] == {}
    paid = set(Order.objects.filter(status="paid").values_list("reference", flat=True))
    assert (paid, Payment.objects.count()) == ({plain, glued, twice, by_hand, one, two}, 6)

    for each in treasurer.desk()["apart"]:
        path, order = f"bank/lines/{each['line']['id']}/order", [*each["orders"], unnamed][0]
        refused(game.post(path, {"order": "BBBBBB"}), "invalid", 400)
        match = ok(game.post(path, {"order": order}), 201)
        refused(game.post(path, {"order": order}), "already_matched")
    assert (shop.held(), shop.get(unnamed)["status"]) == (1000 + 400 + 200 + 1000, "paid")
    assert treasurer.reconciled("balance=106")["is_reconciled"]

    # The payment stays, so matching it again pays nothing more.
    game.post(f"bank/matches/{match['id']}/undo")
    ok(game.post(path, {"order": unnamed}), 201)
    assert (Payment.objects.count(), audit_lottery(game.lottery)) == (11, [])


@pytest.mark.parametrize(("said", "status"), [("in_time", "paid"), ("late", "expired")])
def test_the_statements_date_says_whether_it_came_in_time(on, shop, treasurer, game, said, status):
    early, seen, same_day, late = orders(shop, 4)
    on(3)
    treasurer.upload(f"2030-05-02,{early},10", f"2030-05-03,{seen},10")
    game.sell()
    close_week(lottery=game.lottery, number=1, by=game.manager.actor)
    on(5)
    treasurer.upload(f"2030-05-03,{same_day},10", f"2030-05-04,{late},10")
    assert treasurer.press()["done"] == {"in_time": 2, "late": 1}
    assert treasurer.desk()["together"] == {"closing_day": 1}
    assert treasurer.press(closing_day=said)["done"] == {said: 1}
    now = [shop.get(each)["status"] for each in (early, seen, same_day, late)]
    assert now == ["paid", "paid", status, "expired"]
    on_the_day = treasurer.reconciled("day=2030-05-04&balance=40")
    assert (on_the_day["is_reconciled"], on_the_day["line_count"]) == (True, 4)


def test_a_transfer_that_went_back_buys_no_tickets(on, shop, treasurer):
    reference = shop.order()
    treasurer.upload(f",{reference},10", f",RETURNED {reference},-10")
    assert treasurer.press()["done"] == {}
    assert [each["verdict"] for each in treasurer.desk()["apart"]] == ["returned"]


def test_money_that_was_in_time_for_a_sealed_draw_is_owed_back(on, shop, treasurer, game):
    reference = shop.order()
    on(3)
    game.play_week("7H")
    first = treasurer.upload(f"2030-05-02,{reference},10")
    assert (treasurer.press()["done"], shop.held()) == ({"missed": 1}, 1000)
    game.post(f"bank/statements/{first['id']}/undo", {"reason": "Misread"})
    treasurer.upload(f"2030-05-02,{reference},10")
    assert (treasurer.press()["done"], shop.held()) == ({"entered": 1}, 1000)


@pytest.mark.slow
def test_thousands_are_confirmed_once_while_the_till_sells(transactional_db, shop, treasurer, game):
    lottery, asked = game.lottery, {"bundle": 3, "name": "Sample Buyer", "of_age": True}
    requests = [OrderRequest(email=f"b{n}@example.org", **asked) for n in range(4000)]
    placed = [
        one for n in range(0, 4000, 200) for one in place_many(lottery, requests[n : n + 200])
    ]
    treasurer.upload(*(f",E-TRANSFER SAMPLE {order},10" for order in placed))

    def press():
        try:
            return transfers.confirm_transfers(lottery=game.lottery, by=game.manager.actor)
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        presses, part_way = [pool.submit(press) for _ in range(2)], set()
        while not all(each.done() for each in presses):
            game.sell()
            part_way.add(Payment.objects.count())
            wait(presses, timeout=0.2)
    assert sum(each.result().done.total() for each in presses) == 4000
    assert (Payment.objects.count(), BankLine.objects.filter(match=None).count()) == (4000, 0)
    assert not Order.objects.exclude(status="paid").exists()
    assert len(part_way) > 40


def test_a_transfer_in_a_restores_hold_is_said_to_be_paid_and_to_wait(on, shop, treasurer, game):
    had_tickets, had_none, _unpaid = orders(shop, 3)
    hold_after_restore(backed_up_at=datetime(2030, 5, 1, tzinfo=UTC))
    treasurer.upload(f",{had_tickets},10", f",{had_none},10")
    assert treasurer.desk()["together"] == treasurer.press()["done"] == {"held": 2}
    said = " ".join(each.detail for each in to_check(game.lottery))
    assert f"no tickets on record: 2 ({had_tickets}, {had_none})" in said
    assert "that are unpaid: 1." in said
    ok(game.post("catch-up/sales", {"week": 1, "last": "3", "amount": "10", "order": had_tickets}))
    ok(game.post("catch-up", {"highest_ticket": "3", "weeks_finished": 0}))
    # The seal may come before the sweep does.
    game.step("close")
    assert [shop.get(each)["status"] for each in (had_tickets, had_none)] == ["paid", "paid"]
    assert (game.get()["tickets"], shop.held(), audit_lottery(game.lottery)) == (6, 0, [])
