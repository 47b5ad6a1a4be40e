"""How much room the data has. PostgreSQL's own errors often don't say that it has run out."""

import shutil

from django.conf import settings

MEGABYTE = 2**20
# Room for PostgreSQL's next log segment.
LEAST_MEGABYTES = 20


def free_megabytes() -> int:
    folder = next(path for path in (settings.DATA_DIR, *settings.DATA_DIR.parents) if path.exists())
    return shutil.disk_usage(folder).free // MEGABYTE


def is_full() -> bool:
    return free_megabytes() < LEAST_MEGABYTES
