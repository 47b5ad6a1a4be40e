import pytest

from lottery.activity.models import Activity
from tests.games.tables import TABLES, Sitting, refusal
from tests.support.lotteries import ok


def test_players_join_with_a_name_and_no_account(host, anyone):
    table = Sitting(host, "")
    body = ok(anyone.post(f"{TABLES}{table.code.lower()}/join/", {"name": "  Zoë   B "}), 201)
    assert body["token"].startswith("seat_")
    assert [(seat["name"], seat["accepted"]) for seat in body["seats"]] == [("Zoë B", False)]
    assert "they play another round" in body["terms"][-1]


def test_a_retried_join_gets_the_same_seat(host, anyone):
    table = Sitting(host, "")
    first, again = (anyone.post(f"{table.url}join/", {"name": "Ann"}, key="k") for _ in range(2))
    assert ok(first, 201)["token"] == ok(again, 201)["token"]
    assert list(table.seats()) == ["Ann"]


@pytest.mark.parametrize("name", ["", " ", "x" * 21, "A\u202eB", "\u200d", ["Ann"], None, "A\0"])
def test_a_bad_name_is_refused_by_its_field(host, anyone, name):
    response = anyone.post(f"{Sitting(host, '').url}join/", {"name": name})
    assert refusal(response) == (400, "invalid")
    assert "name" in response.json()["errors"]


def test_two_players_cannot_have_one_name(host, anyone):
    response = anyone.post(f"{Sitting(host, 'Ann').url}join/", {"name": "ANN"})
    assert refusal(response) == (409, "name_taken")


@pytest.mark.parametrize(("game", "most"), [("pub", 26), ("old_maid", 12)])
def test_a_table_fills_up(host, anyone, game, most):
    table = Sitting(host, "Ann", game=game)
    ok(table.press("bots", bots=most - 1))
    assert refusal(anyone.post(f"{table.url}join/", {"name": "Ben"})) == (409, "table_full")
    assert len(ok(table.press("deal"))["seats"]) == most


def test_the_deal_waits_until_everyone_has_accepted_the_terms(host):
    table = Sitting(host, "Ann")
    ben = table.join("Ben", accept=False)
    response = table.press("deal")
    assert refusal(response) == (409, "not_accepted")
    assert "Ben" in response.json()["detail"]
    ok(ben.post(f"{table.url}accept/"))
    assert ok(table.press("deal"))["status"] == "playing"
    assert refusal(table.press("deal")) == (409, "table_state")


@pytest.mark.parametrize(("preset", "names"), [("british", "Ann"), ("american", "Ann Ben")])
def test_a_game_needs_enough_players(host, preset, names):
    assert refusal(Sitting(host, names, preset=preset).press("deal")) == (409, "too_few_players")


def test_the_host_arranges_the_seats(host):
    table = Sitting(host)
    assert refusal(table.press("arrange", order=[3, 1])) == (409, "seats_changed")
    ok(table.press("arrange", order=[3, 1, 2]))
    assert list(table.seats()) == ["Cat", "Ann", "Ben"]
    assert table.deal().whose_turn() == "Cat"


def test_someone_removed_loses_their_seat_and_the_log_does_not_name_them(host):
    table = Sitting(host)
    ok(table.press("remove", seat=3))
    table.join("Dev")
    assert refusal(table.press("remove", seat=3)) == (404, "not_found")
    assert list(table.seats()) == ["Ann", "Ben", "Dev"]
    assert table.look("Cat")["you"] is None
    assert "Cat" not in str(Activity.objects.get(action="games.remove").facts)


def test_a_latecomer_watches_and_is_dealt_into_the_rematch(host, stack):
    stack("2S 9H")
    table = Sitting(host, "Ann Ben", rules={"lives": 1}).deal()
    table.join("Cat")
    assert table.look("Cat")["you"]["cards"] == []
    assert refusal(table.press("rematch")) == (409, "table_state")
    assert table.all_stand()["result"] == "Ben wins!"
    ok(table.press("rematch"))
    assert len(table.deal().look("Cat")["you"]["cards"]) == 1
    assert table.whose_turn() == "Ben"


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"rules": {"lives": 10}}, "rules.lives"),
        ({"rules": {"king": "trade"}}, "rules.king"),
        ({"rules": {"stakes": "pot"}}, "rules.stake"),
        ({"rules": {"stakes": "none", "stake": "1"}}, "rules.stakes"),
        ({"rules": {"stake": "-1"}}, "rules.stake"),
        ({"rules": []}, "rules"),
        ({"game": "poker"}, "game"),
        ({"game": "old_maid", "rules": {"lives": 2}}, "rules"),
        ({"one_device": True}, "one_device"),
        ({"turn_seconds": 10**30}, "turn_seconds"),
    ],
)
def test_bad_rules_open_no_table(host, body, field):
    response = host.api.post(TABLES, body)
    assert refusal(response) == (400, "invalid")
    assert field in response.json()["errors"]
    assert ok(host.api.get(TABLES)) == []


def test_only_its_own_hosts_run_a_table(host, seller, auditor, outsider):
    table = Sitting(host)
    people = [seller.api, auditor.api, outsider.api, table.phones["Ann"]]
    assert [each.post(f"{table.url}deal/").status_code for each in people] == [403, 403, 404, 401]
    assert ok(outsider.api.get(TABLES)) == []
    assert [each["code"] for each in ok(auditor.api.get(TABLES))] == [table.code]
