"""What Django shows when no view answers. None of it needs the database, which may be the fault."""

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from lottery.web.problems import problem


def _answer(request: HttpRequest, status: int, code: str, detail: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return problem(status, code, detail)
    page = render_to_string("refused.html", {"status": status, "detail": detail})
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = _("The request was too large or couldn't be read. Go back and try again.")
    return _answer(request, 400, "invalid", detail)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _answer(request, 403, "forbidden", _("You don't have permission to do that."))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = _(
        "That form has expired, so nothing was changed. Go back, reload the page and try again. "
        "This site needs cookies to accept a form."
    )
    return _answer(request, 403, "forbidden", detail)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _answer(request, 404, "not_found", _("There is nothing at this address."))


def server_error(request: HttpRequest) -> HttpResponse:
    detail = _("The fault is ours. Wait a moment, then check whether it went through.")
    return _answer(request, 500, "server_error", detail)
