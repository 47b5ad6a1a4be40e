import os
import warnings
from typing import Any, NamedTuple

from celery import Celery, Task, signals
from kombu import Exchange, Queue

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lottery.site.settings")
# Django's checks are for whoever changes the code, and import every page.
os.environ.setdefault("CELERY_SKIP_CHECKS", "true")

# Its warning to root is about pickled messages, and only JSON is accepted here.
warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")


class Capacity(NamedTuple):
    threads: int
    niceness: int = 0


# CELERY_TASK_ROUTES says which task takes which. Each thread at work holds a database connection.
QUEUES = {
    "draws": Capacity(threads=5),
    "mail": Capacity(threads=4),
    "exports": Capacity(threads=2, niceness=10),
    "housekeeping": Capacity(threads=3, niceness=10),
}
_sweeping: dict[str, object] = {}


class OneAtATime(Task):  # type: ignore[type-arg]
    """A sweep that outlasts its interval isn't started again beside itself, on every thread."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self.request.called_directly or self.name not in app.conf.beat_schedule:
            return self.run(*args, **kwargs)
        if _sweeping.setdefault(self.name, this := object()) is not this:
            return None
        try:
            return self.run(*args, **kwargs)
        finally:
            del _sweeping[self.name]


app = Celery("chase-the-ace", task_cls=OneAtATime)
app.config_from_object("django.conf:settings", namespace="CELERY")
# A worker that is told of no queue takes from all of these.
app.add_defaults({"task_queues": [Queue(name, Exchange(name), name) for name in QUEUES]})
app.autodiscover_tasks()


@signals.setup_logging.connect
def _keep_our_logging(**_: object) -> None:
    """Celery sets up its own logs unless something answers this."""
