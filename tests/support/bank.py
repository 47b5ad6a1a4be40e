"""A bank statement, driven through the API."""

from base64 import b64encode

import pytest

from tests.support.lotteries import ok


class Treasurer:
    def __init__(self, game):
        self.game = game

    def try_upload(self, file, **body):
        data = file if isinstance(file, bytes) else file.encode()
        return self.game.post("bank/statements", {"file": b64encode(data).decode(), **body})

    def upload(self, *rows, heading="Date,Description,Amount", **body):
        """A row that starts with a comma is dated today."""
        today = str(self.game.lottery.today())
        rows = [today * row.startswith(",") + row for row in rows]
        return ok(self.try_upload("\n".join([heading, *rows]), **body), 201)

    def desk(self):
        return self.game.get("bank")

    def try_match(self, lines=(), items=(), **body):
        ids = {"lines": [x["id"] for x in lines], "items": [x["id"] for x in items]}
        return self.game.post("bank/matches", ids | body)

    def accept(self):
        """Every suggestion."""
        return [ok(self.try_match(**each), 201) for each in self.desk()["suggestions"]]

    def press(self, **body):
        return ok(self.game.post("bank/transfers", body))

    def reconciled(self, query=""):
        return ok(self.game.manager.api.get(f"{self.game.url}bank/reconciliation/?{query}"))


@pytest.fixture
def treasurer(game):
    return Treasurer(game)
