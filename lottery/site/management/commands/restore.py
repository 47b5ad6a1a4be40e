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
        self.stdout.write(
            restore(file, hold=not options["nothing_since"], despite_audit=options["despite_audit"])
        )
