"""A private PostgreSQL in the data folder, reached by a Unix socket and a password."""

import fcntl
import hashlib
import os
import pwd
import secrets
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import psutil
from django.core.management import CommandError

from lottery.private_files import flush_folder, write_privately
from lottery.site import processes
from lottery.site.database import programs
from lottery.site.folder import DataFolder

_SETTINGS = {
    "listen_addresses": "",
    "max_connections": "130",
    "jit": "off",
    "max_wal_size": "256MB",
    # A failed statement and its details may hold a buyer's name.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
    # On macOS a plain fsync leaves the write in the drive's cache.
    **({"wal_sync_method": "fsync_writethrough"} if sys.platform == "darwin" else {}),
}
_THROWAWAY = {
    "fsync": "off",
    "synchronous_commit": "off",
    "full_page_writes": "off",
    # It can't see a test's uncommitted rows, and would have queries planned for empty tables.
    "autovacuum": "off",
}


class Cluster:
    def __init__(self, folder: DataFolder, *, durable: bool = True) -> None:
        self.folder = folder
        self.durable = durable
        self.data = folder.postgres
        self.passfile = folder.path / "postgres-password"
        self.log = folder.run / "postgres.log"
        # A socket's path is limited to about 100 bytes, so it can't be in the data folder.
        name = hashlib.sha256(bytes(folder.path)).hexdigest()[:16]
        self.sockets = Path(f"/tmp/chase-the-ace-{name}")
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def url(self) -> str:
        host, passfile = (quote(bytes(path), safe="") for path in (self.sockets, self.passfile))
        return f"postgres://chase@{host}:5432/postgres?passfile={passfile}"

    def exists(self) -> bool:
        return (self.data / "PG_VERSION").exists()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Commands share one server. The first starts it, and the last to leave stops it."""
        with self.folder.lock("postgres-users", fcntl.LOCK_SH) as users:
            try:
                self.start()
                yield
            finally:
                with suppress(BlockingIOError):
                    fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    self._stop()

    def start(self) -> None:
        """Return once the server takes connections, whatever state it was left in."""
        with self.folder.lock("postgres-start"):
            if self._wait_until_ready() and self._has_socket():
                return
            self._stop()
            binaries = self._binaries()
            account = programs.account_for(self.data, self.folder.path)
            self._make_socket_folder(account)
            if not self.exists():
                self._create(binaries, account)
            self._launch(binaries, account)
            if not self._wait_until_ready():
                raise CommandError(_failure("start", self.folder.read(self.log)))

    def discard(self) -> None:
        """Moved aside first, so that a cluster which exists is a whole one."""
        with suppress(FileNotFoundError):
            self.data.rename(self._aside())
        self._clear_aside()

    def _aside(self) -> Path:
        return self.folder.run / f"postgres-new-{secrets.token_hex(4)}"

    def _clear_aside(self) -> None:
        for abandoned in self.folder.run.glob("postgres-new-*"):
            shutil.rmtree(abandoned, ignore_errors=True)

    def running(self) -> bool:
        return self.server() is not None and self._has_socket()

    def server(self) -> psutil.Process | None:
        """After a power cut, the id in PostgreSQL's own file may be some other program's."""
        with suppress(ValueError, IndexError, psutil.Error):
            process = psutil.Process(int(self._state()[0]))
            if processes.alive(process) and self._owns(process):
                return process
        return None

    def _owns(self, process: psutil.Process) -> bool:
        return process.name().startswith("postgres") and process.cwd() == str(self.data)

    def _state(self) -> list[str]:
        return self.folder.read(self.data / "postmaster.pid").splitlines()

    def _has_socket(self) -> bool:
        return (self.sockets / ".s.PGSQL.5432").exists()

    def _wait_until_ready(self) -> bool:
        while (self._child and self._child.poll() is None) or self.server():
            if self._state()[-1:] == ["ready"]:
                return True
            time.sleep(0.05)
        return False

    def _stop(self) -> None:
        if server := self.server():
            processes.end([server], signal.SIGINT, patience=60)
        elif self._child:
            self._child.kill()
        # Backends outlive a server that was killed, and a new one must not start beside them.
        if not processes.end(processes.find(self._owns), signal.SIGKILL):
            raise CommandError(f"The PostgreSQL in {self.data} won't stop. Restart the computer.")
        if self._child:
            self._child.wait()
        shutil.rmtree(self.sockets, ignore_errors=True)

    def _binaries(self) -> Path:
        found = programs.installed()
        if self.exists():
            needed = int(self.folder.read(self.data / "PG_VERSION"))
            if needed not in found:
                raise CommandError(self._how_to_move(needed, max(found, default=None)))
            return found[needed]
        if self.data.exists() and any(self.data.iterdir()):
            raise CommandError(
                f"The database in {self.data} is damaged. Nothing has been changed. Move the data "
                "folder aside, and restore the newest file in its backups folder."
            )
        if not found:
            raise CommandError(
                f"PostgreSQL {programs.OLDEST_VERSION} or later wasn't found. "
                f"Install it with:\n  {programs.install_line()}"
            )
        return found[max(found)]

    def _how_to_move(self, needed: int, newest: int | None) -> str:
        said = (
            f"The data in {self.folder.path} was written by PostgreSQL {needed}, which is no "
            f"longer installed. Nothing has been changed. To carry on, install it again:\n"
            f"  {programs.install_line(needed)}"
        )
        if newest is None or newest < needed:
            return said
        here, aside = (shlex.quote(f"{self.folder.path}{end}") for end in ("", f"-{needed}"))
        return (
            f"{said}\nThen, to bring the data across to PostgreSQL {newest}:\n"
            f"  chase-the-ace backup moving.zip\n"
            f"  mv {here} {aside}\n"
            f"  chase-the-ace restore moving.zip --nothing-since\n"
            f"Copy settings.env back too, if there is one. "
            f"If {needed} can't be had, move the folder aside all the same, and restore the newest "
            f"file in its backups folder, without --nothing-since."
        )

    def _make_socket_folder(self, account: pwd.struct_passwd) -> None:
        try:
            self.sockets.mkdir(0o700)
        except FileExistsError:
            raise CommandError(f"{self.sockets} belongs to another user. Remove it.") from None
        if os.geteuid() == 0:
            os.chown(self.sockets, account.pw_uid, account.pw_gid)

    def _create(self, binaries: Path, account: pwd.struct_passwd) -> None:
        """Made under another name, so that a cluster which exists is a whole one."""
        password = secrets.token_urlsafe(32)
        write_privately(self.passfile, f"*:*:*:chase:{password}\n".encode())
        given = self.sockets / "password"
        with given.open("x") as file:
            file.write(password)
        self._clear_aside()
        new = self._aside()
        new.mkdir(0o700)
        arguments = ["--username=chase", "--auth=scram-sha-256", f"--pwfile={given}"]
        arguments += ["--encoding=UTF8", f"--locale={programs.LOCALE}"]
        arguments += ["--data-checksums" if self.durable else "--no-sync"]
        with programs.handed(new, account) as (path, options):
            made = subprocess.run(
                [binaries / "initdb", "-D", path, *arguments], capture_output=True, **options
            )
        given.unlink()
        if made.returncode:
            raise CommandError(_failure("be set up", made.stderr.decode(errors="replace")))
        new.rename(self.data)
        flush_folder(self.folder.path)

    def _launch(self, binaries: Path, account: pwd.struct_passwd) -> None:
        (self.data / "postmaster.pid").unlink(missing_ok=True)
        # Copying a folder often loosens these, and both are refused unless private.
        self.data.chmod(0o700)
        self.passfile.chmod(0o600)
        settings = _SETTINGS | ({} if self.durable else _THROWAWAY)
        arguments = [f"--{name}={value}" for name, value in settings.items()]
        with suppress(FileNotFoundError):
            self.log.replace(self.log.with_suffix(".earlier.log"))
        with programs.handed(self.data, account) as (path, options), self.log.open("ab") as log:
            self._child = subprocess.Popen(
                [binaries / "postgres", "-D", path, "-k", self.sockets, *arguments],
                stdout=log,
                stderr=log,
                **options,
            )


def _failure(to: str, log: str) -> str:
    return "\n  ".join([f"PostgreSQL could not {to}. It said:", *log.splitlines()[-5:]])
