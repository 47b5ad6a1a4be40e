"""How a view starts a live stream, and how a service wakes one."""

import json
from collections.abc import Callable, Iterator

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
    """

    def __init__(self, topic: str, build: Callable[[], object], audience: str = "") -> None:
        self.topic, self.build, self.audience = topic, build, audience
        super().__init__(
            self._one_event(),
            content_type="text/event-stream",
            headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
        )

    def _one_event(self) -> Iterator[bytes]:
        """All that a plain WSGI server sends. Browsers then reconnect, which is polling."""
        yield encode(self.build())


def encode(body: object) -> bytes:
    return f"data: {json.dumps(body, cls=DjangoJSONEncoder, separators=(',', ':'))}\n\n".encode()


def announce(topic: str, *, urgent: bool = True) -> None:
    """Wake the topic's streams in every process, if and when this transaction commits."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_notify(%s, %s)", [CHANNEL, topic if urgent else UNHURRIED + topic]
        )
