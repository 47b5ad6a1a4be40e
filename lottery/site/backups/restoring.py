"""Restoring is all or nothing, and never overwrites an organisation's data."""

import io
import os
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection, transaction

from lottery.people.organisations import is_set_up, take_turns
from lottery.private_files import clear_abandoned, write_privately
from lottery.site.backups import encryption
from lottery.site.backups.archive import Archive, Unusable
from lottery.site.backups.progress import Say, reporting, silently
from lottery.site.database import unfinished
from lottery.site.database.cluster import Cluster
from lottery.site.database.opening import database, existing_secret_key
from lottery.site.folder import DataFolder
from lottery.site.launcher import checks
from lottery.site.options import store

_NOT_DATA = {"run", "settings.env", "lost+found", ".DS_Store"}


def restore(
    file: Path,
    *,
    hold: bool,
    despite_audit: bool,
    say: Say = silently,
    ask: Callable[[], str] = str,
) -> str:
    """`ask` gives an encrypted backup's passphrase or recovery key."""
    folder = DataFolder.chosen()
    with ExitStack() as stack:
        say(f"Checking {file}.")
        key, secret = encryption.unlocked(file, ask)
        # Only now, or it would talk over the prompt.
        step = stack.enter_context(reporting(say))
        archive = stack.enter_context(encryption.opened(file, secret))
        if settings.PRIVATE_DATABASE and not folder.restoring.exists():
            _require_empty(folder, but=file)
        _adopt_secret_key(archive, folder)
        with checks.sole_use(folder):
            checks.require_room(folder)
            with ExitStack() as undo:
                if settings.PRIVATE_DATABASE and not folder.postgres.exists():
                    undo.callback(_empty, folder)
                    unfinished.mark_folder(folder)
                step("Opening the database.")
                with database(create=True, any_schema=True, restoring=True):
                    if unfinished.has_data():
                        report = _earlier_report(archive, folder)
                        _write_files(archive, folder, report, undo)
                    else:
                        if settings.PRIVATE_DATABASE:
                            undo.callback(_empty, folder)
                        with unfinished.filling():
                            report = _fill(archive, key, step, hold, despite_audit)
                            report += "\nStart the app with “chase-the-ace up”."
                            _write_files(archive, folder, report, undo)
                    # It is committed, so not even Ctrl-C takes it back.
                    undo.pop_all()
            folder.restoring.unlink(missing_ok=True)
    return report


def restore_over_new(
    file: Path, *, hold: bool, despite_audit: bool, say: Say, ask: Callable[[], str]
) -> str:
    """Into the private database of an installation that is running, but was never set up.

    It is one transaction, so a failure or a kill leaves that installation as it was.
    """
    folder = DataFolder.chosen()
    key, secret = encryption.unlocked(file, ask)
    with encryption.opened(file, secret) as archive, ExitStack() as undo:
        secret_key = archive.file(folder.secret_key.name).decode()
        if (os.environ.get("CHASE_SECRET_KEY") or secret_key) != secret_key:
            raise Unusable("secret_key", "CHASE_SECRET_KEY isn't this backup's. Remove it.")
        with transaction.atomic():
            take_turns()
            if is_set_up():
                raise Unusable("set_up", "This installation has been set up meanwhile.")
            with connection.cursor() as cursor:
                cursor.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
            undo.callback(setattr, settings, "SECRET_KEY", settings.SECRET_KEY)
            settings.SECRET_KEY = secret_key
            report = _fill(archive, key, say, hold, despite_audit)
            # Before the commit: an empty installation can do with any key, and this data can't.
            for target in (folder.secret_key, folder.demo):
                undo.callback(_put, target, folder.read(target).encode())
                _put(target, archive.file(target.name))
            # If the commit is cut short, nobody knows whether it was made, so the key stays.
            undo.pop_all()
    return report


def _put(file: Path, content: bytes) -> None:
    if content:
        write_privately(file, content)
    else:
        file.unlink(missing_ok=True)


def _fill(
    archive: Archive, key: encryption.Key | None, step: Say, hold: bool, despite_audit: bool
) -> str:
    archive.load(step)
    if key:
        # One that was encrypted after it was made knows nothing of that.
        encryption.use(key)
    step("Auditing.")
    lines = [f"Restored the backup of {archive.taken_at:%Y-%m-%d %H:%M} UTC."]
    lines += [_audit(despite_audit), *(_hold(archive) if hold else ())]
    return "\n".join(lines)


def _require_empty(folder: DataFolder, *, but: Path) -> None:
    inside = folder.path.iterdir() if folder.path.exists() else ()
    if any(path.name not in _NOT_DATA and path != but.resolve() for path in inside):
        raise _not_empty(folder)


def _not_empty(folder: DataFolder) -> CommandError:
    if settings.PRIVATE_DATABASE:
        return CommandError(
            f"{folder.path} isn't empty, and a restore never overwrites data. "
            "Move that folder aside, or set CHASE_DATA_DIR to a new one."
        )
    return CommandError(
        "The database in DATABASE_URL isn't empty, and a restore never overwrites data. "
        "Create a new database, and restore before anything migrates it."
    )


def _earlier_report(archive: Archive, folder: DataFolder) -> str:
    """A restore that was killed just after its commit has nothing left to do but say so."""
    taken_at, _, report = folder.read(folder.restoring).partition("\n")
    if taken_at != archive.taken_at.isoformat():
        raise _not_empty(folder)
    return report


def _adopt_secret_key(archive: Archive, folder: DataFolder) -> None:
    key = archive.file(folder.secret_key.name).decode()
    if existing_secret_key() not in ("", key):
        chosen = "CHASE_SECRET_KEY" if os.environ.get("CHASE_SECRET_KEY") else folder.secret_key
        raise CommandError(
            f"The secret key in {chosen} isn't the one that this backup was made under, so links "
            "and sign-ins would break. Remove it, and the backup's own key will be used."
        )
    settings.SECRET_KEY = key


def _write_files(archive: Archive, folder: DataFolder, report: str, undo: ExitStack) -> None:
    for target in (folder.secret_key, folder.demo):
        if (content := archive.file(target.name)) and not target.exists():
            undo.callback(target.unlink, missing_ok=True)
            write_privately(target, content)
    write_privately(folder.restoring, f"{archive.taken_at.isoformat()}\n{report}".encode())


def _empty(folder: DataFolder) -> None:
    """In an order that leaves a retry possible, wherever it is cut short."""
    cluster = Cluster(folder)
    cluster.discard()
    for file in (cluster.passfile, folder.secret_key, folder.demo):
        file.unlink(missing_ok=True)
    clear_abandoned(folder.path)
    folder.restoring.unlink(missing_ok=True)


def _audit(despite_failure: bool) -> str:
    report = io.StringIO()
    try:
        # Every backup since a mistake holds it, and it can be mended only in the running app.
        call_command("audit", "--allow-mistakes", stdout=report, stderr=report)
    except CommandError as failure:
        found = f"The backup failed its audit:\n{report.getvalue()}{failure}"
        if despite_failure:
            return found
        advice = "Nothing was restored. Try an earlier backup, or add --despite-audit."
        raise Unusable("audit", f"{found}\n{advice}", found) from None
    return f"It passed its audit.\n{report.getvalue().rstrip()}"


def _hold(archive: Archive) -> list[str]:
    report = io.StringIO()
    call_command(
        "hold_after_restore", archive.taken_at.isoformat(), from_backup=True, stdout=report
    )
    return [*report.getvalue().splitlines(), *store.hold_after_restore()]
