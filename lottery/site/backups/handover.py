"""A restore from the browser, as it passes between the web server and the launcher.

It is kept in files, since the database is locked while it is being replaced.
"""

import errno
import os
import shutil
from contextlib import AbstractContextManager, suppress
from datetime import datetime
from typing import IO, Any

import msgspec
from django.db import connections

from lottery.health import disk
from lottery.private_files import write_privately
from lottery.site.backups import encryption, restoring
from lottery.site.backups.archive import Unusable
from lottery.site.backups.encryption import Key
from lottery.site.backups.progress import Say, reporting
from lottery.site.folder import DataFolder

LARGEST = 2 * 2**30


class Status(msgspec.Struct):
    # The digest of the one-time link that may watch, which the restore itself removes.
    link: str
    name: str
    taken_at: datetime
    key: Key | None
    # uploaded, asked, working, restored, or done once the app runs on the restored data.
    stage: str = "uploaded"
    hold: bool = True
    despite_audit: bool = False
    # The recovery key, only until the launcher has read it.
    secret: str = ""
    # What the restore last said, or its whole report.
    said: str = ""
    # A code of `wording`.
    problem: str = ""

    @property
    def has_begun(self) -> bool:
        return self.stage != "uploaded"


class Handover:
    def __init__(self) -> None:
        self._folder = DataFolder.chosen()
        self._place = self._folder.run / "restore"
        self._status = self._place / "status.json"
        self.file = self._place / "upload.zip"

    def status(self) -> Status | None:
        with suppress(FileNotFoundError, msgspec.DecodeError):
            return msgspec.json.decode(self._status.read_bytes(), type=Status)
        return None

    def turn(self) -> AbstractContextManager[object]:
        """The lock under which a page reads the status and then changes it."""
        return self._folder.lock("restore")

    def clear(self) -> None:
        shutil.rmtree(self._place, ignore_errors=True)

    def receive(self, piece: IO[bytes], *, offset: int) -> int | None:
        """Gives the size so far, or None if pieces before it are missing. A repeat does no harm."""
        if offset == 0:
            self.clear()
            self._place.mkdir(0o700)
            self.file.touch(0o600)
        if not self.file.exists() or self.file.stat().st_size < offset:
            return None
        with self.file.open("r+b") as out:
            out.seek(offset)
            shutil.copyfileobj(piece, out)
            return out.truncate()

    def finish_upload(self, *, name: str, link: str) -> None:
        try:
            with self.file.open("rb") as source:
                taken_at, key = encryption.examine(source, self.file)
        except Unusable:
            self.clear()
            raise
        self._save(Status(link, name, taken_at, key))

    def ask(self, *, link: str, secret: str, hold: bool, despite_audit: bool) -> None:
        self._note(stage="asked", link=link, secret=secret, hold=hold, despite_audit=despite_audit)

    def is_asked(self) -> bool:
        return (status := self.status()) is not None and status.stage == "asked"

    def carry_out(self, say: Say) -> bool:
        """In the launcher. Says whether the data was replaced."""
        asked = self.status()
        assert asked
        self._note(stage="working", secret="", problem="", said="")

        def step(words: str) -> None:
            say(words)
            if not words.startswith(" "):
                self._note(said=words)

        try:
            with reporting(step) as reported:
                report = restoring.restore_over_new(
                    self.file,
                    hold=asked.hold,
                    despite_audit=asked.despite_audit,
                    say=reported,
                    ask=lambda: asked.secret,
                )
        except Exception as error:
            # Whatever a file does, the app must go on running, to be given another.
            say(f"Nothing was restored. {error}")
            said = error.found if isinstance(error, Unusable) else str(error)
            self._note(stage="uploaded", problem=_cause(error), said=said)
            return False
        finally:
            connections.close_all()
        say(report)
        self.file.unlink()
        self._note(stage="restored", said=report)
        return True

    def restarted(self) -> None:
        if (status := self.status()) and status.stage == "restored":
            self._note(stage="done")

    def after_a_stop(self, *, is_set_up: bool) -> None:
        """The stop may have come before the commit, or just after it."""
        status = self.status()
        if is_set_up and status and status.stage in ("working", "restored"):
            self.file.unlink(missing_ok=True)
            self._note(stage="done")
        elif is_set_up or (status and status.stage in ("restored", "done")):
            self.clear()
        elif status and status.has_begun:
            self._note(stage="uploaded", secret="", problem="interrupted", said="")

    def _note(self, **facts: Any) -> None:
        if status := self.status():
            self._save(msgspec.structs.replace(status, **facts))

    def _save(self, status: Status) -> None:
        write_privately(self._status, msgspec.json.encode(status))


def _cause(error: Exception) -> str:
    if isinstance(error, Unusable):
        return error.code
    no_room = os.strerror(errno.ENOSPC) in str(error) or disk.is_full()
    return "disk" if no_room else "failed"
