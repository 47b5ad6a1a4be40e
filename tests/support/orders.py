"""A lottery that takes orders online."""

import pytest

from lottery.ledger.models import Account
from lottery.ledger.postings import balances
from tests.support.lotteries import ok
from tests.support.people import ApiClient

EMAIL = "pat@example.org"
TRANSFER_TO = "Interac e-Transfer to pay@legion.example"


class Shop:
    """Orders are named by their reference. The usual one is 3 tickets for $10."""

    def __init__(self, game):
        self.game = game
        self.set(takes_orders=True, transfer_to=TRANSFER_TO)

    def set(self, **terms):
        return ok(self.game.post("order-settings", terms))

    def try_order(self, **changes):
        body = {"bundle": 3, "name": "Pat Sample", "email": EMAIL, "of_age": True} | changes
        return ApiClient().post(f"{self.game.url}orders/", body)

    def order(self, **changes):
        return ok(self.try_order(**changes), 201)["reference"]

    def attempt(self, action, reference, **body):
        return self.game.post(f"orders/{reference}/{action}", body)

    def confirm(self, reference, **body):
        return ok(self.attempt("confirm", reference, **body))

    def get(self, reference):
        return self.game.get(f"orders/{reference}")

    def held(self):
        """What the ledger says is held for buyers, in minor units."""
        return -balances(self.game.lottery, Account.REFUNDS_DUE)[Account.REFUNDS_DUE]


@pytest.fixture
def shop(game):
    return Shop(game)
