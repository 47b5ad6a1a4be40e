"""Reading a lottery's records as they stood at one moment, while sales go on."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction

from lottery.weeks.models import Lottery


@contextmanager
def one_moment(lottery: Lottery) -> Iterator[None]:
    """Takes no lock. A caller that is already in a transaction must hold the lottery instead."""
    nested = connection.in_atomic_block
    with transaction.atomic(), connection.cursor() as cursor:
        if not nested:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        # These read whole tables, and every cursor is read to its end.
        cursor.execute(
            "SET LOCAL enable_seqscan = on; SET LOCAL work_mem = '32MB';"
            " SET LOCAL cursor_tuple_fraction = 1"
        )
        lottery.refresh_from_db()
        yield


def fetch(sql: str, **parameters: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall())
