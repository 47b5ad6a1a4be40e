"""Encrypted backups, which the standard `age` tool can open.

Each is encrypted to an age key, of which the app keeps only the public half in the clear. So it
backs up unattended and in bounded memory, and stores no passphrase. The secret half is on the
recovery sheet, and travels in each backup under the passphrase.
"""

import hashlib
import json
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Self

import pyrage
from django.db import connection
from pyrage.x25519 import Identity, Recipient

from lottery.health.models import BackupKey
from lottery.private_files import replacing
from lottery.site.backups import archive
from lottery.site.backups.archive import Unusable
from lottery.site.folder import DataFolder

FORMAT = "chase-the-ace-encrypted-backup/1"
KEY, CONTENTS = "key.age", "backup.zip.age"
_README = f"""This is an encrypted backup of Chase the Ace. Restore the whole zip, as it is.

To open it without the app, use age (https://age-encryption.org), and give the passphrase:
  age -d -i {KEY} -o backup.zip {CONTENTS}
Or put the recovery sheet's key in key.txt, and use -i key.txt.
"""


@dataclass(frozen=True)
class Key:
    recipient: str
    # The secret half: an armoured age file, under the passphrase.
    wrapped: str

    @classmethod
    def make(cls, passphrase: str) -> tuple[Self, str]:
        """A new key, and its secret half."""
        identity = Identity.generate()
        wrapped = pyrage.passphrase.encrypt(f"{identity}\n".encode(), tidied(passphrase), True)
        return cls(str(identity.to_public()), wrapped.decode()), str(identity)

    @property
    def sheet(self) -> str:
        """Its name, on its recovery sheet and in its backups' names."""
        return hashlib.sha256(self.recipient.encode()).hexdigest()[:6]

    def unlock(self, typed: str) -> str:
        """The secret half, from the passphrase or from a copy of itself."""
        secret = re.sub(r"\s", "", typed).upper()
        if not is_recovery_key(secret):
            secret = self._unwrap(typed)
        try:
            identity = Identity.from_str(secret)
        except pyrage.IdentityError:
            raise Unusable("mistyped_key", "That recovery key has a mistake in it.") from None
        if str(identity.to_public()) != self.recipient:
            raise Unusable("other_key", f"That key isn't the one on recovery sheet {self.sheet}.")
        return secret

    def _unwrap(self, passphrase: str) -> str:
        try:
            secret: bytes = pyrage.passphrase.decrypt(self.wrapped.encode(), tidied(passphrase))
        except pyrage.DecryptError as error:
            # The library won't try what would take this computer more than about 16 seconds.
            if "work" in str(error).lower():
                said = "This computer is too slow or too busy to try a passphrase."
                raise Unusable("too_slow", f"{said} Give the recovery key instead.") from None
            raise Unusable(
                "wrong_passphrase",
                "That isn't this backup's passphrase. Give the one in use when it was made, or "
                f"the key on recovery sheet {self.sheet}.",
            ) from None
        return secret.decode().strip()


def tidied(passphrase: str) -> str:
    """Keyboards spell é in two ways, and a phone adds a space after a word."""
    return unicodedata.normalize("NFC", passphrase).strip()


def is_recovery_key(typed: str) -> bool:
    return typed.strip().upper().startswith("AGE-SECRET-KEY-")


def key_in_use() -> Key | None:
    """The backup before an upgrade asks too, whatever the tables are then."""
    if BackupKey._meta.db_table not in connection.introspection.table_names():
        return None
    found = BackupKey.objects.values_list("recipient", "wrapped").first()
    return Key(*found) if found else None


def use(key: Key | None) -> None:
    BackupKey.objects.all().delete()
    if key:
        BackupKey.objects.create(recipient=key.recipient, wrapped=key.wrapped)


def write(file: Path, key: Key | None) -> None:
    """A backup of the data as it is now."""
    if key is None:
        archive.write(file)
        return
    with _scratch() as plain:
        archive.write_to(plain)
        encrypt(plain, file, key, archive.taken_at(archive.manifest_of(plain, file)))


def encrypt(plain: IO[bytes], file: Path, key: Key, taken_at: datetime) -> None:
    """It has a plain backup's checksum too, so that damage is never blamed on the passphrase."""
    about = {"format": FORMAT, "taken_at": taken_at.isoformat(), "recipient": key.recipient}
    plain.seek(0)
    with replacing(file) as out, archive.zipping(out, zipfile.ZIP_STORED) as zipped:
        zipped.writestr(archive.MANIFEST, json.dumps(about, indent=1))
        zipped.writestr("README.txt", _README)
        zipped.writestr(KEY, key.wrapped)
        with zipped.open(CONTENTS, "w", force_zip64=True) as inside, _Output(inside) as output:
            pyrage.encrypt_io(plain, output, [Recipient.from_str(key.recipient)])


def examine(source: IO[bytes], name: Path) -> tuple[datetime, Key | None]:
    """When a whole backup was taken, and its key if it is encrypted."""
    about = archive.manifest_of(source, name)
    if about["format"] != FORMAT:
        archive.require_known(about, name)
        return archive.taken_at(about), None
    wrapped = zipfile.ZipFile(source).read(KEY).decode()
    return archive.taken_at(about), Key(about["recipient"], wrapped)


def unlocked(file: Path, ask: Callable[[], str]) -> tuple[Key | None, str]:
    """A backup's key and its secret half. `ask` is called only if it has one."""
    with file.open("rb") as source:
        _taken_at, key = examine(source, file)
    return key, key.unlock(ask()) if key else ""


@contextmanager
def opened(file: Path, secret: str) -> Iterator[archive.Archive]:
    with file.open("rb") as source:
        if not secret:
            yield archive.Archive(source, file)
            return
        with _scratch() as plain:
            with zipfile.ZipFile(source).open(CONTENTS) as inside, _Output(plain) as output:
                try:
                    pyrage.decrypt_io(inside, output, [Identity.from_str(secret)])
                except (pyrage.DecryptError, OSError, zipfile.BadZipFile):
                    raise archive.damaged(file) from None
            yield archive.Archive(plain, file)


def _scratch() -> IO[bytes]:
    """It has no name, and is beside the database, so plain rows never touch another disk."""
    folder = DataFolder.chosen()
    folder.create()
    return TemporaryFile(dir=folder.run)


class _Output:
    """The library loses a failed write's cause, such as a full disk. This raises it afterwards."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._failure: BaseException | None = None

    def write(self, piece: bytes) -> int:
        try:
            return self._file.write(piece)
        except BaseException as failure:
            self._failure = failure
            raise

    def flush(self) -> None:
        pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._failure:
            raise self._failure
