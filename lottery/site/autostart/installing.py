"""Carrying a plan out, and undoing it. Neither starts or stops the app, or touches its data."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import suppress

from django.core.management import CommandError

from lottery.site.autostart import plans
from lottery.site.folder import DataFolder


def install(options: list[str]) -> Iterator[str]:
    _require_own_settings()
    plan = plans.for_this_system(options)
    plans.own_folder().mkdir(parents=True, exist_ok=True)
    # Its log holds the one-time link.
    plans.own_folder().chmod(0o700)
    for file, text in plan.files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8", newline="")
        if file.stem == plan.shortcut.stem and file.suffix == plan.shortcut.suffix:
            # A Windows drive may have no such mode, and needs none.
            with suppress(PermissionError):
                file.chmod(0o755)
    _run(plan.switch_on, "The shortcut is made, but it may not start until that is pressed.")
    yield f"Chase the Ace will start {plan.when}, with the data in {DataFolder.chosen().path}"
    yield f"This shortcut opens it, and starts it if need be: {plan.shortcut}"
    yield "“chase-the-ace autostart --off” undoes this."


def remove() -> Iterator[str]:
    plan = plans.for_this_system([])
    if not (made := [file for file in plan.files if file.exists()]):
        yield "It wasn't set to start with the computer."
        return
    try:
        _run(plan.switch_off, "Its files are removed, so it won't start.")
    finally:
        for file in (*made, plans.log_file()):
            file.unlink(missing_ok=True)
        with suppress(OSError):
            plans.own_folder().rmdir()
    yield "It no longer starts with the computer, and its shortcut is gone. The data is untouched."
    yield "If it is running, “chase-the-ace stop” stops it."


def _require_own_settings() -> None:
    """Or it would start tomorrow as someone else, or on another database."""
    if os.environ.get("SUDO_USER") and os.getuid() == 0:
        raise CommandError("Run this without sudo, as the person who will use the computer.")
    folder = DataFolder.chosen()
    kept = re.findall(r"^\s*(?:export )?\s*(\w+)", folder.read(folder.settings), re.MULTILINE)
    ours = {
        name for name in os.environ if re.match("CHASE_|DATABASE_URL$|CELERY_BROKER_URL$", name)
    }
    if lost := sorted(ours - {"CHASE_DATA_DIR", *kept}):
        raise CommandError(
            f"Only this terminal has {', '.join(lost)}, so the app would start without. "
            f"Put each in {folder.settings} as NAME=VALUE, or unset it."
        )


def _run(commands: list[list[str]], consequence: str) -> None:
    for command in commands:
        try:
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        except (OSError, subprocess.CalledProcessError):
            raise CommandError(f"“{shlex.join(command)}” failed. {consequence}") from None
