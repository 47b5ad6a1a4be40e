"""The ASGI application.

Django's own handler gives each request a new thread, and so a new database connection, and hops
between threads for each middleware. This one runs the whole request in one hop on a fixed pool,
whose threads keep their connections. Only live streams stay on the event loop.
"""

import asyncio
import select
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings
from django.core import signals
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.db import connection
from django.http import HttpResponse, HttpResponseBase
from django.urls import is_valid_path

from lottery.live.hub import Hub, Receive, Send
from lottery.live.response import LiveResponse
from lottery.web.middleware import route
from lottery.web.problems import problem
from lottery.web.queues import Queues

# Writes queue for a lottery's lock, so reads have threads of their own.
READERS = WRITERS = 4
LARGEST_BODY = 12 * 2**20


class Application(BaseHandler):
    resolve_request = staticmethod(route)

    def __init__(self) -> None:
        self.load_middleware()
        self.pool = ThreadPoolExecutor(READERS, thread_name_prefix="read")
        self.writers = ThreadPoolExecutor(WRITERS, thread_name_prefix="write")
        self.hub = Hub()
        self.queues: Queues[HttpResponseBase] = Queues()

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        with SpooledTemporaryFile(settings.FILE_UPLOAD_MAX_MEMORY_SIZE) as body:
            while True:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return
                body.write(message.get("body", b""))
                if body.tell() > LARGEST_BODY or not message.get("more_body"):
                    break
            pool = self.writers if scope["method"] == "POST" else self.pool
            respond = partial(self._respond, scope, body)
            if _is_batched(scope["method"], scope["path"]):
                response = await self.queues.join((scope["method"], scope["path"]), pool, respond)
            else:
                response = await asyncio.get_running_loop().run_in_executor(pool, respond)
        await send(_start(response))
        if isinstance(response, HttpResponse):
            await send({"type": "http.response.body", "body": response.content})
            return
        if isinstance(response, LiveResponse) and scope["method"] == "GET":
            await self.hub.stream(response, receive, send)
        else:
            await self._stream(response, send)
        await send({"type": "http.response.body"})

    def _run(self, function: Any, *args: Any) -> "asyncio.Future[Any]":
        return asyncio.get_running_loop().run_in_executor(self.pool, function, *args)

    def _respond(self, scope: dict[str, Any], body: IO[bytes]) -> HttpResponseBase:
        size = body.tell()
        if size > LARGEST_BODY:
            return problem(413, "too_large", f"A request may be {LARGEST_BODY >> 20} MB at most.")
        body.seek(0)
        _drop_dead_connection()
        signals.request_started.send(sender=type(self), scope=scope)
        try:
            request = ASGIRequest(scope, body)
        except (ValueError, LookupError):
            return problem(400, "invalid", "The address or the Content-Type can't be read.")
        # Everything is UTF-8. A caller could otherwise name any of Python's codecs.
        if request.encoding:
            request.encoding = "utf-8"
        # A chunked request states no length, and would be read as empty.
        request.META["CONTENT_LENGTH"] = str(size)
        response = self.get_response(request)
        if not response.streaming or isinstance(response, LiveResponse):
            response.close()
        return response

    async def _stream(self, response: Any, send: Send) -> None:
        """Chunks come from any thread of the pool, so a download is a file, never a cursor."""
        response.block_size = 2**16
        chunks = iter(response)
        try:
            while (chunk := await self._run(next, chunks, None)) is not None:
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
        finally:
            await self._run(response.close)


@lru_cache(maxsize=512)
def _is_batched(method: str, path: str) -> bool:
    match = is_valid_path(path)
    view = getattr(match.func, "view_class", match.func) if match else None
    return getattr(view, "batched", "") == method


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
