import pytest
from django.db import connection

from draws.prizes.models import Prize
from draws.prizes.services import pay_prize
from office.audit.checks import examine
from tests.support.lotteries import ok


def tamper(*statements):
    """As someone with the database's password would, and then the triggers go back on."""
    with connection.cursor() as cursor:
        connection.check_constraints()
        cursor.execute("SET session_replication_role = replica")
        for statement in statements:
            cursor.execute(statement)
            assert cursor.rowcount, statement
        cursor.execute("SET session_replication_role = origin")


def audit_lottery(lottery):
    """What the audit finds wrong. It is empty when all is well."""
    return examine(lottery).findings


@pytest.fixture
def played(game, manager):
    """Two settled weeks with a void and a paid prize, and a third on sale."""
    game.sell(2)
    ok(game.post(f"sales/{game.sell(3)['id']}/void", {"reason": "Rung up twice"}))
    game.play_week("7H")
    game.play_week("8H", tickets=20)
    prize = Prize.objects.earliest("pk")
    pay_prize(lottery=game.lottery, prize_id=prize.pk, paid_by="cash", by=manager.actor)
    for quantity in (1, 2, 3):
        game.sell(quantity)
    return game


def rows_of(game, table, query=""):
    return ok(game.manager.api.get(f"{game.url}tables/{table}/?{query}"))["rows"]


def spend(game, amount, kind="expense", **more):
    body = {"kind": kind, "amount": amount, "paid_by": "cash", "note": "Printing"}
    return ok(game.post("entries", body | more), 201)


def content(response):
    assert response.status_code == 200, response
    return b"".join(response.streaming_content)
