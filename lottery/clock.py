"""The database owns time, so every process agrees on a deadline."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta

from django.db import connection, models

# A typed day outside these is a slip of the finger.
EARLIEST_DAY, LATEST_DAY = date(2000, 1, 1), date(2100, 12, 31)


class Clock(models.Func):
    """`clock_timestamp()`: the time now, where `now()` is when the transaction began."""

    template = "lottery_clock()"
    output_field = models.DateTimeField()


def now() -> datetime:
    with connection.cursor() as cursor:
        cursor.execute("SELECT lottery_clock()")
        moment: datetime = cursor.fetchone()[0]
    return moment


def in_this_century(day: date) -> bool:
    return EARLIEST_DAY.year <= day.year <= LATEST_DAY.year


@contextmanager
def shifted(by: timedelta) -> Iterator[None]:
    """Move this connection's clock, so that sample data can have a past."""
    _shift(f"{by.total_seconds():f} seconds")
    try:
        yield
    finally:
        _shift("")


def _shift(interval: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT set_config('chase.clock_shift', %s, false)", [interval])
