"""scripts/need, on a pretend system whose package manager only says what it was asked."""

import subprocess

import pytest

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
