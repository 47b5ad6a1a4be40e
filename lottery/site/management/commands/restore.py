from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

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
            help="Nothing was sold or drawn after this backup, so don't hold the lotteries.",
        )
        parser.add_argument(
            "--despite-audit", action="store_true", help="Keep the data even if its audit fails."
        )

    def handle(self, *, file: Path, **options: Any) -> None:
        hold, despite_audit = not options["nothing_since"], options["despite_audit"]
        self.stdout.write(restore(file, hold=hold, despite_audit=despite_audit, say=self._say))

    def _say(self, words: str) -> None:
        self.stdout.write(words)
        self.stdout.flush()
