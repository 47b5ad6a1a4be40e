"""One JSON object a line, with no secrets and no personal data.

A path may hold a receipt's or an invitation's token, so a request is logged by its route. An
exception's message may quote anything, so it is logged by its type and where it was raised.
"""

import json
import logging
import re
import traceback
from datetime import UTC, datetime
from typing import Any

# The second line of defence, for whatever a library puts in its own messages.
_PRIVATE = re.compile(
    r"""[^\s@'"<(]{1,256}@[^\s@'">)]+"""  # An email address, or a password in a URL.
    r"|(?<![\w-])(?=[\w-]*[A-Z0-9])[\w-]{20,}"  # A token.
)
_CELERY_VALUES = {"exc": "…", "args": "…", "kwargs": "…", "return_value": "…", "traceback": "…"}


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _message(record),
        }
        if request := getattr(record, "request", None):
            match = getattr(request, "resolver_match", None)
            line |= {"method": request.method[:10], "route": match and f"/{match.route}"}
        for key, attribute in (("status", "status_code"), ("ms", "ms")):
            if hasattr(record, attribute):
                line[key] = getattr(record, attribute)
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.walk_tb(error.__traceback__)
            line["error"] = _kind(error)
            line["stack"] = [f"{frame.f_globals.get('__name__')}:{at}" for frame, at in frames][-8:]
        return json.dumps(line)


def _message(record: logging.LogRecord) -> str:
    if record.name.startswith(("django.request", "django.security", "django.server")):
        return "Request failed"
    message, values = str(record.msg), record.args
    if isinstance(values, dict):
        message %= values | _CELERY_VALUES
    elif values:
        message %= tuple(_kind(v) if isinstance(v, BaseException) else v for v in values)
    return _PRIVATE.sub("…", message.partition("\n")[0])


def _kind(error: BaseException) -> str:
    cause = error.__cause__
    known = [
        type(error).__name__,
        error.strerror if isinstance(error, OSError) else None,
        getattr(cause, "sqlstate", None),
        getattr(getattr(cause, "diag", None), "constraint_name", None),
    ]
    return " ".join(str(part) for part in known if part)
