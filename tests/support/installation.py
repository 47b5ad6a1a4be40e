"""The product as a volunteer has it: the real command, on a data folder of its own."""

import http.client
import json
import os
import signal
import subprocess
import sys
import uuid
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psycopg
import pytest

from lottery.site import processes
from lottery.site.database.cluster import Cluster
from lottery.site.folder import DataFolder
from lottery.site.launcher import children
from tests.support.server import free_port, wait_for

CHECKOUT = Path(__file__).parents[2]
PATIENCE = 300
_PARTS = {"web": "granian", "worker": "lottery.site.workers", "beat": "beat"}


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self):
        return json.loads(self.body)


def ask(port, path, body=None, *, token=None, key=None, headers=None):
    """A GET, or with a body a POST, on loopback. The status is 0 if nothing whole came back."""
    sent = {"Content-Type": "application/json", **(headers or {})}
    sent |= {"Authorization": f"Bearer {token}"} if token else {}
    sent |= {"Idempotency-Key": key} if key else {}
    method, data = ("GET", None) if body is None else ("POST", json.dumps(body))
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        connection.request(method, path, data, sent)
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read())
    except (OSError, http.client.HTTPException):
        return Answer(0, http.client.HTTPMessage(), b"")
    finally:
        connection.close()


class Installation:
    def __init__(self, path, **environment):
        self.folder = DataFolder(path)
        self.cluster = Cluster(self.folder)
        self.port = free_port()
        self.program = [sys.executable, str(CHECKOUT / "manage.py")]
        self.log = path.parent / f"{path.name}.log"
        self.launcher = None
        self.patience = PATIENCE
        ours = ("CHASE_", "CELERY_", "DATABASE_URL", "DJANGO_", "PG")
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name == "CHASE_POSTGRES_BIN" or not name.startswith(ours)
        }
        mine = {"CHASE_DATA_DIR": str(path), "CHASE_WEB_PROCESSES": "1", "CHASE_DRAND_RELAYS": ""}
        # Nothing can listen there. A test that needs Stripe names its stand-in.
        mine["CHASE_STRIPE_API"] = "http://127.0.0.1:1"
        self.environment = inherited | mine | environment

    def run(self, *arguments, **environment):
        result = subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.environment | environment,
            cwd=self.log.parent,
            capture_output=True,
            text=True,
            timeout=self.patience,
        )
        assert "Traceback" not in result.stderr, result.stderr
        return result

    def succeeds(self, *arguments, **environment):
        result = self.run(*arguments, **environment)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def fails(self, *arguments, **environment):
        result = self.run(*arguments, **environment)
        assert result.returncode != 0, result.stdout
        return result.stderr

    def launch(self, *options):
        with self.log.open("w") as log:
            self.launcher = subprocess.Popen(
                [*self.program, "up", "--port", str(self.port), *options],
                env=self.environment,
                cwd=self.log.parent,
                stdout=log,
                stderr=log,
            )

    def up(self, *options):
        self.launch(*options)
        self.wait_to_say("Press Ctrl-C")
        return self

    def up_with_people(self):
        """The sample staff without the sample lottery, which is slow to make and to audit."""
        self.succeeds("migrate")
        self.succeeds("demo-accounts")
        return self.up()

    def wait_to_say(self, words):
        wait_for(lambda: words in self.said or self.launcher.poll() is not None, PATIENCE)
        assert words in self.said, self.said

    def wait_until_ready(self):
        wait_for(lambda: self.ask("/healthz").status == 200, PATIENCE)

    def stop(self, how=signal.SIGTERM):
        self.launcher.send_signal(how)
        return self.launcher.wait(PATIENCE)

    @property
    def said(self):
        return self.log.read_text()

    @property
    def users(self):
        return json.loads(self.folder.demo.read_text())["users"]

    def ask(self, path, body=None, **options):
        return ask(self.port, path, body, **options)

    def insist(self, path, body=None):
        """As the manager, and as a till does: the same request and key until it is answered."""
        options = {"token": self.users["manager"]["token"], "key": uuid.uuid4().hex}

        def answered():
            answer = self.ask(path, body, **options)
            return answer.status not in (0, 503) and answer

        answer = wait_for(answered, PATIENCE)
        assert answer.status in (200, 201), (path, answer.body, self.said)
        return answer.json()

    def sql(self, statement, *values):
        with self.cluster.in_use(), psycopg.connect(self.cluster.url) as connection:
            cursor = connection.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else None

    def processes(self, part=None):
        """Those of this installation alone: "web", "worker", "beat", "postgres", or all."""

        def belongs(process):
            if process.name().startswith("postgres"):
                return part in (None, "postgres") and process.cwd() == str(self.folder.postgres)
            marked = process.environ().get(children.MARK) == str(self.folder.path)
            return marked and (part is None or _PARTS.get(part) in process.cmdline())

        return processes.find(belongs)

    def listens_on(self):
        sockets = [each for web in self.processes("web") for each in web.net_connections()]
        return {each.laddr.ip for each in sockets if each.status == "LISTEN"}

    def kill(self, *parts):
        victims = [process for part in parts for process in self.processes(part)]
        assert processes.end(victims, signal.SIGKILL)
        return victims

    def cut_power(self):
        self.launcher.kill()
        self.launcher.wait()
        while self.processes():
            self.kill(None)

    def tidy(self):
        if self.launcher and self.launcher.poll() is None:
            self.launcher.terminate()
            # They would take seconds to stop by themselves.
            self.kill(*_PARTS)
            with suppress(subprocess.TimeoutExpired):
                self.launcher.wait(PATIENCE)
        if self.launcher:
            self.cut_power()
        else:
            self.kill("postgres")


@contextmanager
def installed(path, **environment):
    installation = Installation(path, **environment)
    try:
        yield installation
    finally:
        installation.tidy()


@pytest.fixture
def installation(tmp_path):
    with installed(tmp_path / "data") as made:
        yield made


@pytest.fixture
def spare(tmp_path):
    """Another computer, to restore on."""
    with installed(tmp_path / "spare") as made:
        yield made
