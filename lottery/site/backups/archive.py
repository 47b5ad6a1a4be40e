"""The backup file: a zip of every table's rows, the migrations that shape them, and the secrets.

It holds no SQL, so it opens under any version of PostgreSQL, older or newer, with no pg_dump to
match. Its last 64 bytes, the zip's comment, are the SHA-256 of all the others.
"""

import hashlib
import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection, connections
from psycopg import sql

from lottery.private_files import replacing
from lottery.site.backups.progress import Say, silently
from lottery.site.database import schema
from lottery.site.folder import DataFolder

FORMAT = "chase-the-ace-backup/1"
MANIFEST = "backup.json"
_DIGEST_SIZE = 64
_CHUNK = 2**20
_TABLES = """
    SELECT relname, array_agg(attname::text ORDER BY attnum)
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r'
        AND relpersistence = 'p'
        AND relname <> 'django_migrations' AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    GROUP BY relname ORDER BY relname
"""
_SEQUENCES = """
    SELECT sequencename, last_value FROM pg_sequences
    WHERE schemaname = current_schema() AND last_value IS NOT NULL
        AND sequencename <> 'django_migrations_id_seq'
"""


class Unusable(CommandError):
    """A page words it from its `code`, and adds what was `found`."""

    def __init__(self, code: str, words: str, found: str = "") -> None:
        super().__init__(words)
        self.code, self.found = code, found


def write(file: Path) -> None:
    with replacing(file) as out:
        write_to(out)


def write_to(out: IO[bytes]) -> None:
    """One snapshot, on a connection of its own, so that selling goes on meanwhile."""
    folder = DataFolder.chosen()
    with (
        closing(connections.create_connection("default")) as own,
        own.cursor() as cursor,
        zipping(out, zipfile.ZIP_DEFLATED) as zipped,
    ):
        cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        manifest = {
            "format": FORMAT,
            "taken_at": _rows(cursor, "SELECT lottery_clock()")[0][0].isoformat(),
            "migrations": _rows(cursor, "SELECT app, name FROM django_migrations ORDER BY id"),
            "tables": (tables := dict(_rows(cursor, _TABLES))),
            "sequences": dict(_rows(cursor, _SEQUENCES)),
        }
        zipped.writestr(MANIFEST, json.dumps(manifest, indent=1))
        zipped.writestr(folder.secret_key.name, settings.SECRET_KEY)
        zipped.writestr(folder.demo.name, folder.read(folder.demo))
        for table, columns in tables.items():
            with (
                zipped.open(f"tables/{table}", "w", force_zip64=True) as rows,
                cursor.copy(_copy(table, columns, "TO STDOUT")) as copy,
            ):
                for chunk in copy:
                    rows.write(chunk)


@contextmanager
def zipping(out: IO[bytes], compression: int) -> Iterator[zipfile.ZipFile]:
    """A zip that ends with its own checksum."""
    with zipfile.ZipFile(out, "w", compression) as zipped:
        yield zipped
        zipped.comment = bytes(_DIGEST_SIZE)
    out.write(checksum(out))


def damaged(name: Path) -> Unusable:
    return Unusable(
        "damaged",
        f"{name} is damaged, or isn't a Chase the Ace backup: its checksum doesn't match. "
        "Nothing has been changed. Try another copy, or the backup before it.",
    )


def manifest_of(source: IO[bytes], name: Path) -> dict[str, Any]:
    if checksum(source) != source.read():
        raise damaged(name)
    try:
        return dict(json.loads(zipfile.ZipFile(source).read(MANIFEST)))
    except (zipfile.BadZipFile, KeyError, ValueError):
        raise damaged(name) from None


def taken_at(manifest: dict[str, Any]) -> datetime:
    return datetime.fromisoformat(manifest["taken_at"])


def require_known(manifest: dict[str, Any], name: Path) -> None:
    if manifest["format"] != FORMAT:
        raise Unusable("newer", f"{name} was written by a newer release. Install that release.")
    try:
        schema.refuse_newer([(app, step) for app, step in manifest["migrations"]], str(name))
    except CommandError as error:
        raise Unusable("newer", str(error)) from None


class Archive:
    """A backup that is whole, and that this release can read."""

    def __init__(self, source: IO[bytes], name: Path) -> None:
        self._manifest = manifest_of(source, name)
        require_known(self._manifest, name)
        self._zipped = zipfile.ZipFile(source)
        self.taken_at = taken_at(self._manifest)
        self._steps = {(app, step) for app, step in self._manifest["migrations"]}

    def file(self, name: str) -> bytes:
        return self._zipped.read(name)

    def load(self, say: Say = silently) -> None:
        """Into an empty database, inside a transaction: its own schema, its rows, then upgrades."""
        self.load_as_written(say)
        if schema.is_behind():
            say("Upgrading the data to this release.")
            schema.migrate_to()

    def load_as_written(self, say: Say = silently) -> None:
        say("Making the tables.")
        schema.migrate_to(self._steps)
        tables = self._manifest["tables"]
        with connection.cursor() as cursor, connection.wrap_database_errors:
            # A migration leaves some foreign keys immediate, and the tables come in any order.
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
            # History is arriving as it was, not being made. Keys and constraints still apply.
            _for_each(cursor, tables, "ALTER TABLE {} DISABLE TRIGGER USER")
            _for_each(cursor, tables, "DELETE FROM {}")
            self._copy_in(cursor, tables, say)
            say("Checking the links between rows.")
            connection.check_constraints()
            _for_each(cursor, tables, "ALTER TABLE {} ENABLE TRIGGER USER")
            for sequence, last in self._manifest["sequences"].items():
                cursor.execute("SELECT setval(quote_ident(%s), %s)", [sequence, last])
            _for_each(cursor, tables, "ANALYZE {}")

    def _copy_in(self, cursor: Any, tables: dict[str, list[str]], say: Say) -> None:
        whole = sum(self._zipped.getinfo(f"tables/{table}").file_size for table in tables)
        done = 0
        for table, columns in tables.items():
            with self._zipped.open(f"tables/{table}") as rows:
                # One statement for each piece, so that what has been sent has also been stored.
                while piece := rows.read(_CHUNK) + rows.readline():
                    say(f"Loading the rows: {done * 10 // whole * 10}%")
                    with cursor.copy(_copy(table, columns, "FROM STDIN")) as copy:
                        copy.write(piece)
                    done += len(piece)


def _rows(cursor: Any, query: str) -> list[tuple[Any, ...]]:
    cursor.execute(query)
    return list(cursor.fetchall())


def _for_each(cursor: Any, tables: dict[str, list[str]], statement: str) -> None:
    for table in tables:
        cursor.execute(sql.SQL(statement).format(sql.Identifier(table)).as_string())


def _copy(table: str, columns: list[str], direction: str) -> sql.Composed:
    names = sql.SQL(", ").join(map(sql.Identifier, columns))
    return sql.SQL("COPY {} ({}) {}").format(sql.Identifier(table), names, sql.SQL(direction))


def checksum(file: IO[bytes]) -> bytes:
    """Of all but the file's last 64 bytes, and it leaves the file's position at those."""
    left = file.seek(0, os.SEEK_END) - _DIGEST_SIZE
    file.seek(0)
    digest = hashlib.sha256()
    while left > 0 and (chunk := file.read(min(left, _CHUNK))):
        digest.update(chunk)
        left -= len(chunk)
    return digest.hexdigest().encode()
