"""The real web server, on the test database."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import quote

import psutil
import pytest
from django.db import connection


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} seconds"
        time.sleep(0.1)
    return result


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def database_url():
    db = {key: quote(str(value), safe="") for key, value in connection.settings_dict.items()}
    return "postgres://{USER}:{PASSWORD}@{HOST}:{PORT}/{NAME}".format(**db)


@contextmanager
def running(*arguments, **environment):
    """A Python module as a process on the test database, killed with its children at the end."""
    env = os.environ | {"DATABASE_URL": database_url(), "DJANGO_SETTINGS_MODULE": "tests.settings"}
    process = subprocess.Popen([sys.executable, "-m", *arguments], env=env | environment)
    try:
        yield process
    finally:
        if process.poll() is None:
            children = psutil.Process(process.pid).children(recursive=True)
            for each in [process, *children]:
                each.kill()
        process.wait()


@contextmanager
def worker_and_beat(folder, **environment):
    celery = ("celery", "--app", "lottery.site.celery")
    environment["CHASE_DATA_DIR"] = str(folder)
    with (
        running(*celery, "worker", "--pool", "threads", "--without-mingle", **environment),
        running(*celery, "beat", "--schedule", str(folder / "beat"), **environment),
    ):
        yield


@contextmanager
def web_server(**environment):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    options = f"--interface asginl --no-ws --log-level warning --port {port}".split()
    application = "lottery.site.asgi:application"
    with running("granian", *options, application, CHASE_PUBLIC_URL=url, **environment):
        wait_for(lambda: listening(port))
        yield url


@pytest.fixture(scope="session")
def _session_server(django_db_setup):
    with web_server() as url:
        yield url


@pytest.fixture
def server(transactional_db, _session_server, settings):
    """The address of the running site. The test's own writes are really committed."""
    settings.PUBLIC_URL = _session_server
    return _session_server
