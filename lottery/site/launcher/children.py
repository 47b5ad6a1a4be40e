"""The processes that the launcher keeps running."""

import os
import signal
import subprocess
import time
from contextlib import suppress

import psutil
from django.conf import settings

from lottery.site import processes
from lottery.site.folder import DataFolder

# Every child and grandchild carries this, so that a later launcher can tell its own orphans.
MARK = "CHASE_LAUNCHED_FOR"
STEADY_SECONDS = 30
LONGEST_PAUSE = 15


class Child:
    def __init__(self, name: str, command: list[str], environment: dict[str, str]) -> None:
        self.name = name
        self.command = command
        self.environment = environment
        self._pause = 0.0
        self.start()

    def start(self) -> None:
        self._started = time.monotonic()
        self.process = subprocess.Popen(
            self.command,
            env=self.environment,
            # Celery and Granian import from where they stand, so that must be our own code.
            cwd=settings.SITE_DIR.parents[1],
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        )

    def stop(self) -> None:
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(LONGEST_PAUSE)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def needs_restart(self) -> bool:
        """One that keeps dying is started less and less often."""
        return self.process.poll() is not None and time.monotonic() >= self._started + self._pause

    def restart(self) -> None:
        steady = time.monotonic() > self._started + STEADY_SECONDS
        self._pause = 0 if steady else min(self._pause * 2 + 1, LONGEST_PAUSE)
        # Granian's own workers outlive it, and would go on holding the port.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.start()


def end_all(folder: DataFolder, *, but: Child | None = None) -> int:
    """Stop whatever any launcher of this folder has started, and count it."""

    def marked(process: psutil.Process) -> bool:
        if but and os.getsid(process.pid) == but.process.pid:
            return False
        return process.pid != os.getpid() and process.environ().get(MARK) == str(folder.path)

    found = processes.find(marked)
    processes.end(found, signal.SIGTERM, patience=6)
    processes.end(processes.find(marked), signal.SIGKILL)
    return len(found)
