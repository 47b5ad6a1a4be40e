"""What the shortcut does: start the app unless it is running, and show it in the browser."""

import subprocess
import sys
import time
import webbrowser
from urllib.parse import urlsplit

import psutil
from django.conf import settings
from django.core.management import CommandError

from lottery.people.organisations import setup_link
from lottery.site import processes
from lottery.site.autostart import plans
from lottery.site.database.opening import database
from lottery.site.folder import DataFolder
from lottery.site.launcher import checks

# An upgrade backs up and migrates first.
PATIENCE_SECONDS = 600


def launchers() -> list[psutil.Process]:
    """Found by the lock that it holds, without taking that lock from one that is starting."""
    lock = str(DataFolder.chosen().run / "up.lock")
    return processes.find(
        lambda process: (
            "up" in process.cmdline() and any(file.path == lock for file in process.open_files())
        )
    )


def ready_address(options: list[str]) -> str:
    """On this computer, whatever the public address. A new installation's is its one-time link."""
    started = None if launchers() else _start(options)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (address := _answering()):
        has_ended = (started is None or started.poll() is not None) and not launchers()
        if has_ended or time.monotonic() > deadline:
            said = DataFolder.read(plans.log_file()).splitlines()[-1:]
            raise CommandError("\n".join([f"It didn't start. See {plans.log_file()}", *said]))
        time.sleep(0.5)
    with database():
        link = setup_link()
    return address + (urlsplit(link.url).path if link else "/")


def _answering() -> str:
    folder = DataFolder.chosen()
    address = urlsplit(folder.read(folder.local_address))
    is_there = address.hostname and address.port and checks.answers(address.hostname, address.port)
    return address.geturl() if is_there and launchers() else ""


def _start(options: list[str]) -> subprocess.Popen[bytes]:
    plans.own_folder().mkdir(0o700, parents=True, exist_ok=True)
    with plans.log_file().open("ab") as log:
        return subprocess.Popen(
            [sys.executable, "-m", "lottery.site", "up", *options],
            cwd=settings.SITE_DIR.parents[1],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )


def show(address: str) -> None:
    if plans.is_wsl():
        plans.output_of("explorer.exe", address)
    else:
        webbrowser.open(address)
