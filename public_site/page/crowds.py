"""A page that is the same for everyone is rendered and compressed once for a whole crowd."""

import gzip
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.utils.translation import get_language

from lottery.web.pages import View
from lottery.web.sharing import shared_when_busy


def for_a_crowd(view: View) -> View:
    """Goes outside `@page`, so that a shared answer costs no query. `request.GET` is emptied."""

    @wraps(view)
    def shared(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        # One visitor's refusal mustn't become everyone's page.
        if request.method not in ("GET", "HEAD"):
            return view(request, **kwargs)

        def build() -> tuple[HttpResponse, bytes]:
            request.GET = QueryDict()
            built = view(request, **kwargs)
            assert isinstance(built, HttpResponse)
            return built, gzip.compress(built.content, 6)

        built, packed = shared_when_busy((request.path, get_language()), build)
        headers = {"Cache-Control": "no-cache", "Vary": "Accept-Encoding", **built.headers}
        if "gzip" not in request.META.get("HTTP_ACCEPT_ENCODING", ""):
            return HttpResponse(built.content, status=built.status_code, headers=headers)
        headers["Content-Encoding"] = "gzip"
        return HttpResponse(packed, status=built.status_code, headers=headers)

    return shared
