"""The ASGI application.

Django's own handler gives each request a new thread, and so a new database connection, and hops
between threads for each middleware. This one runs the whole request in one hop, on a thread of its
route's lane, which keeps its connection. Only uploads and live streams stay on the event loop.
"""

import asyncio
import select
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cache, partial
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.core import signals
from django.db import connection
from django.http import HttpResponse, HttpResponseBase
from django.urls import Resolver404

from lottery.internals import Handler, request_from, resolve
from lottery.live.hub import Hub, Receive, Send
from lottery.live.response import LiveResponse
from lottery.web import lanes
from lottery.web.groups import GROUPED, answer_together
from lottery.web.middleware import CONTENT_SECURITY_POLICY, share_with_any_origin
from lottery.web.problems import problem
from lottery.web.traffic import Full, Traffic
from lottery.web.turning_away import turn_away

Scope = dict[str, Any]

LARGEST_BODY = 12 * 2**20
# A longer body is kept on disk, counts as an upload, and is read in a slow lane.
SMALL_BODY = 2**16
MOST_UPLOADS = 16
# A body is given up once it is so many seconds behind so many bytes a second.
UPLOAD_SECONDS, SLOWEST_UPLOAD = 20, 2**13


class Application(Handler):
    def __init__(self) -> None:
        super().__init__()
        self.hub = Hub()
        self.traffic = cache(Traffic)
        self.uploads: set[IO[bytes]] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        with SpooledTemporaryFile(SMALL_BODY) as body:
            try:
                refusal = await self._read(scope, receive, body)
                response = refusal or await self._answer(scope, receive, body)
            except ConnectionAbortedError:
                return
            finally:
                self.uploads.discard(body)
        await send(_start(response))
        if isinstance(response, HttpResponse):
            await send({"type": "http.response.body", "body": response.content})
            return
        if isinstance(response, LiveResponse) and scope["method"] == "GET":
            await self.hub.stream(response, receive, send)
        else:
            await _stream(response, send)
        await send({"type": "http.response.body"})

    async def _read(self, scope: Scope, receive: Receive, body: IO[bytes]) -> HttpResponse | None:
        """Fills `body`, or gives the refusal."""
        now = asyncio.get_running_loop().time
        deadline = now() + UPLOAD_SECONDS
        while True:
            try:
                async with asyncio.timeout_at(deadline):
                    message = await receive()
            except TimeoutError:
                return _refuse(scope, "too_slow")
            if message["type"] == "http.disconnect":
                raise ConnectionAbortedError
            earned = body.write(message.get("body", b"")) / SLOWEST_UPLOAD
            deadline = min(deadline + earned, now() + UPLOAD_SECONDS)
            if body.tell() > LARGEST_BODY:
                return problem(
                    413, "too_large", f"A request may be {LARGEST_BODY >> 20} MB at most."
                )
            if body.tell() > SMALL_BODY:
                self.uploads.add(body)
                if len(self.uploads) > MOST_UPLOADS:
                    return _refuse(scope, "busy")
            if not message.get("more_body"):
                return None

    async def _answer(self, scope: Scope, receive: Receive, body: IO[bytes]) -> HttpResponseBase:
        method, size = scope["method"], body.tell()
        lane, whose, grouped = lanes.PUBLIC, None, False
        with suppress(Resolver404):
            match = resolve(scope["path"])
            lane, grouped = lanes.lane_of(match.func, method), lanes.is_grouped(match.func, method)
            whose = next(filter(None, map(match.kwargs.get, ("slug", "org", "code"))), None), method
        if size > SMALL_BODY and not lane.is_slow:
            lane, grouped = lanes.SLOW, False
        # A chunked request states no length, and would be read as empty.
        meta = {"CONTENT_LENGTH": str(size), GROUPED: grouped}
        respond = partial(self._respond, scope, body, meta)
        try:
            if grouped:
                return await self.traffic(lane).run_grouped(
                    whose, match.func, respond, answer_together
                )
            if not lane.is_slow:
                try:
                    return await self.traffic(lane).run(whose, respond)
                except lanes.WrongLane as wrong:
                    lane = wrong.lane
            return await self._run_slowly(lane, receive, meta, respond)
        except Full:
            return _refuse(scope, "busy")
        except TimeoutError:
            return _refuse(scope, "unavailable")

    async def _run_slowly(
        self,
        lane: lanes.Lane,
        receive: Receive,
        meta: dict[str, Any],
        respond: Callable[[], HttpResponseBase],
    ) -> HttpResponseBase:
        hung_up = meta[lanes.HUNG_UP] = threading.Event()

        def if_still_wanted() -> HttpResponseBase:
            if hung_up.is_set():
                raise ConnectionAbortedError
            with closing(connection):
                return respond()

        watching = asyncio.ensure_future(receive())
        watching.add_done_callback(lambda _: hung_up.set())
        try:
            return await self.traffic(lane).run(None, if_still_wanted)
        finally:
            watching.cancel()

    def _respond(self, scope: Scope, body: IO[bytes], meta: dict[str, Any]) -> HttpResponseBase:
        body.seek(0)
        _drop_dead_connection()
        signals.request_started.send(sender=type(self), scope=scope)
        try:
            request = request_from(scope, body)
        except (ValueError, LookupError):
            return problem(400, "invalid", "The address or the Content-Type can't be read.")
        # Everything is UTF-8. A caller could otherwise name any of Python's codecs.
        if request.encoding:
            request.encoding = "utf-8"
        request.META.update(meta)
        response = self.get_response(request)
        if not response.streaming or isinstance(response, LiveResponse):
            response.close()
        return response


def _refuse(scope: Scope, code: str) -> HttpResponse:
    wanted = [header for header in scope["headers"] if header[0] in (b"accept-language", b"cookie")]
    request = request_from(scope | {"headers": wanted, "query_string": b""}, BytesIO())
    response = turn_away(request, code)
    response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
    share_with_any_origin(request, response)
    return response


async def _stream(response: Any, send: Send) -> None:
    """Chunks come from any thread, so a download is a file, never a cursor."""
    response.block_size = 2**16
    chunks = iter(response)
    try:
        while (chunk := await asyncio.to_thread(next, chunks, None)) is not None:
            await send({"type": "http.response.body", "body": chunk, "more_body": True})
    finally:
        await asyncio.to_thread(response.close)


def _start(response: HttpResponseBase) -> dict[str, Any]:
    headers = [(name.encode(), value.encode("latin-1")) for name, value in response.items()]
    headers += [(b"Set-Cookie", c.OutputString().encode()) for c in response.cookies.values()]
    return {"type": "http.response.start", "status": response.status_code, "headers": headers}


def _drop_dead_connection() -> None:
    """An idle connection has something to read only if PostgreSQL has hung up on it."""
    if connection.connection is not None and not connection.connection.closed:
        watcher = select.poll()
        watcher.register(connection.connection.fileno(), select.POLLIN)
        if watcher.poll(0):
            connection.close()
