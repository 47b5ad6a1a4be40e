"""What the worker's sweeps share."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

logger = logging.getLogger(__name__)


@contextmanager
def carrying_on(what: str, pk: int) -> Iterator[None]:
    """Logs a fault and swallows it, so that one row's fault doesn't hold up the others."""
    try:
        yield
    except Exception:
        logger.exception("%s %d failed", what, pk)


@contextmanager
def alone_at(job: str) -> Iterator[bool]:
    """False if another worker, or a sweep that has outlasted its interval, is doing this job."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(hashtext(%s))", [job])
        taken = cursor.fetchone()[0]
        try:
            yield taken
        finally:
            if taken:
                cursor.execute("SELECT pg_advisory_unlock(hashtext(%s))", [job])
