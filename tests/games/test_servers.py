"""Tables across real web servers."""

import json
from urllib.request import Request, urlopen

from tests.games.tables import Sitting
from tests.support.server import web_server


def request(url, phone, body=None):
    headers = {"Authorization": phone.defaults["HTTP_AUTHORIZATION"]}
    data = body and json.dumps(body).encode()
    return urlopen(Request(url, data, headers | {"Content-Type": "application/json"}), timeout=60)


def next_event(stream):
    return next(json.loads(line[5:]) for line in stream if line.startswith(b"data:"))


def test_streams_that_share_a_server_each_get_only_their_own_card(server, host, stack):
    stack("2S 9H 5D")
    table = Sitting(host, turn_seconds=None).deal()
    url = f"{server}{table.url}live/"
    with (
        request(url, table.phones["Ann"]) as ann,
        request(url, table.phones["Ben"]) as ben,
        request(url, host.api) as tv,
    ):
        events = [json.dumps(next_event(stream)) for stream in (ann, ben, tv)]
    seen = [[card for card in ("2S", "9H", "5D") if f'"{card}"' in event] for event in events]
    assert seen == [["2S"], ["9H"], []]


def test_a_move_on_one_server_reaches_a_seat_on_another_and_outlives_it(server, host):
    table = Sitting(host, turn_seconds=None).deal()
    ann, ben = table.phones["Ann"], table.phones["Ben"]
    with web_server() as other, request(f"{other}{table.url}live/", ben) as stream:
        step = next_event(stream)["step"]
        request(f"{server}{table.url}moves/", ann, {"step": step, "action": "swap"}).close()
        seen = next(event for _ in range(5) if (event := next_event(stream))["step"] > step)
    assert seen["you"]["actions"] == ["stand", "swap"]
    with request(f"{server}{table.url}live/", ben) as stream:
        assert next_event(stream) == seen
