"""Errors of the API, as RFC 9457 problem documents."""

from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import Http404, JsonResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from rest_framework.exceptions import APIException, UnsupportedMediaType, ValidationError

from lottery.errors import Refusal, Unavailable
from lottery.health import disk

_CODES = {400: "invalid", 401: "unauthenticated", 403: "forbidden", 404: "not_found"}
_DISK_FULL, _LOCK_TIMEOUT, _STATEMENT_TIMEOUT = "53100", "55P03", "57014"
NO_DATABASE = gettext_lazy(
    "The database isn’t answering. Wait a moment, then send the same thing again."
)


def problem(status: int, code: str, detail: str, **extra: Any) -> JsonResponse:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
    response = JsonResponse(
        body | {"code": code, "detail": detail} | extra,
        status=status,
        content_type="application/problem+json",
    )
    if status == HTTPStatus.UNAUTHORIZED:
        response["WWW-Authenticate"] = "Bearer"
    return response


def as_problem(error: Exception, context: object = None) -> JsonResponse | None:
    if isinstance(error, Refusal):
        return refusal_as_problem(error)
    if isinstance(error, ValidationError):
        return _invalid(dict(_field_errors(error.detail)))
    if isinstance(error, RequestDataTooBig):
        detail = _("Send at most %d bytes.") % (settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0)
        return problem(413, "too_large", detail)
    if isinstance(error, UnsupportedMediaType):
        detail = _("Set the Content-Type that the schema gives, usually application/json.")
        return problem(415, "unsupported_media_type", detail)
    if isinstance(error, APIException):
        code = _CODES.get(error.status_code, error.default_code)
        return problem(error.status_code, code, str(error.detail))
    if isinstance(error, Http404):
        return problem(404, "not_found", _("There is nothing at this address."))
    return None


def outage(error: Exception) -> Unavailable:
    """What to tell someone whose request the database couldn't take."""
    cause = getattr(error.__cause__, "sqlstate", None)
    if cause in (_LOCK_TIMEOUT, _STATEMENT_TIMEOUT):
        detail = _(
            "This lottery is held up by other work, so nothing was done."
            " Wait a moment, then send the same thing again."
        )
        return Unavailable("busy", detail, retry_after=3)
    if cause == _DISK_FULL or disk.is_full():
        detail = _("The server’s disk is full. Free some space, then send the same thing again.")
        return Unavailable("disk_full", detail, retry_after=3)
    return Unavailable("unavailable", str(NO_DATABASE), retry_after=3)


def refusal_as_problem(refusal: Refusal) -> JsonResponse:
    if refusal.field and refusal.status == HTTPStatus.BAD_REQUEST:
        return _invalid({refusal.field: refusal.detail})
    response = problem(refusal.status, refusal.code, refusal.detail, **refusal.extra)
    if refusal.retry_after is not None:
        response["Retry-After"] = str(refusal.retry_after)
    return response


def _invalid(errors: dict[str, str]) -> JsonResponse:
    detail = " ".join(f"{field}: {message}" for field, message in errors.items())
    return problem(400, "invalid", detail, errors=errors)


def _field_errors(detail: Any, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(detail, list) and all(isinstance(item, str) for item in detail):
        yield path or "body", " ".join(detail)
    elif isinstance(detail, str):
        yield path or "body", detail
    else:
        for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
            name = path if key == "non_field_errors" else f"{path}.{key}".lstrip(".")
            yield from _field_errors(inner, name)
