"""The first middleware: who is really asking, over what, and what to log of it."""

import logging
import time
from collections.abc import Callable
from functools import partial
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponseBase
from django.http.request import split_domain_port

from lottery.site.health import probes
from lottery.web.address import reach
from lottery.web.groups import Pending
from lottery.web.middleware import share_with_any_origin

_FORWARDED = ("HTTP_X_FORWARDED_FOR", "HTTP_X_FORWARDED_PROTO")
# A key of `request.META`.
ORIGIN_AS_SENT = "chase.origin"
HSTS_SECONDS = 180 * 24 * 3600

logger = logging.getLogger("lottery.requests")


class FrontDoor:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        began = time.monotonic()
        forwarded = _believe_only_proxies(request)
        in_hall = settings.SECURE_SSL_REDIRECT and not forwarded and _in_hall(request)
        if in_hall:
            # Only until process_view, so that SecurityMiddleware doesn't send it to HTTPS.
            request.is_secure = lambda: True  # type: ignore[method-assign]
        response = self.get_response(request)
        share_with_any_origin(request, response)
        if in_hall:
            del response["Strict-Transport-Security"]
            for cookie in response.cookies.values():
                cookie["secure"] = ""
        elif forwarded and _is_https_by_choice(request):
            response.setdefault("Strict-Transport-Security", f"max-age={HSTS_SECONDS}")
            for cookie in response.cookies.values():
                cookie["secure"] = True
        if logger.isEnabledFor(logging.INFO):
            if isinstance(response, Pending):
                response.when_answered = partial(_log, request, began)
            else:
                _log(request, began, response)
        return response

    def process_view(self, request: HttpRequest, *_: object) -> None:
        vars(request).pop("is_secure", None)
        # Django reads its trusted origins once, and the operator may have changed the address.
        # This host's own HTTPS counts too, or a proxy that isn't yet trusted would stop every form.
        if (origin := request.META.get("HTTP_ORIGIN")) and not request.path.startswith("/api/"):
            host, request.META[ORIGIN_AS_SENT] = request.get_host(), origin
            if origin in (settings.PUBLIC_URL, f"https://{host}"):
                request.META["HTTP_ORIGIN"] = f"{request.scheme}://{host}"

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponseBase | None:
        if not isinstance(error, OperationalError | InterfaceError):
            return None
        return probes.unavailable(request, error)


def _is_https_by_choice(request: HttpRequest) -> bool:
    """An https address from the operator's page redirects nothing, so a wrong one traps nobody."""
    is_chosen = settings.PUBLIC_URL.startswith("https:") and not settings.SECURE_SSL_REDIRECT
    return is_chosen and request.is_secure()


def _log(request: HttpRequest, began: float, response: HttpResponseBase) -> None:
    milliseconds = round((time.monotonic() - began) * 1000)
    facts = {"request": request, "status_code": response.status_code, "ms": milliseconds}
    logger.info("Request", extra=facts)


def _believe_only_proxies(request: HttpRequest) -> bool:
    """Anyone can send these headers, so they count only from a configured proxy."""
    meta = request.META
    if not _is_proxy(meta.get("REMOTE_ADDR", "")):
        for header in _FORWARDED:
            meta.pop(header, None)
        return False
    # Each proxy adds its own caller at the end. What comes before that is the caller's say-so.
    for caller in reversed(meta.get("HTTP_X_FORWARDED_FOR", "").split(",")):
        try:
            meta["REMOTE_ADDR"] = str(ip_address(caller.strip()))
        except ValueError:
            break
        if not _is_proxy(meta["REMOTE_ADDR"]):
            break
    return any(header in meta for header in _FORWARDED)


def _is_proxy(caller: str) -> bool:
    if not settings.TRUSTED_PROXIES:
        return False
    try:
        number = ip_address(caller)
    except ValueError:
        return False
    number = getattr(number, "ipv4_mapped", None) or number
    return any(number in network for network in settings.TRUSTED_PROXIES)


def _in_hall(request: HttpRequest) -> bool:
    """Plain HTTP, from a private network, straight to this machine's own name or number."""
    try:
        host, _port = split_domain_port(request.get_host())
    except DisallowedHost:
        return False
    return (
        not request.is_secure()
        and host != urlsplit(settings.PUBLIC_URL).hostname
        and "anywhere" not in (reach(host), reach(request.META.get("REMOTE_ADDR", "")))
    )
