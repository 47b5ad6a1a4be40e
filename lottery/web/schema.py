"""The OpenAPI document. What all routes share is declared here, from each one's access rule."""

import re
import threading
from functools import cache
from typing import Any

from django.http import HttpResponse
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from lottery.accounts.models import Role
from lottery.web.access import Access
from lottery.web.api import LONGEST_KEY, Api

_PROBLEM = {
    "type": "object",
    "description": "An RFC 9457 problem document. Some codes add fields of their own.",
    "required": ["type", "title", "status", "code", "detail"],
    "properties": {
        "type": {"type": "string"},
        "title": {"type": "string"},
        "status": {"type": "integer"},
        "code": {"type": "string", "description": "Stable, for programs."},
        "detail": {"type": "string", "description": "What happened, and what to do."},
        "errors": {
            "type": "object",
            "description": "For bad input, the cause for each field.",
            "additionalProperties": {"type": "string"},
        },
    },
}
_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "The same key, route and body get the first successful answer again.",
    "schema": {"type": "string", "maxLength": LONGEST_KEY},
}
_ANY_ROUTE = {
    "400": "Bad input.",
    "404": "It doesn't exist, or is private to another organisation.",
    "409": "The state or the records forbid it.",
    "429": "Too many tries. See Retry-After.",
    "503": "The database can't be reached. Try again.",
}
_PRIVATE_ROUTE = {"401": "There is no valid token.", "403": "The token's role may not do this."}
_WRITE = {
    "413": "The request is too large.",
    "415": "The body has the wrong content type.",
    "422": "The Idempotency-Key was used for a different request.",
}


def declare_shared_parts(result: dict[str, Any], generator: Any, **context: Any) -> dict[str, Any]:
    components = result.setdefault("components", {})
    components.setdefault("schemas", {})["Problem"] = _PROBLEM
    views = {(_shape(path), method): view.cls for path, _re, method, view in generator.endpoints}
    tokens = sorted({view.own_token or "token" for view in views.values()})
    components["securitySchemes"] = {name: {"type": "http", "scheme": "bearer"} for name in tokens}
    for path, operations in result["paths"].items():
        for method, operation in operations.items():
            _declare(operation, views[_shape(path), method.upper()], method.upper())
    return result


def _shape(path: str) -> str:
    return re.sub(r"\{\w+\}", "{}", path)


def _declare(operation: dict[str, Any], view: type[Api], method: str) -> None:
    who, refusals = view.access.needs(method), dict(_ANY_ROUTE)
    if view.own_token:
        operation["security"] = [{}, {view.own_token: []}]
    else:
        operation["security"] = [] if who == "anyone" else [{"token": []}]
    if operation["security"]:
        refusals |= _PRIVATE_ROUTE
    if isinstance(who, Role):
        operation["x-role"] = who.value
    if method == "POST":
        refusals |= _WRITE
        operation.setdefault("parameters", []).append(_KEY)
    content = {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
    for status, description in sorted(refusals.items()):
        operation["responses"][status] = {"description": description, "content": content}


# The generator keeps its state on the views, so two threads can't run it at once.
_writing = threading.Lock()


@cache
def _document() -> bytes:
    schema = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return bytes(OpenApiJsonRenderer().render(schema))


class SchemaApi(Api):
    access = Access("anyone", "anyone")

    @extend_schema(summary="This document", responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> HttpResponse:
        with _writing:
            return HttpResponse(_document(), content_type="application/json")
