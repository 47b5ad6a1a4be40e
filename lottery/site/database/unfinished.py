"""The signs of a restore that was killed, so that nothing mistakes it for a new installation.

A restore is one transaction, which leaves no rows. So it first makes a table that only its commit
removes, and every machine sees that. Until there is a database, a file in the folder stands in.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.management import CommandError
from django.db import Error, OperationalError, connection, transaction

from lottery.private_files import flush_folder
from lottery.site.folder import DataFolder

_TABLE = "unfinished_restore"


def mark_folder(folder: DataFolder) -> None:
    folder.restoring.touch(0o600)
    flush_folder(folder.path)


def has_data() -> bool:
    return bool(set(connection.introspection.table_names()) - {_TABLE})


@contextmanager
def filling() -> Iterator[None]:
    """The restore's transaction."""
    _execute(f"CREATE TABLE IF NOT EXISTS {_TABLE} ()")
    try:
        with transaction.atomic():
            _execute(f"DROP TABLE {_TABLE}")
            yield
    except BaseException:
        with suppress(Error):
            _execute(f"DROP TABLE IF EXISTS {_TABLE}")
        raise


def refuse(folder: DataFolder) -> None:
    try:
        tables = connection.introspection.table_names()
    except OperationalError:
        # A command that needs the database will say that it doesn't answer.
        return
    if tables == [_TABLE] or (not tables and folder.restoring.exists()):
        place, another = (
            (folder.path, "move that folder aside")
            if settings.PRIVATE_DATABASE
            else ("the database in DATABASE_URL", "use a new database and data folder")
        )
        raise CommandError(
            f"A restore into {place} hasn't finished, so there is no data yet. Unless it is still "
            f"running, run “chase-the-ace restore” again, with the backup's file. "
            f"To start with no data instead, {another}."
        )
    if folder.restoring.exists():
        folder.restoring.unlink(missing_ok=True)


def _execute(statement: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement)
