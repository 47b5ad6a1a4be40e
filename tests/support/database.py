import os
from datetime import timedelta
from functools import cache

import pytest
from django.db import connection, transaction
from django.test import TransactionTestCase

from lottery import clock as database_clock

# A rollback doesn't take a sequence back, so a test's ids depend on the tests before it. From here
# they all have six digits, and so sort and measure the same in any order of tests.
FIRST_ID = int(os.environ.get("FIRST_ID", 222_222))


_IS_MADE = pytest.StashKey[bool]()
_WORN = """
    SELECT bool_or(relpages > 0 OR pg_relation_size(oid) > 500000) FROM pg_class
    WHERE relname = ANY(%s)
"""


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker, pytestconfig):
    pytestconfig.stash[_IS_MADE] = True
    with django_db_blocker.unblock(), connection.cursor() as cursor:
        cursor.execute(
            "SELECT setval(oid, %s, false) FROM pg_class WHERE relkind = 'S' AND relname !~ %s",
            [FIRST_ID, "^(django|auth)_"],
        )


@cache
def _tables():
    return connection.introspection.django_table_names(only_existing=True, include_views=False)


def _past_the_triggers(*statements):
    """History refuses to be removed."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("; ".join(["SET LOCAL session_replication_role = replica", *statements]))


def _empty_the_tables(_test):
    """The lock waits for whatever a server is still doing."""
    _past_the_triggers(f"LOCK {', '.join(_tables())}", *(f"DELETE FROM {t}" for t in _tables()))


@pytest.fixture(scope="session", autouse=True)
def _quick_flush():
    """Django's own makes every table and index afresh, which takes longer than most tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", _empty_the_tables)
        yield


@pytest.fixture(scope="module", autouse=True)
def _fresh_tables(pytestconfig, django_db_blocker):
    """Dead rows and ANALYZE outlast a rollback, and would change the next file's plans."""
    yield
    if _IS_MADE in pytestconfig.stash and not connection.in_atomic_block:
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            cursor.execute(_WORN, [_tables()])
            if cursor.fetchone()[0]:
                _past_the_triggers(f"TRUNCATE {', '.join(_tables())} CASCADE")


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
