"""What the worker's sweeps share."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Semaphore

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from psycopg.errors import LockNotAvailable

# A sweep's answer where nobody has switched its feature on. The worker then rests it for a while,
# since the database connection that each run opens costs more than the run.
UNUSED = "unused"
REST_SECONDS = 15

logger = logging.getLogger(__name__)
_places: dict[str, Semaphore] = {}


@contextmanager
def carrying_on(what: str, pk: int) -> Iterator[None]:
    """Logs a fault and swallows it, so that one row's fault doesn't hold up the others."""
    try:
        yield
    except Exception as error:
        if isinstance(error.__cause__, LockNotAvailable):
            logger.warning("%s %d is left for the next sweep: something holds its lock", what, pk)
        else:
            logger.exception("%s %d failed", what, pk)


@contextmanager
def room_for(job: str, at_once: int = 1) -> Iterator[bool]:
    """False if so many of this process's threads are already doing this job."""
    places = _places.setdefault(job, Semaphore(at_once))
    taken = places.acquire(blocking=False)
    try:
        yield taken
    finally:
        if taken:
            places.release()


@contextmanager
def alone_at(job: str, on: BaseDatabaseWrapper | None = None) -> Iterator[bool]:
    """False if another worker, or a sweep that has outlasted its interval, is doing this job."""
    with (on or connection).cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(hashtext(%s))", [job])
        taken = cursor.fetchone()[0]
        try:
            yield taken
        finally:
            if taken:
                cursor.execute("SELECT pg_advisory_unlock(hashtext(%s))", [job])
