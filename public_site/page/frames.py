"""A page that differs little between visitors is rendered once for a crowd, with gaps."""

import re
import secrets
from collections.abc import Callable, Hashable
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.template.loader import render_to_string
from django.utils.html import conditional_escape
from django.utils.translation import get_language

from lottery.web.sharing import shared_when_busy

# Nobody can guess it, so no name or notice on the page can pass for a gap.
_MARK = secrets.token_hex(16)
_GAP = re.compile(f"{_MARK}([a-z]+){_MARK}=?")


def gap(name: str) -> str:
    return f"{_MARK}{name}{_MARK}"


def render_framed(
    request: HttpRequest,
    template: str,
    context: Callable[[], dict[str, Any]],
    variant: Hashable,
    **fillings: str,
) -> HttpResponse:
    """Each `gap(name)` in the context is filled, with escaping. `variant` must fix all else.

    The links to other languages keep each visitor's own query.
    """

    def build() -> list[str]:
        asked, request.GET = request.GET, QueryDict(gap("query"))
        try:
            return _GAP.split(render_to_string(template, context(), request))
        finally:
            request.GET = asked

    parts = [*shared_when_busy((request.path, get_language(), variant), build)]
    query = request.GET.copy()
    query.pop("lang", None)
    fillings["query"] = query.urlencode()
    parts[1::2] = [conditional_escape(fillings[name]) for name in parts[1::2]]
    return HttpResponse("".join(parts))
