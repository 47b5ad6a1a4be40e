"""Celery's broker on one machine: a folder of messages."""

import json
import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem


class Channel(filesystem.Channel):
    # For fanout, kombu keeps files that two processes starting together can read half written.
    supports_fanout = False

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
