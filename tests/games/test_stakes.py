import pytest
from django.apps import apps

from games.venue.limit import venue_of
from tests.games.tables import EVENTS, TABLES, Sitting, allow_stakes, event_of, nets, refusal
from tests.support.lotteries import ok, start_game


@pytest.fixture(autouse=True)
def _limit(manager):
    allow_stakes(manager)


def test_a_table_with_stakes_asks_for_18_and_shows_the_help_line(host, anyone):
    table = Sitting(host, "", rules={"stake": "2.00"})
    assert "adult" in ok(anyone.post(f"{table.url}join/", {"name": "Ann"}), 400)["errors"]
    assert table.look()["stakes"]["help_line"] == "Sample help line"
    assert "2.00" in table.look()["terms"][0]


def test_all_that_a_player_can_lose_keeps_to_the_venues_limit(host, manager):
    over = host.api.post(TABLES, {"preset": "american", "rules": {"stake": "1.26"}})
    assert refusal(over) == (409, "over_stake_limit")
    table = Sitting(host, preset="american", rules={"stake": "1.25"})
    allow_stakes(manager, "0")
    assert refusal(table.press("deal")) == (409, "over_stake_limit")


def test_there_are_no_stakes_until_a_manager_sets_a_limit_and_a_help_line(host, outsider):
    assert refusal(outsider.api.post(TABLES, {"rules": {"stake": "1"}}))[1] == "over_stake_limit"
    response = outsider.api.post("/api/v1/games/stakes/", {"stake_limit": "5"})
    assert "help_line" in ok(response, 400)["errors"]
    assert host.api.post("/api/v1/games/stakes/", {"stake_limit": "50"}).status_code == 403


def test_a_limit_set_before_the_first_lottery_does_not_keep_the_games_in_utc(manager, organisation):
    allow_stakes(manager)
    assert start_game(manager).lottery.time_zone == venue_of(organisation).time_zone != "UTC"


def test_old_maid_and_private_tables_never_have_stakes(host, anyone):
    assert host.api.post(TABLES, {"game": "old_maid", "rules": {"stake": "1"}}).status_code == 400
    body = {"name": "Ann", "bots": 1, "rules": {"stake": "1"}}
    assert anyone.post("/api/v1/games/private-tables/", body).status_code == 400


def test_a_removed_players_stake_stays_in_the_pot_and_no_book_is_touched(host, stack):
    stack("", "2S 9H")
    table = Sitting(host, rules={"stake": "2.00", "lives": 1}).deal()
    assert ok(table.press("remove", seat=2))["stakes"]["pot"] == "6.00"
    assert table.all_stand()["result"].startswith("Cat wins")
    assert nets(host) == {"Cat": "4.00", "Ann": "-2.00", "Ben": "-2.00"}
    books = [
        m for m in apps.get_models() if ".ledger." in m.__module__ or ".journal." in m.__module__
    ]
    assert books
    assert not any(model.objects.exists() for model in books)


@pytest.mark.parametrize(("ante", "pot"), [(True, "1.75"), (False, "1.05")])
def test_a_void_pot_carries_over_with_or_without_a_fresh_ante(host, stack, ante, pot):
    stack("4S 4H", "2S 2H 9D")
    table = Sitting(host, "Ann Ben", rules={"stake": "0.35", "lives": 1, "last_tie": "carry"})
    assert table.deal().all_stand()["stakes"]["carried"] == "0.70"
    assert "0.70 is carried" in " ".join(ok(table.press("rematch", ante=ante))["terms"])
    table.join("Cat")
    assert refusal(table.press("deal")) == (409, "not_accepted")
    for name in ("Ann", "Ben"):
        ok(table.phones[name].post(f"{table.url}accept/"))
    stakes = table.deal().all_stand()["stakes"]
    assert (stakes["pot"], stakes["carried"]) == (pot, "0.00")
    assert sum(int(net.replace(".", "")) for net in nets(host).values()) == 0


def test_a_bot_stakes_nothing_and_what_it_wins_is_carried(host, clock, stack):
    stack("2S KH")
    table = Sitting(host, "Ann", rules={"stake": "1.00", "lives": 1})
    ok(table.press("bots"))
    assert table.deal().run_out(clock)["stakes"]["carried"] == "1.00"
    assert nets(host) == {"Ann": "-1.00"}


def test_a_game_that_is_called_off_costs_nobody_anything(host):
    assert ok(Sitting(host, rules={"stake": "1"}).deal().press("close"))["status"] == "closed"
    assert nets(host) == {}


def test_the_scorekeeper_keeps_lives_dealer_and_pot_and_undoes_even_the_end(host):
    rules, us = {"lives": 2, "stakes": "piles", "stake": "0.50", "last_tie": "cut"}, "Ann,Ben,Cat"
    table = Sitting(host, us, game="scorekeeper", rules=rules).deal()
    after = ok(table.move(us, "lose", seats=[1, 2, 3]))
    assert (after["dealer"], after["stakes"]["pot"], after["round"]) == (1, "1.50", 2)
    assert ok(table.move(us, "lose", seats=[2]))["dealer"] == 3
    for nobody in ([], [2], [9]):
        assert refusal(table.move(us, "lose", seats=nobody)) == (400, "invalid")
    assert ok(table.move(us, "lose", seats=[1, 3]))["you"]["actions"] == ["cut", "undo"]
    assert ok(table.move(us, "cut", seats=[3]))["status"] == "finished"
    assert nets(host) == {"Cat": "2.00", "Ann": "-1.00", "Ben": "-1.00"}
    assert ok(table.move(us, "undo"))["status"] == "playing"
    assert nets(host) == {}
    assert ok(table.move(us, "undo"))["stakes"]["pot"] == "2.00"


def test_the_scorekeeper_cannot_undo_its_way_back_to_someone_who_has_gone(host):
    table = Sitting(host, "Ann,Ben", game="scorekeeper", rules={"lives": 1}).deal()
    ok(table.move("Ann,Ben", "lose", seats=[1]))
    ok(table.press("remove", seat=2))
    assert refusal(table.move("Ann,Ben", "undo")) == (409, "illegal_move")


def test_the_leaderboard_adds_up_an_events_tables_and_no_others(host, outsider, stack):
    stack("2S 9H", "9S 2H", "2S 9H")
    other = ok(host.api.post(EVENTS, {"name": "Another night"}), 201)["key"]
    key = ok(host.api.post(EVENTS, {"name": "Tonight"}), 201)["key"]
    first = Sitting(host, "Ann Ben", event=key, rules={"lives": 1})
    second = Sitting(host, "", event=key, rules={"lives": 1})
    second.join("ben", phone=first.phones["Ben"])
    second.join("Cat")
    for table in (first, second, Sitting(host, "Ann Dev", event=other, rules={"lives": 1})):
        table.deal().all_stand()
    rows = [(s["place"], s["name"], s["won"], s["played"]) for s in event_of(host, key)["pub"]]
    assert rows == [(1, "Ben", 2, 2), (2, "Ann", 0, 1), (2, "Cat", 0, 1)]
    assert outsider.api.get(f"{EVENTS}{key}/").status_code == 404
    assert outsider.api.post(TABLES, {"event": key}).status_code == 404
