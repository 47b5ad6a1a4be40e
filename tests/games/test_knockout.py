import re
from datetime import timedelta

import pytest

from games.tables.models import Table
from tests.games.tables import EVENTS, Sitting, event_of, refusal
from tests.games.test_pages import GAMES
from tests.support.lotteries import ok

ONE_LIFE = {"lives": 1}


@pytest.fixture
def url(host):
    return f"{EVENTS}{ok(host.api.post(EVENTS, {'name': 'Cup', 'knockout': True}), 201)['key']}/"


def heat(host, names, rules=ONE_LIFE, **options):
    return Sitting(host, names, event=event_of(host)["key"], rules=rules, **options)


def winners(stage):
    return [person["label"] for person in stage["winners"]]


def test_the_heats_winners_meet_at_a_final_that_the_tv_follows(host, anyone, url, stack):
    stack("2S 9H", "9S 2H", "9S 2H", "2S 9H")
    one, two = heat(host, "Ann Dave"), heat(host, "Dave Ben")
    heat(host, "Eve Flo", rules={}, game="old_maid")
    assert one.deal().all_stand()["notice"] == "Through to the final: Dave!"
    assert refusal(host.api.post(f"{url}final/")) == (409, "heats_undecided")
    ok(one.press("rematch"))
    assert one.deal().all_stand()["notice"] == ""
    two.deal().all_stand()
    code = ok(host.api.post(f"{url}final/"))["code"]
    assert ok(host.api.post(f"{url}final/"))["code"] == code
    assert f"{code[:3]} {code[3:]}" in one.look()["notice"]

    phones = {"Dave (Table 1)": one.phones["Dave"], "Dave (Table 2)": two.phones["Dave"]}
    final = Sitting.at(host, code, phones)
    assert list(final.seats()) == list(phones)
    for refused in (anyone.post(f"{final.url}join/", {"name": "Zed"}), final.press("bots")):
        assert refusal(refused) == (409, "finalists_only")
    assert refusal(final.press("deal")) == (409, "not_accepted")
    for refused in (
        one.press("games/1/strike"),
        one.press("event"),
        final.press("event"),
        host.api.post(url, {"knockout": False}),
    ):
        assert refusal(refused) == (409, "final_opened")
    ok(one.press("games/2/strike"))

    tv = f"/play/events/{event_of(host)['key']}/tv/"
    assert anyone.get(tv).text.count("Not here yet") == 2
    final.accept().deal()
    assert anyone.get(tv).url == f"/play/{code}/tv/"
    assert final.all_stand()["notice"] == "Dave (Table 2) is the champion!"
    assert winners(event_of(host)["final"]) == ["Dave (Table 2)"]
    assert '"champion">Dave (Table 2)' in anyone.get(tv).text

    ok(final.press("games/1/strike"))
    ok(final.press("close"))
    ok(two.press("games/1/strike"))
    assert [winners(each) for each in event_of(host)["heats"]] == [["Dave (Table 1)"], []]


def test_no_friendly_game_decides_a_heat_and_no_table_goes_on_saying_what_was_undone(
    host, url, stack
):
    def heats():
        return [winners(each) for each in event_of(host)["heats"]]

    stack("9S 2H", "9S 2H", "2S 9H", "9S 2H", "9S 2H")
    one = heat(host, "Ann Ben")
    for _game in range(2):
        one.deal().all_stand()
        ok(one.press("rematch"))
    assert "play it again" in host.pages.get(f"{GAMES}tables/{one.code}/games/1/").text
    ok(one.press("games/1/strike"))
    assert heats() == [[]]
    assert one.deal().all_stand()["notice"] == "Through to the final: Ben!"
    assert ok(one.press("games/1/restore"))["notice"] == ""
    assert heats() == [["Ann"]]

    heat(host, "Cat Dev").deal().all_stand()
    final = Sitting.at(host, ok(host.api.post(f"{url}final/"))["code"], {})
    heat(host, "Eve Flo").deal().all_stand()
    assert "The final is open" in one.look()["notice"]
    ok(final.press("close"))
    assert (one.look()["notice"], heats()) == ("", [["Ann"], ["Cat"], []])


def test_a_shared_heat_sends_both_on_and_one_that_a_bot_wins_is_played_again(
    host, url, stack, clock
):
    stack("4S 4H", "2S KH")
    shared = heat(host, "Ann Ben", ONE_LIFE | {"last_tie": "share"})
    shared.deal().all_stand()
    lost = heat(host, "Cat")
    ok(lost.press("bots"))
    lost.deal().run_out(clock)
    assert refusal(host.api.post(f"{url}final/")) == (409, "heats_undecided")
    ok(lost.press("close"))
    ok(shared.phones["Ben"].post(f"{shared.url}leave/"))
    ok(shared.press("rematch"))
    body = ok(host.api.post(f"{url}final/"))
    assert (body["rules"]["last_tie"], body["stakes"]) == ("replay", None)
    final = Sitting.at(host, body["code"], shared.phones)
    # Ben had left his heat, and his phone still gets his seat.
    final.join("Ben", phone=shared.phones["Ben"])
    ok(final.press("remove", seat=1))
    ok(host.api.post(f"{url}final/"))
    assert [seat["name"] for seat in final.accept().deal().look()["seats"]] == ["Ben", "Ann"]


@pytest.mark.parametrize("real_cards", [True, False])
def test_winners_with_real_cards_take_their_places_by_a_code(host, url, real_cards):
    tables = {names: heat(host, names, game="scorekeeper") for names in ("Ann,Ben", "Cat,Dev")}
    for names, table in tables.items():
        ok(table.deal().move(names, "lose", seats=[2]))
    code = ok(host.api.post(f"{url}final/", {"real_cards": real_cards}))["code"]
    assert refusal(table.move(names, "undo")) == (409, "illegal_move")
    final = Sitting.at(host, code, {})
    for seat in [1] if real_cards else [1, 2]:
        final.take_over(seat, ok(final.press("hand-over", seat=seat), 201)["code"])
    assert list(final.deal().seats()) == ["Ann", "Cat"]


@pytest.mark.parametrize("real_cards", [True, False])
def test_a_finalist_whose_rival_has_gone_home_is_champion_by_a_walkover(
    host, url, stack, real_cards
):
    stack("9S 2H", "9S 2H")
    one, two = (heat(host, names).deal() for names in ("Ann Ben", "Cat Dev"))
    for table in (one, two):
        table.all_stand()
    empty = heat(host, "")
    assert refusal(host.api.post(f"{url}final/")) == (409, "heats_undecided")
    ok(empty.press("close"))
    code = ok(host.api.post(f"{url}final/", {"real_cards": real_cards}))["code"]
    final = Sitting.at(host, code, {})
    if real_cards:
        # One phone keeps everyone's score, so no finalist's takes a part of the table.
        joined = one.phones["Ann"].post(f"{final.url}join/", {"name": "Ann"})
        assert refusal(joined) == (409, "finalists_only")
        keeper = final.take_over("Keeper", ok(final.press("hand-over"), 201)["code"])
        ok(final.press("remove", seat=1))
        ok(host.api.post(f"{url}final/"))
        assert ok(keeper.get(final.url))["you"]["seats"] == [2, 3]
    ok(final.press("remove", seat=2))
    assert "Name Ann the champion" in host.pages.get(f"{GAMES}tables/{code}/").text
    assert final.deal().look()["notice"] == "Ann is the champion!"
    ok(final.press("games/1/strike"))
    assert winners(event_of(host)["final"]) == []


def test_no_page_names_a_cuts_winner_before_the_screens_have_turned_it(host, url, stack, clock):
    stack("5S 5H", "KS 2H")
    table = heat(host, "Ann Ben", ONE_LIFE | {"last_tie": "cut"})
    assert table.deal().all_stand()["due_at"] is None
    key = event_of(host)["key"]
    spoilers = {
        f"{GAMES}tables/{table.code}/": "Ann wins!",
        f"{GAMES}events/{key}/": "Ann",
        f"/play/events/{key}/": "Ann",
        f"/play/events/{key}/tv/": "Ann",
    }
    ends = Table.objects.get().due_at
    assert timedelta(seconds=7) <= ends - Table.objects.get().used_at < timedelta(seconds=8)
    # However slowly the pages are drawn, the cut is still going on.
    Table.objects.update(due_at=ends + timedelta(hours=1))
    for is_over in (False, True):
        for path, spoiler in spoilers.items():
            page = host.pages.get(path).text
            assert bool(re.search(rf">{spoiler}<", page)) == is_over
            assert ("data-countdown" in page) != is_over
        tv = host.pages.get(f"/play/{table.code}/tv/").text
        assert (">Ann<" in tv, 'data-cut-left="0"' in tv) == (is_over, is_over)
        clock.advance(hours=1, seconds=8)


def test_a_final_needs_a_knockout_and_two_winners(host, url):
    assert refusal(host.api.post(f"{url}final/")) == (409, "too_few_players")
    assert ok(host.api.post(url, {"knockout": False}))["name"] == "Cup"
    assert refusal(host.api.post(f"{url}final/")) == (409, "not_knockout")


def test_nobody_is_through_once_the_event_is_no_knockout(host, url, stack):
    stack("2S 9H")
    table = heat(host, "Ann Dave")
    assert table.deal().all_stand()["notice"]
    ok(host.api.post(url, {"knockout": False}))
    assert table.look()["notice"] == ""
