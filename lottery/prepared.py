"""SQL for the few paths that a whole crowd takes at once.

The ORM spends longer writing a query than PostgreSQL spends running it, and PostgreSQL then plans
it afresh each time. These statements are written once, and planned once for each connection.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.backends.base.base import BaseDatabaseWrapper

M = TypeVar("M", bound=models.Model)


def plan_for_growth(connection: BaseDatabaseWrapper, **_: object) -> None:
    """For each new connection.

    PostgreSQL keeps the plans of these statements, of triggers and of foreign keys. A plan made
    while a table was small would go on reading all of it through the first minute of a rush.
    """
    connection.connection.execute("SET enable_seqscan = off; SET jit = off", prepare=False)


def run(sql: str, values: Sequence[Any] | Mapping[str, Any]) -> list[tuple[Any, ...]]:
    database = connections[DEFAULT_DB_ALIAS]
    database.ensure_connection()
    wrap = database.make_debug_cursor if database.queries_logged else database.make_cursor
    with database.wrap_database_errors:
        # Django's own cursors put the values into the text, so they can't be prepared.
        cursor = psycopg.Cursor(database.connection)
    wrap(cursor).execute(sql, values)  # type: ignore[arg-type]
    return cursor.fetchall() if cursor.rownumber is not None else []


class Columns(Generic[M]):
    """All of a model's columns, to put in a SELECT and then to read back as an instance."""

    def __init__(self, model: type[M], alias: str) -> None:
        self.model, self.alias = model, alias
        self.fields = model._meta.concrete_fields
        self.names = [field.attname for field in self.fields]
        self.encoded = [n for n, field in enumerate(self.fields) if hasattr(field, "from_db_value")]

    def __str__(self) -> str:
        return ", ".join(f'{self.alias}."{field.column}"' for field in self.fields)

    def take(self, row: list[Any]) -> M:
        """Uses up the front of `row`."""
        values = row[: len(self.names)]
        del row[: len(self.names)]
        for n in self.encoded:
            values[n] = self.fields[n].from_db_value(values[n], None, None)  # type: ignore[attr-defined]
        return self.model.from_db(DEFAULT_DB_ALIAS, self.names, values)
