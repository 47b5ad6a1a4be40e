from datetime import timedelta

import pytest
from django.db import connection
from django.db.backends.postgresql.operations import DatabaseOperations

from lottery import clock as database_clock


@pytest.fixture(scope="session", autouse=True)
def _flush_past_the_triggers():
    """History refuses TRUNCATE, so the flush between tests switches triggers off."""
    flush = DatabaseOperations.execute_sql_flush

    def without_triggers(self, statements):
        flush(self, ["SET LOCAL session_replication_role = replica", *statements])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(DatabaseOperations, "execute_sql_flush", without_triggers)
        yield


class Clock:
    """Moves the test database's clock, for every process that uses it. It keeps ticking."""

    def __init__(self):
        self.offset = timedelta()
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_get_functiondef('lottery_clock'::regproc)")
            self.definition = cursor.fetchone()[0]

    def advance(self, **amount):
        self.offset += timedelta(**amount)
        moved = f"clock_timestamp() + interval '{self.offset.total_seconds():f} seconds'"
        self.define(self.definition.replace("clock_timestamp()", moved))

    def set(self, moment):
        self.advance(seconds=(moment - database_clock.now()).total_seconds())

    def define(self, sql):
        with connection.cursor() as cursor:
            cursor.execute(sql)


@pytest.fixture
def clock(db):
    moved = Clock()
    yield moved
    if not connection.in_atomic_block:
        moved.define(moved.definition)
