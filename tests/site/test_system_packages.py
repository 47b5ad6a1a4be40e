"""scripts/need, on a pretend system whose package manager only says what it was asked."""

import re
import subprocess

import pytest
import yaml

from lottery.private_files import write_privately
from lottery.site.celery import QUEUES
from lottery.site.database import programs
from lottery.site.launcher.parts import MOST_WEB_PROCESSES
from lottery.web import lanes
from tests.support.installation import CHECKOUT


@pytest.fixture
def need(tmp_path):
    def run(*things, user, has=()):
        scripts = {"id": f"echo {user}", "apt-get": 'echo "asked: $*"', "sh": 'exec /bin/sh "$@"'}
        for name, script in (scripts | dict.fromkeys(has, "")).items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / name).chmod(0o755)
        command = [CHECKOUT / "scripts/need", *things]
        return subprocess.run(
            command, env={"PATH": tmp_path}, input="", capture_output=True, text=True
        )

    return run


def test_root_gets_only_what_is_missing_installed(need):
    done = need("redis", "poppler", "gettext", user=0, has=["msgfmt"])
    assert done.returncode == 0
    assert "asked: install -y --no-install-recommends redis-server poppler-utils\n" in done.stdout


def test_a_user_without_sudo_is_given_the_one_line_to_run(need):
    done = need("redis", user=1000)
    assert (done.returncode, done.stdout) == (1, "")
    assert "sudo apt-get install -y --no-install-recommends redis-server\n" in done.stderr


def test_nothing_is_asked_when_everything_is_there(need):
    done = need("redis", user=0, has=["redis-server"])
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize(
    ("manager", "release", "line"),
    [
        ("apt-get", "", "sudo apt-get install postgresql"),
        ("pacman", "", "sudo pacman -S postgresql"),
        ("dnf", "platform:f42", "sudo dnf install postgresql-{server,contrib}"),
        ("dnf", "platform:el9", "sudo dnf module switch-to postgresql:16 && "),
        ("zypper", "", "your system's package"),
    ],
)
def test_each_system_is_given_its_own_line(monkeypatch, manager, release, line):
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr("shutil.which", lambda name: name == manager)
    monkeypatch.setattr("platform.freedesktop_os_release", lambda: {"PLATFORM_ID": release})
    assert programs.install_line().startswith(line)


def test_compose_has_a_safe_password_enough_connections_and_the_backup_copy():
    services = yaml.safe_load((CHECKOUT / "docker-compose.yml").read_text())["services"]
    worker, postgres = services["worker"], services["postgres"]
    assert "$" not in worker["environment"]["DATABASE_URL"]
    assert worker["environment"]["PGPASSWORD"] == postgres["environment"]["POSTGRES_PASSWORD"]
    web = sum(lane.threads for lane in vars(lanes).values() if isinstance(lane, lanes.Lane))
    sweeps = sum(each.threads * each.processes for each in QUEUES.values())
    allowed = re.search(r"max_connections=(\d+)", str(postgres["command"]))[1]
    assert int(allowed) > web * MOST_WEB_PROCESSES + sweeps

    def expanded(text, **environment):
        command = ["/bin/sh", "-c", f'echo "{text}"']
        return subprocess.check_output(command, env=environment, text=True).strip()

    inside, stick = worker["environment"]["CHASE_BACKUP_COPY"], {"CHASE_BACKUP_COPY": "/stick"}
    assert expanded(inside) == ""
    mounts = [expanded(volume, **stick) for volume in worker["volumes"]]
    assert f"/stick:{expanded(inside, **stick)}" in mounts


def test_a_private_file_is_pushed_past_a_macs_drive_cache(monkeypatch, tmp_path):
    asked = []
    monkeypatch.setattr("fcntl.F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr("fcntl.fcntl", lambda handle, command: asked.append(command))
    write_privately(tmp_path / "secret", b"kept")
    assert asked == [51, 51]
