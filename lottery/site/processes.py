"""Finding and ending processes by what they are, since a stored id goes stale."""

import time
from collections.abc import Callable
from contextlib import suppress

import psutil


def find(matches: Callable[[psutil.Process], bool]) -> list[psutil.Process]:
    found = []
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            if matches(process := psutil.Process(pid)):
                found.append(process)
    return found


def alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def end(processes: list[psutil.Process], signal: int, patience: float = 10) -> bool:
    """Signal them, and say whether all had gone within `patience` seconds."""
    for process in processes:
        with suppress(psutil.Error):
            process.send_signal(signal)
    deadline = time.monotonic() + patience
    while any(map(alive, processes)):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True
