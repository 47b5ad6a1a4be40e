"""How the sweeps reach the worker on one machine, and when beat sends them."""

import json
import time
import uuid
from pathlib import Path
from typing import Any

from celery import beat
from kombu.transport import filesystem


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


class Channel(filesystem.Channel):
    @property
    def data_folder_in(self) -> str:
        """Made on demand, so that wiping the broker harms nothing."""
        folder = Path(self.transport_options["folder"])
        folder.mkdir(0o700, parents=True, exist_ok=True)
        return str(folder)

    @property
    def control_folder(self) -> Path:
        return Path(self.data_folder_in, "control")

    def _put(self, queue: str, payload: object, **kwargs: Any) -> None:  # type: ignore[override]
        """kombu writes in place, and a worker that reads half a message dies."""
        partial = Path(self.data_folder_in, f"{time.monotonic_ns():020}_{uuid.uuid4().hex}")
        try:
            partial.write_text(json.dumps(payload))
            partial.rename(f"{partial}.{queue}.msg")
        finally:
            partial.unlink(missing_ok=True)


class Transport(filesystem.Transport):
    Channel = Channel
