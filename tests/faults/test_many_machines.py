"""The topology of docker-compose.yml, doubled, as plain processes on loopback."""

import http.client
import itertools
import json
import shutil
import signal
import subprocess
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta

import psutil
import psycopg
import pytest

from lottery.site import processes
from lottery.site.database.cluster import Cluster
from lottery.site.folder import DataFolder
from tests.faults.night import PATIENCE, Night
from tests.support.installation import CHECKOUT, Installation, ask
from tests.support.server import free_port, listening, wait_for

pytestmark = pytest.mark.slow


class Machines(Installation):
    """Requests take turns between the two web servers, as behind a load balancer."""

    def __init__(self, home):
        self.database = Cluster(DataFolder(home / "external"))
        self.redis_port, self.ports = free_port(), [free_port(), free_port()]
        super().__init__(
            home / "first",
            DATABASE_URL=self.database.url,
            CELERY_BROKER_URL=f"redis://127.0.0.1:{self.redis_port}/0",
            CHASE_SECRET_KEY="shared by every machine",
            CHASE_LOG_LEVEL="info",
        )
        self.turns = itertools.cycle(self.ports)
        self.parts = {}

    def start(self, name):
        kind, _, number = name.partition(" ")
        if kind == "redis":
            program = shutil.which("redis-server") or "valkey-server"
            command = [program, "--bind", "127.0.0.1", "--port", str(self.redis_port), "--save", ""]
        else:
            command = [*self.program, "serve", kind, "--port", str(self.ports[int(number)])]
        # No two parts share a disk.
        own = {"CHASE_DATA_DIR": str(self.log.with_name(name))}
        with self.log.open("a") as log:
            self.parts[name] = subprocess.Popen(
                command, env=self.environment | own, cwd=CHECKOUT, stdout=log, stderr=log
            )

    def end(self, name):
        part = psutil.Process((process := self.parts.pop(name)).pid)
        processes.end([part, *part.children(recursive=True)], signal.SIGKILL)
        process.wait()

    def end_all(self):
        for name in list(self.parts):
            self.end(name)

    def ask(self, path, body=None, **options):
        return ask(next(self.turns), path, body, **options)

    def sql(self, statement, *values):
        with psycopg.connect(self.database.url) as connection:
            return connection.execute(statement, values).fetchall()


@pytest.fixture(scope="module")
def machines(tmp_path_factory):
    site = Machines(tmp_path_factory.mktemp("machines"))
    with ExitStack() as stack:
        stack.enter_context(site.database.in_use())
        stack.callback(site.end_all)
        site.succeeds("migrate")
        site.succeeds("demo-accounts")
        site.start("redis")
        for kind, number in itertools.product(("web", "worker", "beat"), "01"):
            site.start(f"{kind} {number}")
        for port in site.ports:
            wait_for(lambda: ask(port, "/healthz").status == 200, PATIENCE)  # noqa: B023
        yield site


def watch(port, path, token=None):
    """Each body that a live stream sends."""
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request(
            "GET", path, headers={"Authorization": f"Bearer {token}"} if token else {}
        )
        for line in itertools.islice(connection.getresponse(), 200):
            if line.startswith(b"data: "):
                yield json.loads(line[6:])


def scheduled_night(machines):
    """An unattended draw, whose deadline is brought forward to now once it has tickets."""
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    schedule = {"repeat": "weekly", "first_day": f"{tomorrow:%F}", "time": "20:00"}
    rules = {"ticket_method": "server", "card_method": "server"}
    night = Night(machines, rules=rules, schedule=schedule | {"unattended": True})
    night.sell()
    machines.sql(
        "UPDATE lottery_week SET closes_at = now(), draws_at = now()"
        " WHERE lottery_id = (SELECT id FROM lottery_lottery WHERE slug = %s) RETURNING id",
        night.slug,
    )
    return night


def assert_drawn_once(night):
    wait_for(lambda: night.get("weeks/1/")["state"] == "settled", PATIENCE)
    kinds = [event["type"] for event in night.get("proof.json")["events"]]
    assert kinds == ["opened", "sealed", "drawn", "picked", "revealed", "settled"]


def test_sales_through_both_servers_share_one_run_of_numbers(machines):
    night = Night(machines)
    with night.selling(tills=6):
        night.wait_for_sales(100)
        machines.end("web 0")
        night.wait_for_sales(30)
        machines.start("web 0")
        wait_for(lambda: ask(machines.ports[0], "/healthz").status == 200, PATIENCE)
    night.play(1)
    night.check()


def test_a_retry_on_the_other_server_is_the_same_sale(machines):
    night, token = Night(machines), machines.users["seller"]["token"]
    first, second = (
        ask(port, f"{night.url}sales/", {"bundle": 3}, token=token, key="once").json()
        for port in machines.ports
    )
    assert (first, night.get()["tickets"]) == (second, 3)


def test_a_screen_on_one_server_sees_a_sale_on_the_other(machines):
    night, token = Night(machines), machines.users["seller"]["token"]
    with closing(watch(machines.ports[0], f"{night.url}live/")) as screen:
        assert next(screen)["tickets"] == 0
        ask(machines.ports[1], f"{night.url}sales/", {"bundle": 3}, token=token)
        assert next(screen)["tickets"] == 3


def test_a_card_table_is_played_across_both_servers(machines):
    one, other = machines.ports
    table = f"/api/v1/games/tables/{machines.insist('/api/v1/games/tables/', {})['code']}/"
    phones = {}
    for name, port in (("Ann", one), ("Ben", other)):
        seated = ask(port, f"{table}join/", {"name": name, "accept": True, "adult": True}).json()
        phones[name] = port, seated["token"]
    dealt = machines.insist(f"{table}deal/", {})
    [mover] = [seat["name"] for seat in dealt["seats"] if seat["id"] == dealt["turn"]]
    port, token = phones.pop(mover)
    [(watchers_port, watchers_token)] = phones.values()
    with closing(watch(watchers_port, f"{table}live/", watchers_token)) as phone:
        assert next(phone)["step"] == dealt["step"]
        move = {"step": dealt["step"], "action": "stand"}
        moved = ask(port, f"{table}moves/", move, token=token).json()
        assert next(phone)["step"] == moved["step"] > dealt["step"]
    assert ask(watchers_port, f"{table}moves/", move, token=token).status == 409


def test_two_beats_and_two_workers_cause_one_draw(machines):
    nights = [scheduled_night(machines) for _ in range(5)]
    for night in nights:
        assert_drawn_once(night)
    nights[0].check()
    assert all(part.poll() is None for part in machines.parts.values())


def test_a_draw_that_fell_due_while_redis_was_dead_happens_once_it_is_back(machines):
    machines.end("redis")
    night = scheduled_night(machines)
    Night(machines).play(1)
    machines.start("redis")
    wait_for(lambda: listening(machines.redis_port))
    assert_drawn_once(night)
    night.check()


def test_each_part_logs_json_and_the_compose_health_check_passes(machines):
    wait_for(lambda: machines.run("status", "worker").returncode == 0, PATIENCE)
    logged = [json.loads(line) for line in machines.said.splitlines() if line.startswith("{")]
    assert all({"at", "level", "logger", "message"} <= line.keys() for line in logged)
    assert logged
    assert "Traceback" not in machines.said
