"""What runs around every request. Sales and public reads come through here, so it does little."""

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponsePermanentRedirect
from django.template.response import SimpleTemplateResponse
from django.urls import Resolver404, is_valid_path
from django.utils import translation
from django.utils.translation import gettext as _

from lottery.internals import Respond, route, with_error_pages
from lottery.languages import browsers_language
from lottery.web.problems import problem
from lottery.web.turning_away import after_outage

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "frame-ancestors 'none'; form-action 'self'"
)


def security_headers(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = respond(request)
        # A browser's own PDF viewer breaks under a policy meant for pages.
        if response.get("Content-Type") != "application/pdf":
            response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response["Permissions-Policy"] = "camera=(self), microphone=(), geolocation=()"
        return response

    return middleware


def share_with_any_origin(request: HttpRequest, response: HttpResponseBase) -> None:
    """Outside the view, so that another site can read a redirect, an outage or a crash too."""
    if (path := request.path_info).startswith("/api/"):
        match = request.resolver_match or is_valid_path(path) or is_valid_path(f"{path}/")
        if match and getattr(getattr(match.func, "view_class", None), "any_origin", False):
            response["Access-Control-Allow-Origin"] = "*"


def api_shortcut(respond: Respond) -> Respond:
    """The API takes tokens and never cookies, so it skips all the middleware below this one."""
    respond_to_api = with_error_pages(_call_api)

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith("/api/"):
            return respond(request)
        if "HTTP_ACCEPT_LANGUAGE" in request.META:
            with translation.override(browsers_language(request)):
                response = respond_to_api(request)
        else:
            response = respond_to_api(request)
        if isinstance(response, HttpResponse):
            response["Content-Length"] = len(response.content)
        return response

    return middleware


def _call_api(request: HttpRequest) -> HttpResponseBase:
    try:
        match = route(request)
    except Resolver404:
        if is_valid_path(f"{request.path_info}/"):
            address = request.get_full_path(force_append_slash=True)
            return HttpResponsePermanentRedirect(address, preserve_request=True)
        return problem(404, "not_found", _("There is no such route. See /api/v1/schema/."))
    try:
        response: HttpResponseBase = match.func(request, *match.args, **match.kwargs)
    except (OperationalError, InterfaceError) as error:
        return after_outage(request, error)
    return response.render() if isinstance(response, SimpleTemplateResponse) else response
