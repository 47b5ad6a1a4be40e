"""What a request is told when it never reaches its view. None of it needs the database."""

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.utils.translation import get_language_from_request
from django.utils.translation import gettext_lazy as _

from lottery.errors import Refusal, TooSlow, Unavailable
from lottery.languages import BUYERS_PATHS, speaking
from lottery.web.middleware import CONTENT_SECURITY_POLICY
from lottery.web.problems import NO_DATABASE, refusal_as_problem

_REASONS = {
    "busy": (
        Unavailable,
        _(
            "Too many people are asking for this at once, so nothing was done."
            " Wait a moment, then try again."
        ),
    ),
    "too_slow": (
        TooSlow,
        _(
            "That was taking too long to arrive, so nothing was done."
            " Check your connection, then try again."
        ),
    ),
    "unavailable": (Unavailable, NO_DATABASE),
}


def turn_away(request: HttpRequest, code: str) -> HttpResponse:
    kind, detail = _REASONS[code]
    is_buyer = request.path.startswith(BUYERS_PATHS)
    with speaking(get_language_from_request(request) if is_buyer else "en"):
        refusal = kind(code, str(detail), retry_after=3)
        response = (
            refusal_as_problem(refusal)
            if request.path.startswith(("/api/", "/healthz"))
            else come_back_later(refusal)
        )
    response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
    return response


def come_back_later(refusal: Refusal) -> HttpResponse:
    """Without the request, since its session is in the database."""
    body = render_to_string("site/unavailable.html", {"detail": refusal.detail})
    response = HttpResponse(
        body, status=refusal.status, headers={"Retry-After": refusal.retry_after}
    )
    add_never_cache_headers(response)
    return response
