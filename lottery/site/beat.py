import time
from typing import Any

from celery import beat


class Scheduler(beat.Scheduler):
    """Sends each sweep at once and then at its interval, by a clock that can't jump.

    Celery's own waits a whole interval first, which a laptop may never stay on for. It also keeps
    a file that a power cut can corrupt, and stalls for as long as the clock was put back.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.due: dict[str, float] = {}

    def tick(self, *args: Any, **kwargs: Any) -> float:
        for name, entry in self.schedule.items():
            if self.due.get(name, 0) <= time.monotonic():
                self.due[name] = time.monotonic() + entry.schedule.seconds  # type: ignore[union-attr]
                self.apply_entry(entry, producer=self.producer)
        return max(0, min(self.due.values()) - time.monotonic())
