"""drand's relays on loopback. The only rounds that exist are the two published ones."""

import hashlib
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.proofs import PUBLISHED, due, stamp

QUICKNET = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"


def beacon_json(number, signature=None):
    signature = signature or PUBLISHED[number]
    randomness = hashlib.sha256(bytes.fromhex(signature)).hexdigest()
    return json.dumps({"round": number, "randomness": randomness, "signature": signature})


class Asked(BaseHTTPRequestHandler):
    def do_GET(self):
        chain, _, number = self.path.rpartition("/public/")
        self.chain, self.number = chain.strip("/"), int(number)
        self.server.asked.append(self.number)
        with suppress(ConnectionError):
            (self.server.instead or Asked.answer_honestly)(self)

    def answer_honestly(self):
        if self.chain != QUICKNET:
            self.answer(404)
        elif self.number in PUBLISHED and self.number <= self.server.latest:
            self.answer(200, beacon_json(self.number))
        else:
            self.answer(self.server.too_early)

    def answer(self, status, body="", **headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body.encode())}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


class Relay(ThreadingHTTPServer):
    """`latest` is the newest round that it has. `instead` replaces its honest answer."""

    def __init__(self, latest=0, instead=None, too_early=425):
        super().__init__(("127.0.0.1", 0), Asked)
        self.latest, self.instead, self.too_early = latest, instead, too_early
        self.asked, self.closing = [], threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


@pytest.fixture
def add_relay(settings):
    started = []

    def add(listed=True, **behaviour):
        started.append(relay := Relay(**behaviour))
        settings.DRAND_RELAYS = [*settings.DRAND_RELAYS, *[relay.url] * listed]
        return relay

    yield add
    for relay in started:
        relay.stop()


@pytest.fixture
def at_round(clock):
    """Stops the database's clock when a round is due, or some seconds from then."""

    def stop(number, seconds=0):
        moment = f"timestamptz '{stamp(due(number) + seconds)}'"
        clock.define(clock.definition.replace("clock_timestamp()", moment))

    return stop
