"""Restoring is all or nothing, and only ever into an empty place."""

import io
import os
import shutil
from contextlib import ExitStack
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection, transaction

from lottery.private_files import write_privately
from lottery.site.backups.archive import Archive
from lottery.site.database.cluster import Cluster
from lottery.site.database.opening import database, existing_secret_key
from lottery.site.folder import DataFolder
from lottery.site.launcher import checks

_NOT_DATA = {"run", "settings.env", "lost+found", ".DS_Store"}


def restore(file: Path, *, hold: bool, despite_audit: bool) -> str:
    folder = DataFolder.chosen()
    with file.open("rb") as source, ExitStack() as stack:
        archive = Archive(source, file)
        if settings.PRIVATE_DATABASE:
            _require_empty(folder, but=file)
        stack.enter_context(checks.sole_use(folder))
        checks.require_room(folder)
        with ExitStack() as undo:
            _restore_files(archive, folder, undo)
            if settings.PRIVATE_DATABASE:
                undo.callback(shutil.rmtree, folder.postgres, ignore_errors=True)
                undo.callback(Cluster(folder).passfile.unlink, missing_ok=True)
            with database(create=True, any_schema=True), transaction.atomic():
                _require_no_tables()
                archive.load()
                lines = [f"Restored the backup of {archive.taken_at:%Y-%m-%d %H:%M} UTC."]
                lines += [_audit(despite_audit)]
                if hold:
                    lines += _hold(archive)
            undo.pop_all()
    return "\n".join([*lines, "Start the app with “chase-the-ace up”."])


def _require_empty(folder: DataFolder, *, but: Path) -> None:
    inside = folder.path.iterdir() if folder.path.exists() else ()
    if any(path.name not in _NOT_DATA and path != but.resolve() for path in inside):
        raise CommandError(
            f"{folder.path} isn't empty, and a restore never overwrites data. "
            "Move that folder aside, or set CHASE_DATA_DIR to a new one."
        )


def _require_no_tables() -> None:
    if connection.introspection.table_names():
        raise CommandError(
            "The database in DATABASE_URL isn't empty, and a restore never overwrites data. "
            "Create a new database, and restore before anything migrates it."
        )


def _restore_files(archive: Archive, folder: DataFolder, undo: ExitStack) -> None:
    key = archive.file(folder.secret_key.name).decode()
    if existing_secret_key() not in ("", key):
        chosen = "CHASE_SECRET_KEY" if os.environ.get("CHASE_SECRET_KEY") else folder.secret_key
        raise CommandError(
            f"The secret key in {chosen} isn't the one that this backup was made under, so links "
            "and sign-ins would break. Remove it, and the backup's own key will be used."
        )
    for target in (folder.secret_key, folder.demo):
        if (content := archive.file(target.name)) and not target.exists():
            undo.callback(target.unlink, missing_ok=True)
            write_privately(target, content)


def _audit(despite_failure: bool) -> str:
    report = io.StringIO()
    try:
        call_command("audit", stdout=report, stderr=report)
    except CommandError as failure:
        found = f"The backup failed its audit:\n{report.getvalue()}{failure}"
        if despite_failure:
            return found
        raise CommandError(
            f"{found}\nNothing was restored. Try an earlier backup, or add --despite-audit."
        ) from None
    return "It passed its audit."


def _hold(archive: Archive) -> list[str]:
    report = io.StringIO()
    call_command("hold_after_restore", archive.taken_at.isoformat(), stdout=report)
    return report.getvalue().splitlines()
