"""One lottery's trouble, or the mail's, holds up no other lottery's scheduled draw."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import psutil
import psycopg
import pytest
from django.conf import settings
from django.db import connection

from draws.night import relays
from draws.schedule.sweep import run_schedules
from lottery import tasks
from lottery.outbox import delivery
from lottery.outbox.mail import send_later
from lottery.outbox.models import Mail
from lottery.site.celery import QUEUES, app
from lottery.sweeps import REST_SECONDS
from tests.draws.test_schedule import UNATTENDED, at
from tests.support.lotteries import SOFTWARE, start_game
from tests.support.races import at_once
from tests.support.server import database_url, running, wait_for, worker_and_beat
from tickets.tasks import poll_stripe

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def unattended(manager, clock):
    clock.set(at(1))

    def start(slug, rules=SOFTWARE):
        game = start_game(manager, slug, rules=rules, schedule=UNATTENDED)
        game.sell()
        return game

    return start


def state(game):
    return game.lottery.week(1).state


@contextmanager
def stuck(game):
    with psycopg.connect(database_url()) as other:
        other.execute("SELECT FROM lottery_lottery WHERE id = %s FOR UPDATE", [game.lottery.pk])
        yield


def test_a_locked_lottery_is_passed_over_and_drawn_once_it_is_free(unattended, clock, caplog):
    first, second = unattended("first"), unattended("second")
    clock.set(at(4))

    def impatient_sweep():
        connection.cursor().execute("SET lock_timeout = '50ms'")
        run_schedules()

    with stuck(first):
        at_once(impatient_sweep)
    assert (state(first), state(second)) == ("on_sale", "settled")
    assert [record.levelname for record in caplog.records] == ["WARNING"]
    run_schedules()
    assert state(first) == "settled"


def test_a_sweep_that_waits_for_a_relay_leaves_the_next_to_draw_the_others(
    unattended, clock, add_relay, monkeypatch
):
    monkeypatch.setattr(relays, "TIMEOUT_SECONDS", 600)
    relay = add_relay(instead=lambda asked: asked.server.closing.wait())
    waiting = unattended("waiting", SOFTWARE | {"ticket_method": "beacon"})
    other = unattended("other")
    clock.set(at(4, 0, 50))
    with ThreadPoolExecutor() as pool:
        pool.submit(at_once, run_schedules)
        try:
            wait_for(lambda: relay.asked)
            clock.set(at(4))
            run_schedules()
            assert (state(waiting), state(other), len(relay.asked)) == ("closed", "settled", 1)
        finally:
            relay.closing.set()


def test_a_sweep_that_outlasts_its_interval_takes_no_more_than_its_threads(monkeypatch):
    begun, finish = [], Event()
    monkeypatch.setattr(delivery, "send_due_mail", lambda: (begun.append(1), finish.wait(60)))
    most = 3
    with ThreadPoolExecutor(most) as pool:
        for _ in range(most):
            pool.submit(tasks.send_due_mail.apply)
        wait_for(lambda: len(begun) == most)
        tasks.send_due_mail.apply()
        assert len(begun) == most
        finish.set()
    tasks.send_due_mail.apply()
    assert len(begun) == most + 1


def test_a_sweep_that_nobody_uses_rests_and_then_looks_again(
    db, monkeypatch, django_assert_num_queries
):
    task = app.tasks[poll_stripe.name]
    monkeypatch.setattr(task, "rests_until", 0)
    for later, queries in ((0, 2), (0, 0), (REST_SECONDS, 2)):
        task.rests_until -= later
        with django_assert_num_queries(queries):
            task.apply()


@pytest.mark.parametrize("queue", ["draws", "mail"])
def test_each_sweep_that_people_wait_for_has_a_thread(queue):
    app.loader.import_default_modules()
    routes = settings.CELERY_TASK_ROUTES
    sweeps = [name for name in settings.CELERY_BEAT_SCHEDULE if routes[name]["queue"] == queue]
    assert 0 < sum(app.tasks[name].at_once for name in sweeps) <= QUEUES[queue].threads


def test_a_real_worker_and_beat_give_up_on_a_lock_and_then_draw(unattended, clock, tmp_path, capfd):
    game, said = unattended("stuck"), []
    clock.set(at(4))
    with worker_and_beat(tmp_path):
        with stuck(game):
            wait_for(lambda: said.append(capfd.readouterr().err) or "its lock" in "".join(said))
        wait_for(lambda: state(game) == "settled", 120)
    assert [event["type"] for event in game.proof()["events"]].count("drawn") == 1
    assert game.get("prizes")[0]["owed"] == "1.00"


def test_the_real_workers_draw_beside_a_silent_mail_server_and_replace_any_that_dies(
    unattended, clock, smtp, tmp_path
):
    game = unattended("drawn")
    for _ in range(20):
        send_later(organisation=None, recipient="pat@example.org", subject="Hello", text="Hello")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        environment = {
            "CHASE_DATA_DIR": str(tmp_path),
            "CHASE_MAIL_HOST": "127.0.0.1",
            "CHASE_MAIL_PORT": str(silent.getsockname()[1]),
        }
        with (
            running("lottery.site.workers", **environment) as parent,
            running("celery", "--app", "lottery.site.celery", "beat", **environment),
        ):
            wait_for(Mail.objects.filter(tries=1).exists)
            workers = psutil.Process(parent.pid).children()
            assert len(workers) == sum(capacity.processes for capacity in QUEUES.values())
            for worker in workers:
                worker.kill()
            clock.set(at(4))
            wait_for(lambda: state(game) == "settled")
    assert not Mail.objects.filter(state="sent").exists()
