"""Real connections, really at once."""

from functools import partial

import pytest

from tests.support.lotteries import SOFTWARE, start_game
from tests.support.people import ApiClient
from tests.support.races import at_once

pytestmark = pytest.mark.django_db(transaction=True)


def send_at_once(game, *requests):
    """Each is a path, a body and perhaps a key, sent on its own connection."""
    headers = {"Authorization": f"Bearer {game.manager.token}"}

    def send(path, body, key=None):
        return ApiClient(headers=headers).post(f"{game.url}{path}/", body, key=key)

    return at_once(*(partial(send, *request) for request in requests))


def numbers(answers):
    sales = [answer.json() for answer in answers if answer.status_code == 201]
    return sorted(n for sale in sales for n in range(int(sale["first"]), int(sale["last"]) + 1))


def test_no_number_is_sold_twice(game):
    answers = send_at_once(game, *[("sales", {"bundle": 3, "quantity": 2})] * 12)
    assert numbers(answers) == list(range(1, 73))
    assert game.get("books")["sales"] == "240.00"
    assert len(game.proof()["events"]) == 1


@pytest.mark.parametrize("place", [0, 5, 10])
def test_a_sale_racing_the_close_is_in_the_draw_or_refused(game, place):
    game.sell()
    requests = [("sales", {"bundle": 1, "week": 1})] * 10
    requests.insert(place, ("weeks/1/close", {}))
    answers = send_at_once(game, *requests)

    assert answers.pop(place).status_code == 200
    assert {answer.status_code for answer in answers} <= {201, 409}
    sealed, sold = game.state().week(1), numbers(answers)
    assert sealed.entries.as_json() == [["E", 1, 1 + len(sold)]]
    assert sealed.sales == 500 * (1 + len(sold))


def test_a_draw_pressed_twice_draws_once(manager):
    game = start_game(manager, rules=SOFTWARE)
    game.sell(50)
    game.step("close")
    answers = send_at_once(game, *[("weeks/1/draw", {})] * 6)
    assert sorted(answer.status_code for answer in answers) == [200] + [409] * 5
    assert len(game.get()["attempts"]) == 1


def test_one_key_sent_fourteen_times_makes_one_sale(game):
    answers = send_at_once(game, *[("sales", {"bundle": 3}, "same-key")] * 14)
    assert {(answer.status_code, answer.content) for answer in answers} == {
        (201, answers[0].content)
    }
    assert (game.get()["tickets"], game.get()["sales"]) == (3, "10.00")


def test_a_prize_paid_from_two_phones_is_paid_once(game):
    game.play_week("7H")
    path = f"prizes/{game.get('prizes')[0]['id']}/pay"
    answers = send_at_once(game, *[(path, {"paid_by": "cash"})] * 4)
    assert sorted(answer.status_code for answer in answers) == [200, 409, 409, 409]
