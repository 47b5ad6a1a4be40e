"""Kapuskasing, Ontario, published these sales and prizes. The cards are made up."""

from tests.support.lotteries import ok

CARDS = [rank + suit for suit in "HD" for rank in "23456789K"]


def test_the_first_five_weeks_come_out_to_the_cent(game, auditor):
    weeks = [
        game.play_week(card, sales // 5)
        for card, sales in zip(CARDS, [795, 430, 405, 385, 320], strict=False)
    ]

    assert [week["weekly_prize"] for week in weeks] == [
        "159.00",
        "86.00",
        "81.00",
        "77.00",
        "64.00",
    ]
    assert ok(auditor.api.get(game.url + "books/")) == {
        "sales": "2335.00",
        "funded": "0.00",
        "weekly_prizes": "467.00",
        "other_prizes": "0.00",
        "jackpot": "700.50",
        "reserve": "0.00",
        "beneficiary": "1167.50",
    }
    now = game.get()
    assert (now["week"], now["state"], now["cards_left"]) == (6, "on_sale", 47)
    assert now["previous"]["jackpot"] == now["jackpot"] == "700.50"


def test_the_ace_in_week_eighteen_pays_both_prizes(game):
    # Weeks 6 to 17 are known only by their total, $11,070.
    for card, sales in zip(CARDS, [795, 430, 405, 385, 320, *[920] * 11, 950], strict=False):
        game.play_week(card, sales // 5)
    last = game.play_week("AS", 1465 // 5)

    assert last["week"] == 18
    assert {p["kind"]: p["amount"] for p in last["prizes"]} == {
        "weekly": "293.00",
        "jackpot": "4461.00",
    }
    books = game.get("books")
    totals = [books[name] for name in ("sales", "weekly_prizes", "jackpot", "beneficiary")]
    assert totals == ["14870.00", "2974.00", "4461.00", "7435.00"]
    assert game.get()["status"] == "won"
    assert game.post("sales", {"bundle": 1}).json()["code"] == "lottery_ended"
