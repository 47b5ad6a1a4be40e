"""The server's lanes, driven as Granian drives them."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psycopg
import pytest
from django.db import connection
from django.http import HttpResponse
from django.urls import include, path

from lottery.internals import connection_parameters, resolve
from lottery.web import lanes, server
from lottery.web.pages import page
from lottery.web.traffic import Full, Traffic
from tests.support.installation import ask
from tests.support.lotteries import start_game
from tests.support.server import wait_for

NARROW = lanes.Lane("narrow", threads=2, share=1, queue=1)
TIMED = replace(lanes.READINESS, deadline=0.05)
may_finish, begun = threading.Event(), []


def which(request, code=""):
    begun.append(code)
    if "wide" in request.GET:
        lanes.move_to(lanes.SLOW)
    if "wait" in request.GET:
        wait_for(lambda: may_finish.is_set() or lanes.is_abandoned(request))
    return HttpResponse(threading.current_thread().name.partition("_")[0])


def route(lane):
    return lanes.in_lane(lane)(page("anyone", atomic=False)(which))


urlpatterns = [
    path("api/which/", route(lanes.PUBLIC)),
    path("api/timed/", route(TIMED)),
    path("api/slow/", route(lanes.SLOW)),
    path("api/narrow/<code>/", route(NARROW)),
    path("l/narrow/<code>/", route(NARROW)),
    path("", include("lottery.site.urls")),
]


class Visit:
    def __init__(self, application, address, body=b"", *, stalls=False, language="en"):
        path, _mark, query = address.partition("?")
        scope = {"type": "http", "method": "POST" if body else "GET", "path": path}
        headers = [(b"host", b"testserver"), (b"accept-language", language.encode())]
        scope |= {"query_string": query.encode(), "headers": headers}
        self.inbox, self.sent = asyncio.Queue(), []
        self.inbox.put_nowait({"type": "http.request", "body": body, "more_body": stalls})
        self.task = asyncio.create_task(application(scope, self.inbox.get, self._send))

    async def _send(self, message):
        self.sent.append(message)

    async def answer(self):
        await asyncio.wait_for(self.task, 60)
        return self.sent[0]["status"], self.sent[1]["body"].decode()

    async def refusal(self):
        status, body = await self.answer()
        return status, json.loads(body)["code"]


@pytest.fixture
def run(settings):
    settings.ROOT_URLCONF = __name__
    may_finish.clear()
    begun.clear()

    def run(visits):
        application = server.Application()
        # Playwright may have left a loop running in this thread.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, visits(lambda *a, **k: Visit(application, *a, **k))).result()

    yield run
    may_finish.set()


def test_one_lottery_fills_only_its_share_and_its_excess_is_turned_away(run):
    async def visits(visit):
        running, queued = visit("/api/narrow/a/?wait"), visit("/api/narrow/a/")
        assert await visit("/api/narrow/a/").refusal() == (503, "busy")
        status, page = await visit("/l/narrow/a/", language="fr").answer()
        assert status == 503 and "Trop de personnes" in page
        assert await visit("/api/narrow/b/").answer() == (200, "narrow")
        assert await visit("/api/which/").answer() == (200, "public")
        assert not running.task.done() and not queued.task.done()
        may_finish.set()
        assert await running.answer() == await queued.answer() == (200, "narrow")

    run(visits)


def test_a_group_takes_those_who_came_in_time_and_turns_away_those_who_waited_too_long(run):
    groups = []

    def work(arrivals):
        groups.append(group := list(arrivals))
        assert may_finish.wait(60)
        return group

    async def visits(_visit):
        traffic = Traffic(replace(NARROW, queue=5, patience=0.5))

        def join(n):
            return asyncio.create_task(traffic.run_grouped("a", "sales", n, work))

        first = join(1)
        await asyncio.to_thread(wait_for, lambda: groups)
        late = join(2)
        await asyncio.sleep(0.6)
        last = [join(3), join(4)]
        await asyncio.sleep(0)
        may_finish.set()
        assert await asyncio.gather(first, *last) == [1, 3, 4]
        with pytest.raises(Full):
            await late

    run(visits)
    assert groups == [[1], [3, 4]]


def test_large_bodies_and_reads_that_turn_out_wide_run_in_the_slow_lane(run):
    async def visits(visit):
        assert await visit("/api/which/?wide").answer() == (200, "slow")
        assert await visit("/api/which/", b"x" * server.SMALL_BODY).answer() == (200, "public")
        assert await visit("/api/which/", b"x" * (server.SMALL_BODY + 1)).answer() == (200, "slow")

    run(visits)


def test_slow_work_learns_that_its_caller_has_gone_and_is_not_begun_for_nobody(run):
    async def visits(visit):
        running, queued = visit("/api/slow/?wait"), visit("/api/slow/")
        await asyncio.to_thread(wait_for, lambda: begun)
        for each in (queued, running):
            each.inbox.put_nowait({"type": "http.disconnect"})
            await asyncio.sleep(0.01)
        await asyncio.wait_for(asyncio.gather(running.task, queued.task), 60)
        assert (len(begun), queued.sent) == (1, [])

    run(visits)


def test_a_health_check_that_hangs_is_answered_as_a_failure_and_liveness_is_not(run):
    async def visits(visit):
        assert await visit("/api/timed/?wait").refusal() == (503, "unavailable")
        assert (await visit("/livez").answer())[0] == 200
        may_finish.set()

    run(visits)


def test_stalled_uploads_are_limited_in_number_and_given_up(run, monkeypatch):
    monkeypatch.setattr(server, "UPLOAD_SECONDS", 0.2)
    monkeypatch.setattr(server, "MOST_UPLOADS", 2)
    large = b"x" * (server.SMALL_BODY + 1)

    async def visits(visit):
        stalled = [visit("/api/which/", body, stalls=True) for body in (b"x", large, large, large)]
        refusals = [await each.refusal() for each in stalled]
        assert refusals == [(408, "too_slow")] * 3 + [(503, "busy")]
        assert await visit("/api/which/", large).answer() == (200, "slow")

    run(visits)


@pytest.mark.parametrize(
    ("method", "address", "lane"),
    [
        ("POST", "/staff/x/till/", lanes.SELLING),
        ("POST", "/api/v1/lotteries/x/sales/", lanes.SELLING),
        ("GET", "/api/v1/lotteries/x/sales/", lanes.STAFF),
        ("POST", "/api/v1/lotteries/x/orders/", lanes.PUBLIC),
        ("POST", "/api/v1/lotteries/x/weeks/1/draw/", lanes.NIGHT),
        ("POST", "/staff/x/night/", lanes.NIGHT),
        ("POST", "/sign-in/", lanes.PASSWORDS),
        ("GET", "/play/odds/", lanes.SLOW),
    ],
)
def test_a_route_takes_its_own_lane_or_that_of_its_callers(method, address, lane):
    assert lanes.lane_of(resolve(address).func, method) is lane


def test_a_stuck_lottery_says_so_and_holds_up_no_other(server, manager):
    stuck, other = start_game(manager), start_game(manager, slug="other")
    port, token = int(server.rpartition(":")[2]), manager.token

    def sell(game):
        return ask(port, f"{game.url}sales/", {"bundle": 1}, token=token)

    with psycopg.connect(**connection_parameters()) as holder, ThreadPoolExecutor(12) as pool:
        holder.execute("SELECT FROM lottery_lottery WHERE slug = %s FOR UPDATE", [stuck.slug])
        waiting = [pool.submit(sell, stuck) for _ in range(12)]
        assert sell(other).status == 201
        refusal = wait_for(lambda: next((each.result() for each in waiting if each.done()), None))
        assert (refusal.status, refusal.json()["code"]) == (503, "busy")
        holder.rollback()
    sold = sum(each.result().status == 201 for each in waiting)
    assert stuck.get()["tickets"] == sold
    with connection.cursor() as cursor:
        cursor.execute("SHOW lock_timeout")
        assert cursor.fetchone() == ("0",)
