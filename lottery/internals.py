"""The undocumented parts of Django and DRF that speed needs. Check these first after an upgrade."""

from collections.abc import Callable
from functools import lru_cache
from typing import IO, Any

import psycopg
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.core.handlers.exception import convert_exception_to_response
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.urls import ResolverMatch, URLResolver, get_resolver
from rest_framework.serializers import Serializer

Respond = Callable[[HttpRequest], HttpResponseBase]


def resolve(path: str) -> ResolverMatch:
    """A crowd asks for the same few addresses, so each is looked up once."""
    return _resolve(get_resolver(), path)


@lru_cache(maxsize=4096)
def _resolve(resolver: URLResolver, path: str) -> ResolverMatch:
    return resolver.resolve(path)


def route(request: HttpRequest) -> ResolverMatch:
    request.resolver_match = resolve(request.path_info)
    return request.resolver_match


class Handler(BaseHandler):
    """Django's middleware and views, run in the caller's own thread."""

    resolve_request = staticmethod(route)

    def __init__(self) -> None:
        self.load_middleware()


def request_from(scope: dict[str, Any], body: IO[bytes]) -> HttpRequest:
    return ASGIRequest(scope, body)


def with_error_pages(respond: Respond) -> Respond:
    """As Django wraps each middleware: an exception becomes the site's 404 or 500."""
    return convert_exception_to_response(respond)  # type: ignore[return-value]


def sql_of(rows: QuerySet[Any, Any]) -> str:
    """With its constants written in, so that PostgreSQL can plan for them."""
    text, constants = rows.query.sql_with_params()
    return text % tuple(psycopg.sql.quote(each).replace("%", "%%") for each in constants)


def execute_prepared(sql: str, values: Any) -> psycopg.Cursor[Any]:
    """Django's own cursors put the values into the text, so they can't be prepared."""
    database = connections[DEFAULT_DB_ALIAS]
    database.ensure_connection()
    wrap = database.make_debug_cursor if database.queries_logged else database.make_cursor
    # A cursor that runs the same statement again keeps its adapters.
    cursors: dict[str, psycopg.Cursor[Any]] = vars(database).setdefault("prepared_cursors", {})
    if (cursor := cursors.get(sql)) is None or cursor.connection is not database.connection:
        with database.wrap_database_errors:
            cursor = cursors[sql] = psycopg.Cursor(database.connection)
    wrap(cursor).execute(sql, values)  # type: ignore[arg-type]
    return cursor


def connection_parameters() -> dict[str, Any]:
    """For a connection of psycopg's own to the same database."""
    return connection.get_connection_params() | {"cursor_factory": None, "context": None}


def declared_fields(serializer: Serializer[Any]) -> dict[str, Any]:
    return serializer._declared_fields
