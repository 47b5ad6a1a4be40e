"""SQL for the few paths that a whole crowd takes at once.

The ORM spends longer writing a query than PostgreSQL spends running it, and PostgreSQL then plans
it afresh each time. These statements are written once, and planned once for each connection.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, reduce
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models.expressions import RawSQL

from lottery.internals import execute_prepared, sql_of

M = TypeVar("M", bound=models.Model)


def plan_for_growth(connection: BaseDatabaseWrapper, **_: object) -> None:
    """For the connections that take a rush.

    PostgreSQL keeps the plans of these statements, of triggers and of foreign keys. A plan made
    while a table was small would go on reading all of it through the first minute of a rush.
    """
    connection.connection.execute("SET enable_seqscan = off", prepare=False)


def run(sql: str, values: Sequence[Any] | Mapping[str, Any]) -> list[tuple[Any, ...]]:
    cursor = execute_prepared(sql, values)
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


def given(name: str) -> RawSQL:
    """Stands in a `Query` for a value that comes when it is run."""
    return RawSQL(f"%%({name})s", [])


class Query(Generic[M]):
    """A queryset that is turned into SQL once, with the rows that it selects as `related`.

    ORDER = Query(lambda: Order.objects.filter(token=given("token")), "week", "week__lottery")
    ORDER.first(token=token)
    """

    def __init__(
        self, rows: Callable[[], models.QuerySet[M]], *related: str, extras: Sequence[str] = ()
    ) -> None:
        """`extras` are the annotations to keep."""
        self.rows, self.extras = rows, extras
        self.paths = [path.split("__") for path in related]

    @cached_property
    def _columns(self) -> list[Columns[Any]]:
        model = self.rows().model
        return [Columns(reduce(_beyond, path, model), "") for path in [[], *self.paths]]

    @cached_property
    def sql(self) -> str:
        tables = zip([[], *self.paths], self._columns, strict=True)
        names = ["__".join([*path, name]) for path, columns in tables for name in columns.names]
        return sql_of(self.rows().values_list(*names, *self.extras))

    def all(self, **values: object) -> list[M]:
        return [self._instance(list(row)) for row in run(self.sql, values)]

    def first(self, **values: object) -> M | None:
        return next(iter(self.all(**values)), None)

    def _instance(self, row: list[Any]) -> M:
        found: M
        found, *others = [columns.take(row) for columns in self._columns]
        for (*way, name), other in zip(self.paths, others, strict=True):
            setattr(reduce(getattr, way, found), name, other if other.pk else None)
        vars(found).update(zip(self.extras, row, strict=True))
        return found


def _beyond(model: Any, name: str) -> Any:
    return model._meta.get_field(name).related_model
