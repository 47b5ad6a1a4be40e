"""The backups that the app keeps by itself: their names, pruning, and the second copy."""

import hashlib
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings

from lottery import clock
from lottery.private_files import clear_abandoned, replacing
from lottery.site.backups import encryption
from lottery.site.folder import DataFolder

_STAMP = "%Y%m%dT%H%M%SZ"
_NAME = re.compile(r"\w+-\w+-(\d{8}T\d{6}Z)-(\w+)(?:-encrypted-(\w+))?")


@dataclass(frozen=True, order=True)
class Backup:
    at: datetime
    reason: str
    file: Path
    # The recovery sheet that opens it, if it is encrypted.
    sheet: str = ""


# The newest backup in each of so many groups is kept.
_KEEP: list[tuple[int, Callable[[Backup], object]]] = [
    (10, lambda backup: backup),
    (14, lambda backup: backup.at.date()),
    (24, lambda backup: (backup.at.year, backup.at.month)),
]
_UPGRADES_KEPT = 3


def _prefix() -> str:
    """Names the installation, so that a new one never prunes an old one's USB stick."""
    return f"chase-{hashlib.sha256(f'backups {settings.SECRET_KEY}'.encode()).hexdigest()[:6]}"


def name_for(reason: str, key: encryption.Key | None = None) -> str:
    return f"{_prefix()}-{clock.now():{_STAMP}}-{reason}{_ending(key)}"


def _ending(key: encryption.Key | None) -> str:
    return f"-encrypted-{key.sheet}.zip" if key else ".zip"


def listed(folder: Path) -> list[Backup]:
    """Newest first."""
    found = [
        Backup(
            datetime.strptime(match[1], _STAMP).replace(tzinfo=UTC), match[2], file, match[3] or ""
        )
        for file in folder.glob(f"{_prefix()}-*.zip")
        if (match := _NAME.fullmatch(file.stem))
    ]
    return sorted(found, reverse=True)


def add(reason: str) -> Path:
    folder = DataFolder.chosen()
    folder.create()
    folder.backups.mkdir(0o700, exist_ok=True)
    # First, since they may be what has filled the disk.
    clear_partials(folder.backups)
    key = encryption.key_in_use()
    encryption.write(file := folder.backups / name_for(reason, key), key)
    prune(folder.backups)
    return file


def copy_newest(to: Path) -> None:
    """The folder must exist: making it would hide a USB stick that isn't plugged in."""
    to.stat()
    clear_partials(to)
    for newest in _past(DataFolder.chosen().backups)[:1]:
        if not (to / newest.file.name).exists():
            with newest.file.open("rb") as source, replacing(to / newest.file.name) as out:
                shutil.copyfileobj(source, out)
            prune(to)


def encrypt_plain(folder: Path, key: encryption.Key) -> None:
    """Those from before the passphrase hold the same people and secrets as the rest."""
    for backup in listed(folder):
        if not backup.sheet:
            encrypted = backup.file.with_name(backup.file.stem + _ending(key))
            with suppress(FileNotFoundError), backup.file.open("rb") as plain:
                encryption.encrypt(plain, encrypted, key, backup.at)
                backup.file.unlink()


def prune(folder: Path) -> None:
    backups = _past(folder)
    kept = set([backup for backup in backups if backup.reason == "upgrade"][:_UPGRADES_KEPT])
    for count, group in _KEEP:
        newest: dict[object, Backup] = {}
        for backup in backups:
            newest.setdefault(group(backup), backup)
        kept.update(list(newest.values())[:count])
    for backup in set(backups) - kept:
        backup.file.unlink(missing_ok=True)
    clear_partials(folder)


def clear_partials(folder: Path) -> None:
    clear_abandoned(folder, f"{_prefix()}-*")


def _past(folder: Path) -> list[Backup]:
    """After the clock jumps back, those dated ahead of it mustn't crowd out the really new."""
    now = clock.now()
    return [backup for backup in listed(folder) if backup.at <= now]
