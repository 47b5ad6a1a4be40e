import os
import sys
from argparse import ArgumentParser
from getpass import getpass
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from lottery.site.backups.restoring import restore


class Command(BaseCommand):
    help = "Restore a backup, and audit it. The data folder must be empty or missing."
    # It opens the database itself, once it knows that the file is whole and the folder empty.
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--nothing-since",
            action="store_true",
            help="Nothing was sold or drawn after this backup, so carry on. Not for a trial.",
        )
        parser.add_argument(
            "--despite-audit", action="store_true", help="Keep the data even if its audit fails."
        )

    def handle(self, *, file: Path, **options: Any) -> None:
        hold, despite_audit = not options["nothing_since"], options["despite_audit"]
        self._say(restore(file, hold=hold, despite_audit=despite_audit, say=self._say, ask=_ask))

    def _say(self, words: str) -> None:
        self.stdout.write(words)
        self.stdout.flush()


def _ask() -> str:
    if given := os.environ.get("CHASE_BACKUP_PASSPHRASE"):
        return given
    if not sys.stdin.isatty():
        raise CommandError(
            "This backup is encrypted. Run this in a terminal, or put its passphrase or its "
            "recovery key in CHASE_BACKUP_PASSPHRASE."
        )
    return getpass("Passphrase, or the recovery sheet's key: ")
