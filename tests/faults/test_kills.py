"""Kill each part of the real running stack, while selling and in the middle of each step."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from tests.faults.night import PATIENCE, STEPS, Night
from tests.support.server import wait_for

pytestmark = pytest.mark.slow


def kill_broker(site):
    """On one machine the broker is a folder, and beat feeds it."""
    shutil.rmtree(site.folder.broker, ignore_errors=True)
    assert site.kill("beat")


def kill_all(site):
    shutil.rmtree(site.folder.broker, ignore_errors=True)
    assert site.kill("web", "worker", "beat", "postgres")


def cut_power(site):
    site.cut_power()
    site.up()


FAULTS = {
    "web": lambda site: site.kill("web"),
    "worker": lambda site: site.kill("worker"),
    "postgres": lambda site: site.kill("postgres"),
    "broker": kill_broker,
    "all at once": kill_all,
    "power cut": cut_power,
}


def wait_until_whole(site):
    site.wait_until_ready()
    wait_for(lambda: site.processes("worker") and site.processes("beat"), PATIENCE)


def wait_for_a_sweep(site):
    ask = "SELECT at FROM lottery_pulse WHERE name = 'worker'"
    before = site.sql(ask)
    wait_for(lambda: threading.Event().wait(1) or site.sql(ask) != before, PATIENCE)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_while_selling_loses_and_doubles_nothing(site, fault):
    night = Night(site)
    with night.selling():
        night.wait_for_sales()
        wait_until_whole(site)
        assert FAULTS[fault](site) != []
        night.wait_for_sales()
    assert night.play(1)["state"] == "settled"
    night.check()
    wait_for_a_sweep(site)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_inside_each_step_of_a_draw_never_draws_twice(site, fault):
    night = Night(site)
    night.sell()
    for step in STEPS:
        wait_until_whole(site)
        # A step writes the activity log after the journal, so this stops it half done.
        with ThreadPoolExecutor(1) as host, psycopg.connect(site.cluster.url) as blocker:
            blocker.execute("LOCK lottery_activity IN EXCLUSIVE MODE")
            answer = host.submit(night.step, step, 1)
            waiting = "SELECT FROM pg_locks WHERE NOT granted AND locktype = 'relation'"
            wait_for(lambda: blocker.execute(waiting).rowcount, PATIENCE)  # noqa: B023
            assert FAULTS[fault](site) != []
            blocker.close()
            answer.result()
    assert night.get()["previous"]["state"] == "settled"
    assert night.play(2)["state"] == "settled"
    night.check()


def test_a_power_cut_just_after_each_step_is_answered_keeps_that_answer(site):
    night = Night(site)
    night.sell()
    for step in STEPS:
        told = night.step(step, 1)
        cut_power(site)
        advice = ("blockers", "warnings")
        assert night.get("weeks/1/") == {key: told[key] for key in told if key not in advice}
    night.check()


def test_the_logs_of_a_bad_night_hold_no_secret_and_no_buyer(site):
    night = Night(site)
    buyer = {"bundle": 1, "name": "Sample Quixote", "contact": "quixote@example.org"}
    receipt = site.insist(f"{night.url}sales/", buyer)["receipt_url"].split(str(site.port))[1]
    site.kill("postgres")
    site.ask(receipt)
    site.insist(f"{night.url}sales/", buyer)
    logs = site.said + "".join(log.read_text() for log in site.folder.run.glob("*.log"))
    assert "PostgreSQL stopped. Starting it again." in logs
    for private in ("Quixote", "quixote@", receipt.split("/")[2], site.users["manager"]["token"]):
        assert private not in logs
