import pytest

from tests.support.lotteries import ok, refused


def test_a_sale_gives_the_next_numbers_and_a_receipt(game, seller):
    game.sell()
    sale = ok(seller.api.post(f"{game.url}sales/", {"bundle": 3, "quantity": 2}), 201)
    facts = [sale[name] for name in ("week", "series", "first", "last", "amount")]
    assert facts == [1, "E", "2", "7", "20.00"]
    assert "/r/" in sale["receipt_url"]
    now = game.get()
    assert (now["tickets"], now["sales"], now["weekly_prize"], now["jackpot"]) == (
        7,
        "25.00",
        "5.00",
        "7.50",
    )


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "bundle"),
        ({"bundle": 2}, "bundle"),
        ({"bundle": "three"}, "bundle"),
        ({"bundle": True}, "bundle"),
        ({"bundle": 1, "quantity": 0}, "quantity"),
        ({"bundle": 1, "quantity": 1.5}, "quantity"),
        ({"bundle": 1, "quantity": 10**30}, "quantity"),
        ({"bundle": 1, "amount": 5}, "amount"),
        ({"bundle": 1, "envelope": 53}, "envelope"),
        ({"bundle": 1, "paid_by": "beans"}, "paid_by"),
        ({"bundle": 1, "name": "x" * 101}, "name"),
    ],
)
def test_a_bad_sale_names_its_field_and_changes_nothing(game, body, field):
    assert list(refused(game.post("sales", body), "invalid", 400)["errors"]) == [field]
    assert (game.get()["tickets"], game.proof()["events"]) == (0, [])


@pytest.mark.parametrize("shown", [{"week": 2}, {"amount": "4.00"}])
def test_a_stale_till_sells_nothing(game, shown):
    refused(game.post("sales", {"bundle": 1, **shown}), "stale")
    assert game.sell(week=1, amount="5.00")["first"] == "1"


def test_a_void_number_is_left_out_of_the_draw_and_never_reused(game):
    game.sell()
    void = game.sell(bundle=3)
    assert (
        ok(game.post(f"sales/{void['id']}/void", {"reason": "Rung up twice"}))["status"] == "void"
    )
    refused(game.post(f"sales/{void['id']}/void", {"reason": "Again"}), "already_void")
    kept = game.sell()
    game.step("close")

    sealed = game.proof()["events"][-1]
    assert (sealed["entries"], sealed["sales"]) == ([["E", 1, 1], ["E", 5, 5]], "10.00")
    refused(game.post(f"sales/{kept['id']}/void", {"reason": "Too late"}), "week_sealed")


@pytest.mark.parametrize("quantity", [1, 300])
def test_a_sale_of_any_size_takes_the_same_few_queries(game, quantity, django_assert_num_queries):
    game.sell()
    # The token, the lottery, the key, the lock, the posting, the sale, the answer, and a savepoint.
    with django_assert_num_queries(9):
        ok(game.post("sales", {"bundle": 1, "quantity": quantity}, key="sample"), 201)
