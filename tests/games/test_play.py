import json
import re

import msgspec
import pytest

from games.engines.catalogue import replay
from games.engines.moves import Move
from games.engines.score import Setup
from games.tables import deadlines
from games.tables.models import RecordedMove, Table
from tests.games.tables import Sitting, refusal
from tests.support.lotteries import ok
from tests.support.people import ApiClient
from tests.support.races import at_once


def cards_in(response):
    text = b"".join(response).decode()
    return set(re.findall(r'"((?:10|[2-9AJQK])[SHDC])"', text))


def test_a_hidden_card_goes_only_to_its_holder(host, anyone, stack):
    stack("2S 9H KD")
    table = Sitting(host).deal()
    for route in (table.url, f"{table.url}live/"):
        assert cards_in(anyone.get(route)) == cards_in(host.api.get(route)) == set()
        assert cards_in(table.phones["Ann"].get(route)) == {"2S"}
        assert cards_in(table.phones["Ben"].get(route)) == {"9H"}
    assert cards_in(table.move("Ann", "swap")) == {"9H"}
    assert cards_in(table.press("pause")) == set()
    ok(table.press("resume"))
    assert refusal(host.api.get(f"{table.url}games/1/")) == (409, "table_state")
    assert cards_in(table.move("Ben", "swap")) == {"2S", "KD"}
    assert cards_in(anyone.get(f"{table.url}live/")) == {"KD"}
    assert table.look()["happenings"][-1]["text"] == "Cat blocks Ben with a King!"
    assert cards_in(table.move("Cat", "stand")) == {"9H", "2S", "KD"}
    assert table.look()["round_result"] == "Ben loses a life."


def test_a_stale_or_repeated_tap_does_nothing(host):
    table = Sitting(host).deal()
    step = table.look()["step"]
    after = ok(table.move("Ann", "stand"))
    for name in ("Ann", "Ben"):
        assert refusal(table.move(name, "swap", step=step)) == (409, "stale_move")
    assert refusal(table.move("Cat", "swap")) == (409, "illegal_move")
    assert table.look("Ann") == after


def test_one_players_idempotency_key_never_gets_anothers_answer(host):
    table = Sitting(host).deal()
    body = {"step": table.look()["step"], "action": "stand"}
    first = ok(table.phones["Ann"].post(f"{table.url}moves/", body, key="k"))
    assert ok(table.phones["Ann"].post(f"{table.url}moves/", body, key="k")) == first
    assert table.phones["Ben"].post(f"{table.url}moves/", body, key="k").status_code == 409


def test_a_move_needs_a_seat_at_that_table(host, anyone):
    table, other = Sitting(host).deal(), Sitting(host, "Dev")
    body = {"step": table.look()["step"], "action": "stand"}
    assert anyone.post(f"{table.url}moves/", body).status_code == 401
    assert other.phones["Dev"].post(f"{table.url}moves/", body).status_code == 403


def test_a_tap_racing_itself_and_the_timer_makes_one_move(transactional_db, host, clock):
    table = Sitting(host).deal()
    step = table.look()["step"]
    clock.advance(seconds=31)

    def tap():
        table.move("Ann", "stand", step=step)

    at_once(tap, tap, deadlines.play_due_moves, deadlines.play_due_moves)
    assert RecordedMove.objects.count() == 1
    assert table.whose_turn() == "Ben"


def test_a_move_takes_a_few_queries_and_the_screens_share_one_reading(
    host, django_assert_num_queries
):
    table = Sitting(host, "A B C D E F G H").deal()
    streams = [phone.get(f"{table.url}live/") for phone in table.phones.values()]
    body = {"step": table.look()["step"], "action": "stand"}
    # Lock, clock, record, save and announce, inside the two savepoints that a test has.
    with django_assert_num_queries(5 + 4):
        ok(table.phones["A"].post(f"{table.url}moves/", body))
    with django_assert_num_queries(1):
        reading = streams[0].shared()
        assert [stream.tailor(reading)["you"]["seat"] for stream in streams] == list(range(1, 9))
    assert len({(stream.topic, stream.audience) for stream in streams}) == 1
    assert table.join("Newcomer").get(f"{table.url}live/").event(reading) == b""


def test_a_hint_says_why_to_keep_or_swap(host, stack):
    stack("5S 3H 9D")
    table = Sitting(host).deal()
    assert table.look("Ben")["you"]["hint"] is None
    hint = table.look("Ann")["you"]["hint"]
    assert (hint["text"], hint["exact"]) == ("Swap. It is the safer move.", True)
    assert f"{hint['stand']:.0%} if you stand, {hint['swap']:.0%} if you swap" in hint["chances"]
    assert "exact if the others play the simple rule, and keep 7 and up" in hint["assumes"]
    assert "Swap. Among 3 players" in hint["usual"]
    ok(table.move("Ann", "swap"))
    assert "you are safe" in table.look("Ben")["you"]["hint"]["text"]


@pytest.mark.parametrize("game", ["pub", "old_maid"])
def test_a_finished_game_replays_exactly_from_its_record(host, clock, game):
    table = Sitting(host, "Ann Ben", game=game, rules={"lives": 2} if game == "pub" else {})
    ok(table.press("bots", bots=2))
    ok(table.deal().press("remove", seat=2))
    assert table.run_out(clock)["status"] == "finished"
    record = ok(host.api.get(f"{table.url}games/1/"))
    moves = [(msgspec.convert(each["move"], Move), each["chance"]) for each in record["moves"]]
    setup = msgspec.convert(record["setup"], Setup)
    assert replay(game, setup, record["deal"], moves) == Table.objects.get().state


def test_live_games_are_not_dealt_alike(host):
    for _table in range(2):
        Sitting(host, "Ann Ben").deal()
    first, second = Table.objects.all()
    assert first.state.pack != second.state.pack


def test_in_old_maid_only_the_taker_sees_the_card_taken(host, stack):
    table = Sitting(host, game="old_maid").deal()
    ann, ben = (table.look(name)["you"]["cards"] for name in ("Ann", "Ben"))
    assert refusal(table.move("Ann", "take", position=len(ben))) == (400, "invalid")
    assert refusal(table.move("Ann", "take")) == (400, "invalid")
    stack(next(card for card in ben if card[:-1] not in {own[:-1] for own in ann}))
    taken = ok(table.move("Ann", "take", position=0))["you"]["taken"]
    assert taken in ben
    for name in ("Ben", "Cat", None):
        assert f'"{taken}"' not in json.dumps(table.look(name))


def test_a_bot_plays_out_the_old_maid_hand_of_someone_who_leaves(host, clock, stack):
    table = Sitting(host, game="old_maid").deal()
    ok(table.phones["Ann"].post(f"{table.url}leave/"))
    assert list(table.seats()) == ["Pixel", "Ben", "Cat"]
    assert table.run_out(clock)["result"].endswith("has the ace, and loses this one.")
    assert [seat["name"] for seat in ok(table.press("rematch"))["seats"]] == ["Ben", "Cat"]


def test_a_shared_device_gets_a_hand_only_once_its_player_asks(host, anyone, stack):
    table, us = Sitting(host, "Ann,Ben", game="old_maid", one_device=True).deal(), "Ann,Ben"
    assert refusal(anyone.post(f"{table.url}join/", {"name": "Cat"})) == (409, "one_device")
    assert table.look(us)["you"]["cards"] == []
    assert refusal(table.move(us, "take", position=0)) == (409, "illegal_move")
    assert ok(table.move(us, "look"))["you"]["seat"] == 1
    after = ok(table.move(us, "take", position=0))["you"]
    assert (after["seat"], after["actions"]) == (1, ["pass"])
    assert ok(table.move(us, "pass"))["you"]["cards"] == []
    assert ok(table.move(us, "look"))["you"]["seat"] == 2


def test_one_person_can_play_alone_at_a_table_that_nobody_can_join(anyone, stack):
    body = ok(anyone.post("/api/v1/games/private-tables/", {"name": "Ann", "bots": 3}), 201)
    assert (body["status"], body["due_at"]) == ("playing", None)
    url = f"/api/v1/games/tables/{body['code']}/"
    assert refusal(anyone.post(f"{url}join/", {"name": "Ben"})) == (409, "one_device")
    phone = ApiClient(headers={"Authorization": f"Bearer {body['token']}"})
    assert ok(phone.post(f"{url}moves/", {"step": body["step"], "action": "stand"}))["turn"] == 2
