"""Under a temporary home, with stand-ins for each system's own programs."""

import io
import os
import plistlib
import shutil
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from lottery.site.autostart import opening
from lottery.site.folder import DataFolder

ANALYSER = shutil.which("systemd-analyze")


class Computer:
    def __init__(self, path):
        self.home, self.bin, self.log = path / "Légion’s 100% home", path / "bin", path / "calls"
        (self.home / "Desktop").mkdir(parents=True)
        self.bin.mkdir()
        self.log.touch()
        self.script = self.home / ".config/chase-the-ace/run"

    def has(self, program, does=""):
        (file := self.bin / program).write_text(
            f'#!/bin/sh\necho "{program} $*" >>{self.log}\n{does}\n'
        )
        file.chmod(0o755)

    def autostart(self, *options):
        call_command("autostart", *options, stdout=(said := io.StringIO()))
        return said.getvalue()

    def files(self):
        return {str(f.relative_to(self.home)) for f in self.home.rglob("*") if f.is_file()}


@pytest.fixture
def computer(tmp_path, monkeypatch):
    made = Computer(tmp_path)
    for name in list(os.environ):
        if name.startswith(("CHASE_", "CELERY_", "DATABASE_URL", "XDG_", "WSL_", "SUDO_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(made.home))
    monkeypatch.setenv("CHASE_DATA_DIR", str(tmp_path / "the bar's $data"))
    # So that none of this computer's own programs can be reached.
    monkeypatch.setenv("PATH", str(made.bin))
    monkeypatch.setattr(sys, "platform", "linux")
    return made


@pytest.mark.parametrize("lingered", [False, True])
def test_linux_gets_a_service_and_undoing_leaves_it_as_it_was(computer, lingered):
    computer.has("systemctl", "echo LANG=C")
    computer.has("loginctl", "echo Linger=yes" if lingered else "")
    assert "will start with the computer" in computer.autostart()
    computer.has("loginctl", "echo Linger=yes")
    computer.autostart()
    unit = ".config/systemd/user/chase-the-ace.service"
    assert {unit, "Desktop/chase-the-ace.desktop"} < computer.files()
    assert os.access(computer.home / "Desktop/chase-the-ace.desktop", os.X_OK)
    if ANALYSER and not lingered:
        copy = shutil.copy(computer.home / unit, computer.bin)
        checked = subprocess.run([ANALYSER, "verify", copy], capture_output=True, text=True)
        assert "chase-the-ace" not in checked.stderr
    assert "no longer starts" in computer.autostart("--off")
    calls = computer.log.read_text()
    assert "--user enable chase-the-ace.service" in calls
    assert "--user disable chase-the-ace.service" in calls
    assert ("enable-linger" in calls, "disable-linger" in calls) == (not lingered,) * 2
    assert computer.files() == set()
    assert "wasn't set to start" in computer.autostart("--off")


def test_without_systemd_it_starts_at_login_on_the_same_data_and_port(computer, monkeypatch):
    computer.has("python", 'echo "$CHASE_DATA_DIR"')
    monkeypatch.setattr(sys, "executable", str(computer.bin / "python"))
    assert "when you log in" in computer.autostart("--port=8123")
    assert "run up" in (computer.home / ".config/autostart/chase-the-ace.desktop").read_text()
    subprocess.run(["/bin/sh", computer.script, "up"], env={}, check=True)
    assert computer.log.read_text() == "python -m lottery.site up --port=8123\n"
    assert computer.script.with_name("up.log").read_text().endswith("the bar's $data\n")
    computer.autostart("--off")
    assert computer.files() == set()


def test_open_starts_it_on_the_port_that_the_shortcut_would(computer, monkeypatch, tmp_path):
    started = []
    monkeypatch.setattr(opening, "ready_address", started.append)
    monkeypatch.setattr(opening, "show", lambda address: None)
    computer.autostart("--port=8123")
    call_command("open")
    call_command("open", "--port=8124")
    monkeypatch.setenv("CHASE_DATA_DIR", str(tmp_path / "another"))
    call_command("open")
    assert started == [["--port=8123"], ["--port=8123", "--port=8124"], []]


def test_macos_gets_a_launch_agent(computer, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    computer.autostart()
    agent = (computer.home / "Library/LaunchAgents/chase-the-ace.plist").read_bytes()
    assert plistlib.loads(agent)["ProgramArguments"] == ["/bin/sh", str(computer.script), "up"]
    assert os.access(computer.home / "Desktop/Chase the Ace.command", os.X_OK)
    computer.autostart("--off")
    assert computer.files() == set()


def test_windows_gets_a_start_up_entry_that_runs_wsl(computer, monkeypatch):
    monkeypatch.setenv("WSL_DISTRO_NAME", "Ubuntu-24.04")
    computer.has("id", "echo pat")
    with pytest.raises(CommandError, match="where its Desktop folder is"):
        computer.autostart()
    assert computer.files() == set()
    computer.has("powershell.exe", 'case "$3" in *Startup*) echo Startup;; *) echo Bureau;; esac')
    computer.has("wslpath", 'echo "$HOME/$2"')
    computer.autostart()
    entry = (computer.home / "Startup/Chase the Ace.cmd").read_bytes()
    assert entry.endswith(b"Ubuntu-24.04 -u pat --cd ~ --exec sh .config/chase-the-ace/run up\r\n")
    assert "run open" in (computer.home / "Bureau/Chase the Ace.cmd").read_text()
    computer.autostart("--off")
    assert computer.files() == set()


def test_a_setting_that_only_this_terminal_has_is_not_silently_lost(computer, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://chase:hunter2@127.0.0.1/chase")
    with pytest.raises(CommandError, match="Only this terminal has DATABASE_URL,"):
        computer.autostart()
    assert computer.files() == set()
    (folder := DataFolder.chosen()).create()
    folder.settings.write_text("# Ours\nexport DATABASE_URL=postgres://chase:hunter2@127.0.0.1/c\n")
    computer.autostart()
    assert "hunter2" not in computer.script.read_text()
