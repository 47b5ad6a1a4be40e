"""Leaving, removals, new phones, names and terms."""

import pytest
from django.test import Client

from games.tables import deadlines
from games.tables.models import Handover, Table
from games.venue.models import Venue
from tests.games.tables import Sitting, allow_stakes, event_of, nets, refusal
from tests.games.test_pages import GAMES, RULES, phone_at
from tests.support.lotteries import ok

SEATS = "/api/v1/games/seats/"
US = "Ann,Ben,Cat"


@pytest.fixture(autouse=True)
def _limit(manager):
    allow_stakes(manager)


def browser_at(table, **fields):
    phone = Client()
    phone.get(f"/play/{table.code}/")
    assert phone.post(f"/play/{table.code}/", fields | {"adult": "on"}).status_code == 302
    return phone


def test_a_shared_device_that_leaves_erases_nothing_and_can_come_back(host):
    table = Sitting(host, "", game="scorekeeper", rules={"stake": "2"})
    phone, url = browser_at(table, names="Ann, Ben, Cat"), f"/play/{table.code}/"
    assert "Everyone on this device leaves" in phone.get(f"{url}leave/").text
    before = table.deal().look()
    assert "the game waits as it is" in phone.get(f"{url}leave/").text
    phone.post(f"{url}button/", {"do": "leave"})
    after = table.look()
    assert all(after[part] == before[part] for part in ("status", "seats", "stakes"))
    assert "Your place here has been kept" in phone.get(url).text
    assert url in phone.get("/play/").text
    assert 'class="invitation" hidden' in phone.get(f"{url}tv/").text
    assert Client().post(f"{url}button/", {"do": "come-back"}).status_code == 403
    phone.post(f"{url}button/", {"do": "come-back"})
    assert 'value="remove 2"' in phone.get(f"{url}seats/").text
    phone.post(f"{url}seats/", {"do": "remove 2"})
    assert (list(table.seats()), table.look()["stakes"]["pot"]) == (["Ann", "Cat"], "6.00")


def test_calling_off_a_game_frees_a_table_whose_device_has_gone(host):
    table = Sitting(host, US, game="old_maid", one_device=True).deal()
    ok(table.phones[US].post(f"{table.url}leave/"))
    assert ok(table.press("call-off"))["seats"] == []
    table.join("Dev,Eve")
    assert event_of(host)["games"] == []


def test_a_new_device_takes_over_the_scorekeeping(host, anyone):
    table = Sitting(host, US, game="scorekeeper", rules={"stake": "2", "lives": 1}).deal()
    ok(table.move(US, "lose", seats=[1]))
    lost = table.phones[US]
    table.take_over(US, ok(table.press("hand-over"), 201)["code"])
    assert ok(lost.get(table.url))["you"] is None
    ok(table.move(US, "lose", seats=[2]))
    assert nets(host) == {"Cat": "4.00", "Ann": "-2.00", "Ben": "-2.00"}


def test_a_seat_goes_to_a_new_phone_with_its_card_and_balance_while_the_timer_waits(
    host, auditor, anyone, clock, stack
):
    stack("2S 9H", "2S 9H")
    table = Sitting(host, "Ann Ben", rules={"stake": "2", "lives": 1}).deal()
    assert refusal(table.press("hand-over")) == (400, "invalid")
    code = ok(table.press("hand-over", seat=1), 201)["code"]
    page = f"{GAMES}tables/{table.code}/"
    assert f"{code[:4]} {code[4:]}" in host.pages.get(page).text
    assert code[4:] not in auditor.pages.get(page).text + str(table.look("Ben"))
    clock.advance(seconds=90)
    deadlines.play_due_moves()
    assert refusal(table.phones["Ben"].post(SEATS, {"code": code})) == (409, "already_seated")
    lost, new = table.phones["Ann"], table.take_over("Ann", code.lower())
    assert (table.whose_turn(), table.look("Ann")["you"]["cards"]) == ("Ann", ["2S"])
    assert table.look()["notice"] == "Ann is now on another phone."
    assert ok(lost.get(table.url))["you"] is None
    assert refusal(anyone.post(SEATS, {"code": code})) == (400, "invalid")
    table.all_stand()
    later = Sitting(host, "", rules={"stake": "1", "lives": 1})
    later.join("Ann", phone=new)
    later.join("Cat")
    later.deal().all_stand()
    assert nets(host) == {"Ben": "2.00", "Cat": "1.00", "Ann": "-3.00"}


def test_a_seats_code_ends_when_it_is_old_cancelled_replaced_or_its_player_goes(
    host, anyone, clock
):
    table = Sitting(host)
    endings = [
        lambda: clock.advance(minutes=11),
        lambda: ok(table.press("hand-over/cancel")),
        lambda: ok(table.phones["Ann"].post(f"{table.url}new-phone/"), 201),
        lambda: ok(table.press("remove", seat=1)),
    ]
    for end in endings:
        code = ok(table.press("hand-over", seat=1), 201)["code"]
        end()
        assert refusal(anyone.post(SEATS, {"code": code})) == (400, "invalid")


def test_a_code_for_a_whole_table_does_not_take_it_from_the_next_group(host, anyone):
    table = Sitting(host, US, game="scorekeeper")
    code = ok(table.press("hand-over"), 201)["code"]
    ok(table.phones[US].post(f"{table.url}leave/"))
    table.join("Dev,Eve")
    assert refusal(anyone.post(SEATS, {"code": code})) == (400, "invalid")


def test_a_removal_promises_a_bot_no_pot(host):
    table = Sitting(host, "Ann", rules={"stake": "2"})
    ok(table.press("bots"))
    assert "and Pixel wins." in host.pages.get(f"{GAMES}tables/{table.deal().code}/").text


def test_someone_who_joined_again_in_another_browser_ends_with_only_their_own_seat(host):
    table = Sitting(host, "Ben")
    old, url = phone_at(table, "Ann"), f"/play/{table.code}/"
    new = phone_at(table.deal(), "Ann 2")
    host.pages.post(f"{GAMES}tables/{table.code}/", {"do": "offer 2"})
    code = Handover.objects.get().spaced_code
    assert new.get("/play/", {"code": code}).url.startswith("/play/seat/?code=")
    assert new.post("/play/seat/", {"code": code}).url == url
    assert list(table.seats()) == ["Ben", "Ann"]
    assert "has gone to another phone" in old.get(url).text


def test_a_removal_is_explained_beforehand_to_the_room_and_to_its_player(host, stack):
    stack("", "9S 2H")
    table = Sitting(host, "Ann Ben", rules={"stake": "2"})
    cat, url = browser_at(table, name="Cat"), f"/play/{table.code}/"
    assert "costs you nothing" in cat.get(f"{url}leave/").text
    table.deal()
    assert "2.00 stays in the pot. The round will be dealt afresh." in cat.get(f"{url}leave/").text
    notice = ok(table.press("remove", seat=3))["notice"]
    assert notice.startswith("Cat was removed") and "dealt afresh" in notice
    assert "You were removed from this table. Your " in cat.get(url).text
    assert "That ends the game, and Ann wins" in host.pages.get(f"{GAMES}tables/{table.code}/").text
    assert "Ben has left" in ok(table.phones["Ben"].post(f"{table.url}leave/"))["notice"]
    assert table.look()["notice"].endswith("That leaves one player, who wins.")
    assert ok(table.press("rematch"))["notice"] == ""


def test_a_false_winner_is_struck_out_and_can_be_restored(host):
    table = Sitting(host, "Ann Ben", rules={"stake": "2"}).deal()
    ok(table.press("remove", seat=2))
    page = f"{GAMES}tables/{table.code}/games/1/"
    assert page in host.pages.get(f"{GAMES}tables/{table.code}/").text
    assert "Strike out the result" in host.pages.get(page).text
    host.pages.post(page, {"strike": ""})
    assert (nets(host), table.look()["status"], table.look()["result"]) == ({}, "lobby", "")
    assert refusal(table.press("games/1/strike")) == (409, "result_state")
    ok(table.press("games/1/restore"))
    assert nets(host) == {"Ann": "2.00", "Ben": "-2.00"}


def test_a_game_that_is_called_off_has_no_winner_and_its_stakes_are_asked_for_again(host):
    table = Sitting(host, rules={"stake": "2"}).deal()
    assert "called off" in ok(table.press("call-off"))["notice"]
    assert nets(host) == {}
    assert refusal(table.press("deal")) == (409, "not_accepted")


@pytest.mark.parametrize("name", ["Dave", "dave"])
def test_the_scorekeeper_is_told_of_a_second_dave_and_stays_at_its_table(host, name):
    table = Sitting(host, "", game="scorekeeper")
    phone = browser_at(table, names="Dave, Ann")
    page = phone.post(f"/play/{table.code}/", {"names": f"Eve\n{name}"})
    assert "games/phone.html" in [template.name for template in page.templates]
    assert f"already called {name}" in page.text and f"Eve\n{name}</textarea>" in page.text
    assert list(table.seats()) == ["Dave", "Ann"]


@pytest.mark.parametrize("stakes", ["pot", "piles"])
def test_the_terms_of_a_rematch_for_the_carried_pot_alone_ask_only_newcomers(host, stack, stakes):
    stack("4S 4H")
    rules = {"stakes": stakes, "stake": "2", "lives": 1, "last_tie": "carry"}
    table = Sitting(host, "Ann Ben", rules=rules)
    table.deal().all_stand()
    terms = ok(table.press("rematch", ante=False))["terms"]
    assert "stake nothing" in terms[0] and "newcomer" in terms[1]
    table.accept().deal()
    assert "stays in the pot" not in ok(table.press("remove", seat=1))["notice"]


def test_amounts_are_read_as_people_type_them_and_piles_need_one(manager):
    limit = {"stake_limit": "£7,50", "currency": "GBP", "help_line": "Sample help line"}
    manager.pages.post(f"{GAMES}stakes/", limit)
    assert Venue.objects.get().stake_limit == 750
    for stake, says in (("", "amount of one pile"), ("0", "amount of one pile"), ("x", "such as")):
        page = manager.pages.post(f"{GAMES}new/pub/", RULES | {"stakes": "piles", "stake": stake})
        assert says in page.text
    for stake in ("£2", "1,50"):
        manager.pages.post(f"{GAMES}new/pub/", RULES | {"stakes": "piles", "stake": stake})
    assert [table.rules.stake for table in Table.objects.order_by("pk")] == [200, 150]
