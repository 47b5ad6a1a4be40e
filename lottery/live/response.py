"""How a view starts a live stream, and how a service wakes one."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection
from django.http import StreamingHttpResponse

CHANNEL = "live"
# Marks a change that can wait to be sent with others, as each sale in a rush can.
UNHURRIED = "~"


class LiveResponse(StreamingHttpResponse):
    """Server-sent events: what `build` returns, at once and whenever `topic` is announced.

    Streams with the same topic and audience share one call of `build`, so it must depend on
    nothing else about the request. It must read the database afresh each time.

    Where each stream may see only its own part, `tailor` makes that from what `build` returned,
    or None to send nothing this time. It runs on the event loop, so it can't use the database.
    """

    def __init__(
        self,
        topic: str,
        build: Callable[[], object],
        audience: str = "",
        tailor: Callable[[Any], object] | None = None,
    ) -> None:
        self.topic, self.build, self.audience, self.tailor = topic, build, audience, tailor
        super().__init__(
            self._one_event(),
            content_type="text/event-stream",
            headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
        )

    def shared(self) -> object:
        """The work that is done once for all the audience's streams."""
        return self.build() if self.tailor else encode(self.build())

    def event(self, shared: Any) -> bytes:
        if not self.tailor:
            return bytes(shared)
        own = self.tailor(shared)
        return b"" if own is None else encode(own)

    def _one_event(self) -> Iterator[bytes]:
        """All that a plain WSGI server sends. Browsers then reconnect, which is polling."""
        yield self.event(self.shared())


def encode(body: object) -> bytes:
    return f"data: {json.dumps(body, cls=DjangoJSONEncoder, separators=(',', ':'))}\n\n".encode()


def announce(topic: str, *, urgent: bool = True) -> None:
    """Wake the topic's streams in every process, if and when this transaction commits."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_notify(%s, %s)", [CHANNEL, topic if urgent else UNHURRIED + topic]
        )
