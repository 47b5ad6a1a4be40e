import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from lottery.site.autostart import opening, plans
from lottery.site.launcher.arguments import add_address, as_options


class Command(BaseCommand):
    help = "Open the app in the browser, starting it if need be."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address(parser, host=None)
        parser.set_defaults(port=None)

    def handle(self, *, host: str | None, port: int | None, **options: Any) -> None:
        try:
            address = opening.ready_address([*plans.saved_options(), *as_options(host, port)])
        except CommandError:
            # A shortcut has no terminal in which to say why.
            if not sys.stderr.isatty():
                opening.show(plans.log_file().as_uri())
            raise
        self.stdout.write(f"Opening {address}")
        opening.show(address)
