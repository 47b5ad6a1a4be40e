from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from lottery.site.launcher.arguments import add_address
from lottery.site.launcher.launcher import Launcher


class Command(BaseCommand):
    help = "Start the app, with its database and its worker. Ctrl-C stops them."
    # It opens the database itself, once it knows that it is the only launcher.
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="Add sample data the first time.")
        add_address(parser, host=None)

    def handle(self, *, host: str | None, port: int, demo: bool, **options: Any) -> None:
        Launcher(host=host, port=port, demo=demo).run()
