"""What makes each system start the app, and open it from a shortcut: files, and a few commands.

Each calls one script, by its place under the home folder, so that none has a path to quote.
"""

import os
import plistlib
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs
from django.conf import settings
from django.core.management import CommandError

from lottery.site.folder import DataFolder

NAME, TITLE = "chase-the-ace", "Chase the Ace"
_OWN = f".config/{NAME}"
_SCRIPT = f"{_OWN}/run"


@dataclass
class Plan:
    when: str
    files: dict[Path, str]
    shortcut: Path
    # Run once the files are there, and before they go.
    switch_on: list[list[str]] = field(default_factory=list)
    switch_off: list[list[str]] = field(default_factory=list)


def own_folder() -> Path:
    return Path.home() / _OWN


def log_file() -> Path:
    return own_folder() / "up.log"


def is_wsl() -> bool:
    return bool(os.environ.get("WSL_DISTRO_NAME"))


def for_this_system(options: list[str]) -> Plan:
    """`options` are for `up`."""
    plan = _macos() if sys.platform == "darwin" else _windows() if is_wsl() else _linux()
    plan.files[Path.home() / _SCRIPT] = _script(options)
    return plan


def saved_options() -> list[str]:
    """Those that the shortcut gives, if it is for this data folder."""
    lines = DataFolder.read(Path.home() / _SCRIPT).splitlines()
    return shlex.split(lines[-1].rpartition('"$1"')[2]) if _data_line() in lines else []


def _data_line() -> str:
    return f"export CHASE_DATA_DIR={shlex.quote(str(DataFolder.chosen().path))}"


def _script(options: list[str]) -> str:
    command = f'exec {shlex.quote(sys.executable)} -m lottery.site "$1" {shlex.join(options)}'
    return f"""#!/bin/sh
# Written by "{NAME} autostart". It takes "up" or "open".
{_data_line()}
export PATH={shlex.quote(os.environ.get("PATH", os.defpath))}
cd {shlex.quote(str(settings.SITE_DIR.parents[1]))} || exit
if [ "$1" = up ]; then exec >>{shlex.quote(str(log_file()))} 2>&1; fi
{command}
"""


def _linux() -> Plan:
    config = platformdirs.user_config_path()
    shortcut = platformdirs.user_data_path() / "applications" / f"{NAME}.desktop"
    files = {shortcut: _desktop_entry("open")}
    if (desktop := platformdirs.user_desktop_path()).is_dir() and desktop != Path.home():
        files[desktop / shortcut.name] = files[shortcut]
    unit, entry = config / f"systemd/user/{NAME}.service", config / f"autostart/{NAME}.desktop"
    if entry.exists() or not (
        unit.exists() or output_of("systemctl", "--user", "show-environment")
    ):
        return Plan("when you log in", files | {entry: _desktop_entry("up")}, shortcut)
    files[unit] = f"""[Unit]
Description={TITLE}

[Service]
ExecStart=/bin/sh "%h/{_SCRIPT}" up
Restart=on-failure
RestartSec=15
# The launcher stops the other parts in order, and the database last.
KillMode=mixed
TimeoutStopSec=120

[Install]
WantedBy=default.target
"""
    plan = Plan("with the computer", files, shortcut)
    plan.switch_on = [["systemctl", "--user", "enable", unit.name]]
    plan.switch_off = [["systemctl", "--user", "disable", unit.name]]
    # Lingering starts it before anyone logs in. It is undone only if it was done for this.
    mark, user = own_folder() / "lingering", str(os.getuid())
    if mark.exists() or "Linger=yes" not in output_of("loginctl", "show-user", user):
        files[mark] = ""
        plan.switch_on.append(["loginctl", "enable-linger", user])
        plan.switch_off += [["loginctl", "disable-linger", user]] if mark.exists() else []
    return plan


def _desktop_entry(command: str) -> str:
    return f"""[Desktop Entry]
Type=Application
Name={TITLE}
Exec=sh -c "exec sh ~/{_SCRIPT} {command}"
Icon={settings.SITE_DIR.parent / "static/lottery/icon.svg"}
Categories=Office;
"""


def _macos() -> Plan:
    agent = {
        "Label": NAME,
        "ProgramArguments": ["/bin/sh", str(Path.home() / _SCRIPT), "up"],
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ThrottleInterval": 15,
        "ExitTimeOut": 120,
        # Or macOS would slow it, as it does a background job.
        "ProcessType": "Interactive",
    }
    shortcut = Path.home() / f"Desktop/{TITLE}.command"
    files = {
        Path.home() / f"Library/LaunchAgents/{NAME}.plist": plistlib.dumps(agent).decode(),
        shortcut: f"#!/bin/sh\nexec sh ~/{_SCRIPT} open\n",
    }
    return Plan("when you log in", files, shortcut)


def _windows() -> Plan:
    """WSL stops soon after its last window closes, so the app keeps one, minimised."""
    system, user = os.environ["WSL_DISTRO_NAME"], output_of("id", "-un")
    if not re.fullmatch(r"[\w.-]+ [\w.-]+", f"{system} {user}", re.ASCII):
        raise CommandError(f"A Windows shortcut can't name “{user}” on “{system}”.")
    run = f"wsl.exe -d {system} -u {user} --cd ~ --exec sh {_SCRIPT}"
    start = f'@start "{TITLE}" /min {run} up\r\n'
    shortcut = _windows_folder("Desktop") / f"{TITLE}.cmd"
    files = {
        _windows_folder("Startup") / shortcut.name: start,
        shortcut: f"{start}@{run} open || pause\r\n",
    }
    return Plan("when you log in to Windows", files, shortcut)


def _windows_folder(name: str) -> Path:
    ask = (
        f"[Console]::OutputEncoding = [Text.Encoding]::UTF8; [Environment]::GetFolderPath('{name}')"
    )
    found = output_of("powershell.exe", "-NoProfile", "-Command", ask)
    if not (found and (path := output_of("wslpath", "-u", found))):
        raise CommandError(
            f"Windows didn't say where its {name} folder is. Check that powershell.exe runs here."
        )
    return Path(path)


def output_of(*command: str) -> str:
    """Nothing, if it is missing or fails."""
    try:
        done = subprocess.run(command, capture_output=True, check=True, timeout=60)
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode("utf-8-sig", errors="replace").strip()
