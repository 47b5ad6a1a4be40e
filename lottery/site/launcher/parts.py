"""The command lines of the web server, the worker and beat."""

import os
import resource
import sys
from contextlib import suppress

from lottery.site import environment

# Each web process holds up to 22 connections, and PostgreSQL allows 100 unless told otherwise.
MOST_WEB_PROCESSES = 3
MOST_CONNECTIONS = 16384


def web(host: str, port: int) -> list[str]:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    options = {
        "interface": "asginl",
        "host": host,
        "port": port,
        "workers": environment.number("CHASE_WEB_PROCESSES", min(cores, MOST_WEB_PROCESSES)),
        "backlog": 4096,
        # A live stream counts against this for as long as it is open.
        "backpressure": MOST_CONNECTIONS,
        # Nor does a stream ever finish, so stopping can't wait for them all.
        "workers-kill-timeout": 3,
        "log-level": "error",
    }
    given = [f"--{name}={value}" for name, value in options.items()]
    return [sys.executable, "-m", "granian", *given, "--no-ws", "lottery.site.asgi:application"]


def worker() -> list[str]:
    return [sys.executable, "-m", "lottery.site.workers"]


def beat() -> list[str]:
    return [sys.executable, "-m", "celery", "--quiet", "--app", "lottery.site.celery", "beat"]


def allow_many_connections() -> None:
    """macOS starts a program with 256 open files, and each phone takes one."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (MOST_CONNECTIONS * 2, 10240, hard):
        if 0 <= soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                return
