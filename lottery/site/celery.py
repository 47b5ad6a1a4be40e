import os
import time
import warnings
from typing import Any, NamedTuple

from celery import Celery, Task, signals
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from kombu import Exchange, Queue

from lottery.sweeps import REST_SECONDS, UNUSED, room_for

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lottery.site.settings")
# Django's checks are for whoever changes the code, and import every page.
os.environ.setdefault("CELERY_SKIP_CHECKS", "true")

# Its warning to root is about pickled messages, and only JSON is accepted here.
warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")


class Capacity(NamedTuple):
    threads: int
    processes: int = 1
    niceness: int = 0


# CELERY_TASK_ROUTES says which task takes which. Each thread at work holds a database connection.
# Draws, mail and cards have a thread for each sweep that can run, so none waits for another.
QUEUES = {
    "draws": Capacity(threads=6, processes=2),
    "mail": Capacity(threads=6),
    # It takes lotteries' locks, so at a low priority it would keep the till waiting.
    "cards": Capacity(threads=9),
    "exports": Capacity(threads=2, niceness=10),
    "housekeeping": Capacity(threads=3, niceness=10),
}
LOCK_SECONDS = 2


class BoundedTask(Task):  # type: ignore[type-arg]
    """A sweep that outlasts its interval takes no more threads than its `at_once`."""

    at_once = 1
    rests_until = 0.0

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self.request.called_directly or self.name not in app.conf.beat_schedule:
            return self.run(*args, **kwargs)
        from lottery.site.options import applying

        with room_for(self.name, self.at_once) as room:
            if room and time.monotonic() >= self.rests_until:
                applying.refresh()
                if self.run(*args, **kwargs) == UNUSED:
                    self.rests_until = time.monotonic() + REST_SECONDS
        return None


app = Celery("chase-the-ace", task_cls=BoundedTask)
app.config_from_object("django.conf:settings", namespace="CELERY")
# A worker that is told of no queue takes from all of these.
app.add_defaults(lambda: {"task_queues": [Queue(name, Exchange(name), name) for name in QUEUES]})
app.autodiscover_tasks()


@signals.setup_logging.connect
def _keep_our_logging(**_: object) -> None:
    """Celery sets up its own logs unless something answers this."""


@signals.worker_init.connect
def _limit_connections(**_: object) -> None:
    connection_created.connect(_wait_briefly_for_locks)


def _wait_briefly_for_locks(connection: BaseDatabaseWrapper, **_: object) -> None:
    """A sweep passes over what someone else has locked, and the next one tries again."""
    connection.connection.execute(f"SET lock_timeout = '{LOCK_SECONDS}s'", prepare=False)
