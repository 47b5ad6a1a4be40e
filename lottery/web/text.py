"""What no route accepts, refused once for all of them, before any view sees it."""

import json
import re
from collections.abc import Mapping
from typing import IO, Any, NoReturn

from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _
from rest_framework.parsers import BaseParser

from lottery.errors import BadInput

LONGEST_TEXT = 50_000
DEEPEST_NESTING = 16
LONGEST_LIST = 10_000

# PostgreSQL can't store NUL, and UTF-8 can't spell half of a surrogate pair.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def is_storable(text: str) -> bool:
    return not _UNSTORABLE.search(text)


def check_input(
    value: object, longest: int = LONGEST_TEXT, *, field: str = "", depth: int = 0
) -> None:
    """Check a form, a query string or parsed JSON, all the way down."""
    if isinstance(value, str):
        if not is_storable(value):
            _refuse(field, _("This holds a character that isn't text. Type it again."))
        if len(value) > longest:
            _refuse(field, _("Use at most %d characters.") % longest)
    elif isinstance(value, dict | list):
        if depth >= DEEPEST_NESTING:
            _refuse(field, _("Nest at most %d levels deep.") % DEEPEST_NESTING)
        if len(value) > LONGEST_LIST:
            _refuse(field, _("Send at most %d items.") % LONGEST_LIST)
        for name, inner in _parts(value):
            check_input(name, field=field)
            path = f"{field}.{name}" if field else str(name)
            check_input(inner, longest, field=path, depth=depth + 1)


def read_json(body: bytes, longest: int = LONGEST_TEXT) -> dict[str, Any]:
    try:
        data = json.loads(body, parse_constant=_not_a_number)
    except RecursionError:
        _refuse("", _("Nest at most %d levels deep.") % DEEPEST_NESTING)
    except ValueError as error:
        _refuse("", _("This isn't valid JSON: %s") % error)
    if not isinstance(data, dict):
        _refuse("", _("Send a JSON object, such as {}."))
    check_input(data, longest)
    return data


class JsonObjectParser(BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        assert parser_context
        # Unlike the stream, `body` keeps to Django's limit on size.
        return read_json(parser_context["request"].body, parser_context["view"].longest_text)


def _parts(value: dict[str, Any] | list[Any]) -> list[tuple[object, object]]:
    if isinstance(value, MultiValueDict):
        return [(name, one) for name, several in value.lists() for one in several]
    return list(value.items() if isinstance(value, dict) else enumerate(value))


def _not_a_number(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a number")


def _refuse(field: str, detail: str) -> NoReturn:
    raise BadInput(field[:200] or "body", detail)
