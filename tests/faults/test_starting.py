"""`up` after whatever the last run left behind, and when it can't start."""

import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

from lottery.site import processes
from lottery.site.database import programs
from tests.faults.night import PATIENCE, Night
from tests.support.installation import installed
from tests.support.server import wait_for

pytestmark = pytest.mark.slow


def test_orphans_of_a_killed_launcher_are_replaced(site):
    night = Night(site)
    night.sell()
    site.stop(signal.SIGKILL)
    orphans = site.processes("web") + site.processes("worker") + site.processes("beat")
    night.sell()
    site.up()
    assert "Stopped what an earlier run had left behind." in site.said
    assert not any(map(processes.alive, orphans))
    night.sell()
    night.check()
    assert (site.stop(), site.processes()) == (0, [])
    site.up()


def test_stale_files_do_not_stop_a_start_nor_end_a_stranger(site):
    night = Night(site)
    night.sell()
    site.cut_power()
    # After a restart, the id that PostgreSQL noted belongs to some other program.
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as stranger:
        noted = site.folder.postgres / "postmaster.pid"
        noted.write_text(f"{stranger.pid}\n{noted.read_text().partition(chr(10))[2]}")
        # The broker's folder is made with its first message, which may not have come yet.
        (site.folder.broker / "control").mkdir(parents=True)
        (site.folder.broker / "0_cut.celery.msg").write_text("")
        (site.folder.broker / "control/celery.exchange").write_text('[["cel')
        (site.folder.static / "staticfiles.json").write_text("{")
        site.up()
        assert stranger.poll() is None
        stranger.communicate(b"\n")
    night.sell()
    night.check()
    assert "stopped. Starting it again" not in site.said


def test_the_web_servers_own_workers_are_not_left_holding_the_port(site):
    before = site.processes("web")
    [main] = [process for process in before if process.ppid() == site.launcher.pid]
    main.kill()
    site.wait_to_say("The web server stopped. Starting it again.")
    wait_for(lambda: not any(map(processes.alive, before)))
    site.wait_until_ready()


def test_a_wiped_socket_folder_is_put_back(site):
    shutil.rmtree(site.cluster.sockets)
    site.wait_to_say("PostgreSQL stopped. Starting it again.")
    Night(site).sell()


def test_a_clock_that_went_back_is_reported_and_the_journal_still_holds(site):
    night = Night(site)
    night.play(1)
    site.stop()
    [[true_clock]] = site.sql("SELECT pg_get_functiondef('lottery_clock'::regproc)")
    site.sql(true_clock.replace("clock_timestamp()", "clock_timestamp() - interval '3 hours'"))
    site.up()
    assert "clock has gone back by 3 hours" in site.said
    night.play(2)
    night.check()
    site.sql(true_clock)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_first_start_that_is_cut_short_is_finished_by_the_next(installation, how):
    installation.launch("--demo")
    wait_for(installation.folder.demo.exists, PATIENCE)
    assert installation.ask("/healthz").status != 200
    installation.stop(how)
    installation.up("--demo")
    assert "Adding the sample data" in installation.said
    Night(installation).play(1)
    installation.succeeds("audit")


def test_data_from_a_newer_release_is_refused_untouched(installation):
    installation.succeeds("migrate")
    installation.sql("INSERT INTO django_migrations VALUES (999, 'draws', '0999_later', now())")
    for command in (["up", "--port", installation.port], ["migrate"], ["audit"]):
        assert "newer release" in installation.fails(*command)
    assert installation.processes() == []


def test_up_backs_up_before_it_migrates_and_that_backup_restores(installation, spare):
    installation.succeeds("migrate", "tickets")
    installation.up()
    [backup] = installation.folder.backups.glob("*-upgrade.zip")
    assert f"Backed up to {backup}" in installation.said
    spare.succeeds("restore", backup)
    assert "[ ]" not in spare.succeeds("showmigrations")


def test_a_new_major_version_of_postgresql_is_met_with_the_steps_to_move(installation):
    installation.succeeds("migrate")
    newest = max(programs.installed())
    (installation.folder.postgres / "PG_VERSION").write_text("12\n")
    said = installation.fails("up", "--port", installation.port)
    assert "written by PostgreSQL 12" in said
    assert f"across to PostgreSQL {newest}:\n  chase-the-ace backup moving.zip\n  mv " in said


def test_a_missing_postgresql_is_met_with_the_line_that_installs_it(installation, tmp_path):
    said = installation.fails("up", "--port", installation.port, CHASE_POSTGRES_BIN=str(tmp_path))
    assert programs.install_line() in said


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=400m", "tmpfs", disk]
    if os.geteuid() != 0 or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("Mounting a small disk needs root on Linux.")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_refuses_clearly_and_loses_nothing(small_disk, tmp_path):
    def fill():
        with filler.open("ab", 0) as file, pytest.raises(OSError, match="No space"):
            for _ in range(400):
                file.write(bytes(2**20))

    filler = small_disk / "holiday-videos"
    with installed(small_disk / "data") as site:
        site.log = tmp_path / "up.log"
        night = Night(site.up_with_people())
        night.sell()
        fill()
        site.wait_to_say("is full: ")
        assert re.search("The disk is (nearly )?full", site.fails("status", "disk"))
        for _ in range(2000):
            sale = {"token": site.users["manager"]["token"], "key": f"sale-{len(night.sold)}"}
            answer = site.ask(f"{night.url}sales/", {"bundle": 3}, **sale)
            if answer.status != 201:
                break
            night.sold.append(answer.json())
        assert (answer.status, answer.json()["code"]) == (503, "disk_full")
        assert "Free some space" in site.fails("backup", small_disk / "backup.zip")

        filler.unlink()
        site.wait_until_ready()
        wait_for(lambda: site.ask(f"{night.url}sales/", {"bundle": 3}, **sale).status == 201)
        night.sold.append(site.ask(f"{night.url}sales/", {"bundle": 3}, **sale).json())
        site.cut_power()
        fill()
        assert "is full: 0 MB is free" in site.fails("up", "--port", site.port)
        filler.unlink()
        site.up()
        night.play(1)
        night.check()
