from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from lottery.site.autostart import installing
from lottery.site.launcher.arguments import add_address, as_options


class Command(BaseCommand):
    help = "Start with the computer, and add a shortcut that opens it. --off undoes that."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--off", action="store_true", help="Undo it. The data stays.")
        add_address(parser, host=None)

    def handle(self, *, off: bool, host: str | None, port: int, **options: Any) -> None:
        for line in installing.remove() if off else installing.install(as_options(host, port)):
            self.stdout.write(line)
