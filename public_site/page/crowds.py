"""A page that is the same for everyone is built with no request, so that a crowd can share it."""

import gzip
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from django.http import HttpResponse, QueryDict
from django.template.loader import render_to_string
from django.utils.translation import get_language

from lottery.languages import other_languages
from lottery.web.pages import PageRequest, View, page
from lottery.web.sharing import shared_when_busy
from lottery.weeks.models import Lottery


def for_anyone(template: str, lottery: Lottery, context: dict[str, Any], query: str = "") -> str:
    """Templates read these from `request`. No session, cookie or message is there to be shown."""
    nobody = SimpleNamespace(
        lottery=lottery,
        organisation=lottery.organisation,
        other_languages=other_languages(),
        GET=QueryDict(query),
    )
    return render_to_string(template, {"request": nobody, **context})


def shared_page(build: Callable[..., HttpResponse]) -> View:
    """Makes a page of a function that takes the lottery and the rest of the address.

    A refusal is raised, so it is never shared.
    """

    @page("anyone", crowd=True)
    def view(request: PageRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return shared(request, lambda: build(request.lottery, *args, **kwargs))

    return view


def shared(request: PageRequest, build: Callable[[], HttpResponse]) -> HttpResponse:
    """`build` may depend on the request's path and language, and on nothing else of it."""

    def packed() -> tuple[HttpResponse, bytes]:
        built = build()
        return built, gzip.compress(built.content, 6)

    built, small = shared_when_busy((request.path, get_language()), packed)
    headers = {"Cache-Control": "no-cache", "Vary": "Accept-Encoding", **built.headers}
    if "gzip" not in request.META.get("HTTP_ACCEPT_ENCODING", ""):
        return HttpResponse(built.content, headers=headers)
    return HttpResponse(small, headers=headers | {"Content-Encoding": "gzip"})
