from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from lottery.site.health import troubles


class Command(BaseCommand):
    help = "Say what needs attention. It looks at the worker, mail, backups, disk and clock."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("only", nargs="?", choices=troubles.KINDS, help="Look at just this.")

    def handle(self, *, only: str | None, **options: Any) -> None:
        found = [trouble.words for trouble in troubles.current() if only in (None, trouble.kind)]
        if found:
            raise CommandError("\n".join(found))
        self.stdout.write("All is well.")
