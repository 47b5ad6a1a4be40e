"""Till, roll and online tickets in one week."""

from collections import Counter

import pytest
from django.db import transaction

from draws.night.drawing import draw_ticket
from lottery.journal.store import sealed_record
from office.audit.services import run_audit
from tests.support.lotteries import SOFTWARE, ok, start_game
from tests.support.orders import Shop
from tests.support.paper import issue, money_held, post_as, register, take_back

DRAWS = 200


@pytest.fixture
def game(manager, seller):
    """E 1–3 at the till, E 5–7 online, and four from a roll. The seller holds $40."""
    game = start_game(manager, rules=SOFTWARE)
    shop = Shop(game)
    ok(post_as(seller, game, "sales", {"bundle": 3}), 201)
    mistake = ok(post_as(seller, game, "sales", {"bundle": 1}), 201)
    ok(game.post(f"sales/{mistake['id']}/void", {"reason": "Tapped twice"}))
    ok(post_as(seller, game, f"orders/{shop.order()}/confirm", {"paid_by": "cash"}))
    shop.order()
    issued = issue(game, register(game), seller=seller.user.pk)
    game.step("close")
    ok(take_back(game, issued, "4005", spoiled="4003", takings="20"))
    game.step("seal")
    return game


def test_the_week_balances(game, seller, host):
    (due,) = game.get("cash")["sellers"]
    figures = [due[name] for name in ("till", "voids", "orders", "paper", "takings")]
    assert figures == ["15.00", "5.00", "10.00", "20.00", "40.00"]
    count = {"seller": seller.user.pk, "float_given": "25", "counted": "63"}
    cash_up = ok(post_as(seller, game, "cash-ups", count), 201)
    ok(post_as(host, game, f"cash-ups/{cash_up['id']}/sign"))
    ok(game.post("deposits", {"amount": "38"}), 201)
    assert money_held(game) == (0, 3800, 200)
    books = game.get("books")
    shares = [books[name] for name in ("sales", "weekly_prizes", "jackpot", "beneficiary")]
    assert shares == ["40.00", "8.00", "12.00", "20.00"]
    assert run_audit(lottery=game.lottery, by=game.manager.actor).findings == []


def test_every_ticket_has_the_same_chance_however_it_was_sold(game):
    drawn = Counter()
    for _ in range(DRAWS):
        with transaction.atomic():
            week = draw_ticket(lottery=game.lottery, number=1, by=game.manager.actor)
            drawn[str(sealed_record(week).attempts[0].ticket)] += 1
            transaction.set_rollback(True)
    app, roll = (1, 2, 3, 5, 6, 7), (4001, 4002, 4004, 4005)
    assert set(drawn) == {f"E {n}" for n in app} | {f"red {n}" for n in roll}
    # Chi-squared with 9 degrees of freedom. A fair draw passes 60 about once in a billion runs.
    expected = DRAWS / len(drawn)
    assert sum((seen - expected) ** 2 / expected for seen in drawn.values()) < 60
