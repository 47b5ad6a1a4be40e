"""The data folder: everything that one installation keeps."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Self

import platformdirs

from lottery.private_files import write_privately


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.settings = self.path / "settings.env"
        self.secret_key = self.path / "secret-key"
        self.demo = self.path / "demo.json"
        self.backups = self.path / "backups"
        self.postgres = self.path / "postgres"
        # It exists while a restore does. See `lottery.site.database.unfinished`.
        self.restoring = self.path / "restoring"
        # What is under `run` is made afresh whenever it is missing.
        self.run = self.path / "run"
        self.address = self.run / "address"
        self.local_address = self.run / "local-address"
        self.broker = self.run / "broker"
        self.static = self.run / "static"

    @classmethod
    def chosen(cls) -> Self:
        named = os.environ.get("CHASE_DATA_DIR")
        return cls(Path(named or platformdirs.user_data_dir("chase-the-ace")))

    def create(self) -> None:
        self.path.mkdir(0o700, parents=True, exist_ok=True)
        self.run.mkdir(0o700, exist_ok=True)

    def ensure_secret_key(self) -> str:
        with self.lock("secret-key"):
            if not self.read(self.secret_key):
                write_privately(self.secret_key, secrets.token_urlsafe(50).encode())
        return self.read(self.secret_key)

    @contextmanager
    def lock(self, name: str, how: int = fcntl.LOCK_EX) -> Iterator[IO[str]]:
        """The system drops such a lock when its process dies, so it is never stale."""
        self.create()
        with (self.run / f"{name}.lock").open("a") as file:
            fcntl.flock(file, how)
            yield file

    @staticmethod
    def read(file: Path) -> str:
        try:
            return file.read_text("utf-8-sig", errors="replace").strip()
        except (FileNotFoundError, NotADirectoryError):
            return ""
