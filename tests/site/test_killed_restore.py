"""A restore that is killed can be run again, and until then nothing starts on what it left."""

import signal
import subprocess
import sys
import threading
import zipfile

import pytest

from lottery.site.backups import progress
from tests.site import kept_backups
from tests.support.installation import CHECKOUT, PATIENCE

BACKUP = kept_backups.FILES[0]
DYING = """
import os, signal, sys, django
from unittest import mock
from lottery.site import cli
django.setup()
mock.patch(sys.argv.pop(1), lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL)).start()
cli.main()
"""
BEFORE_THE_DATABASE = "lottery.site.database.cluster.Cluster._create"
BEFORE_THE_TRANSACTION = "lottery.site.database.unfinished.filling"
INSIDE_THE_TRANSACTION = "lottery.site.database.schema.migrate_to"
WITH_THE_ROWS_LOADED = "lottery.site.backups.restoring._audit"
BEFORE_THE_COMMIT = "django.db.backends.base.base.BaseDatabaseWrapper._commit"
AFTER_THE_COMMIT = "django.db.connections.close_all"


def kill_restore(site, at, file=BACKUP):
    environment = site.environment | {"DJANGO_SETTINGS_MODULE": "lottery.site.settings"}
    command = [sys.executable, "-c", DYING, at, "restore", file]
    done = subprocess.run(command, env=environment, cwd=CHECKOUT, timeout=PATIENCE)
    assert done.returncode == -signal.SIGKILL


def assert_nothing_starts(site):
    said = site.fails("up", "--port", site.port)
    assert "hasn't finished" in said
    assert "run “chase-the-ace restore” again" in said


def assert_a_retry_works(site):
    said = site.succeeds("restore", BACKUP)
    assert "It passed its audit." in said
    assert "/catch-up/" in said
    assert site.folder.secret_key.read_bytes() == zipfile.ZipFile(BACKUP).read("secret-key")
    assert not site.folder.restoring.exists()
    assert "agree" in site.succeeds("audit")


@pytest.fixture
def site(installation):
    return installation


@pytest.mark.slow
def test_a_restore_killed_with_its_rows_loaded_starts_nothing_and_its_retry_works(site):
    kill_restore(site, WITH_THE_ROWS_LOADED)
    assert_nothing_starts(site)
    assert_a_retry_works(site)
    assert "never overwrites data" in site.fails("restore", BACKUP)
    assert site.processes() == []


@pytest.mark.slow
def test_a_restore_can_be_killed_at_each_stage_in_turn(site):
    for stage in (BEFORE_THE_DATABASE, BEFORE_THE_TRANSACTION, BEFORE_THE_COMMIT):
        kill_restore(site, stage)
        assert_nothing_starts(site)
        assert "hasn't finished" in site.fails("migrate")
    kill_restore(site, AFTER_THE_COMMIT)
    assert_a_retry_works(site)


@pytest.mark.slow
def test_a_restore_killed_after_its_commit_is_started_and_never_overwritten(site):
    kill_restore(site, AFTER_THE_COMMIT)
    site.up().stop()
    assert "never overwrites data" in site.fails("restore", BACKUP)
    assert "agree" in site.succeeds("audit")


@pytest.mark.slow
def test_a_restore_killed_while_it_tidies_up_can_be_run_again(site):
    kill_restore(site, BEFORE_THE_TRANSACTION)
    # As a refused restore leaves it, once it has moved its database aside.
    site.kill("postgres")
    site.cluster.discard()
    assert_a_retry_works(site)


@pytest.mark.slow
def test_every_machine_sees_that_a_restore_into_a_shared_database_was_killed(site, spare, tmp_path):
    with spare.cluster.in_use():
        site.environment["DATABASE_URL"] = spare.cluster.url
        for stage in (WITH_THE_ROWS_LOADED, BEFORE_THE_COMMIT):
            kill_restore(site, stage)
            assert_nothing_starts(site)
            elsewhere = site.fails("migrate", CHASE_DATA_DIR=str(tmp_path / "elsewhere"))
            assert "DATABASE_URL hasn't finished" in elsewhere
        assert_a_retry_works(site)


def test_a_long_step_is_never_silent_and_never_repeated(monkeypatch):
    monkeypatch.setattr(progress, "LONGEST_SILENCE", 0.01)
    said, filled = [], threading.Event()

    def say(words):
        said.append(words)
        if "Still working" in words:
            filled.set()

    with progress.reporting(say) as step:
        step("Auditing.")
        assert filled.wait(PATIENCE)
        step("Auditing.")
    assert said.count("Auditing.") == 1
