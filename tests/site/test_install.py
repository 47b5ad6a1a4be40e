"""Installed as a package, away from the checkout, and run by an ordinary user."""

import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.faults.night import Night
from tests.support.installation import CHECKOUT, installed

APPS = ("lottery", "tickets", "draws", "public_site", "office", "games")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build_wheel(folder):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=CHECKOUT)
    return next(folder.glob("*.whl"))


def test_the_wheel_carries_every_template_style_font_and_catalogue(tmp_path):
    carried = set(zipfile.ZipFile(build_wheel(tmp_path)).namelist())
    wanted = {
        f"lottery/site/{name}" if folder == "templates" else str(name)
        for folder in (*APPS, "templates")
        for file in (CHECKOUT / folder).rglob("*")
        if file.is_file() and "__pycache__" not in (name := file.relative_to(CHECKOUT)).parts
    }
    assert {Path(name).suffix for name in wanted} >= {".html", ".css", ".js", ".py"}
    assert wanted - carried == set()


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_runs_a_week_from_a_fresh_environment_with_no_development_tools(source, tmp_path):
    package = build_wheel(tmp_path) if source == "wheel" else f"git+{CHECKOUT.as_uri()}"
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", "-c", CHECKOUT / "constraints.txt", package)
    with installed(tmp_path / "data") as installation:
        installation.program = [str(tmp_path / "venv/bin/chase-the-ace")]
        installation.up("--demo")
        page = installation.ask("/sign-in/")
        assert page.status == 200
        files = re.findall(r'"(/static/[^"]+)"', page.body.decode())
        assert {installation.ask(file).status for file in files} == {200}
        assert installation.succeeds("--version").startswith("chase-the-ace ")
        night = Night(installation)
        assert night.play(1)["state"] == "settled"
        installation.succeeds("audit", night.slug)
        assert installation.stop() == 0
