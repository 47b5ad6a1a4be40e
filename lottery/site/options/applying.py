"""Each process takes up what was saved, so that a change needs no restart."""

import threading
import time
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import Error as DatabaseError
from django.db import connection

from lottery.site.options import store, values

LOOK_EVERY_SECONDS = 1
FIRST_LOOK_SECONDS = 2

_turns = threading.Lock()
# Only what differs from this is set, which leaves alone whatever another settings module chose.
_applied: dict[str, Any] = dict(settings.OPTIONS_AT_START)


def refresh() -> None:
    with _turns:
        given = values.under_environment(store.saved())
        for reader in values.READERS:
            # What another release saved, and this one can't read, mustn't stop the app.
            with suppress(ImproperlyConfigured):
                for name, value in reader(given).items():
                    if _applied[name] != value:
                        _applied[name] = value
                        setattr(settings, name, value)


def refresh_if_possible() -> None:
    """The database may be away, or not yet migrated. What was last read then stands."""
    try:
        refresh()
    except (DatabaseError, OSError):
        connection.close()


def follow() -> None:
    """On a thread of its own, so that no request pays for it. It waits a while for a first look."""
    looked = threading.Event()

    def look() -> None:
        while True:
            refresh_if_possible()
            looked.set()
            time.sleep(LOOK_EVERY_SECONDS)

    threading.Thread(target=look, name="settings", daemon=True).start()
    looked.wait(FIRST_LOOK_SECONDS)
