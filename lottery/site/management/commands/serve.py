import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from lottery.site.launcher import checks, parts
from lottery.site.launcher.arguments import add_address


class Command(BaseCommand):
    help = "Run one part alone, for Docker or systemd. It needs DATABASE_URL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("part", choices=["web", "worker", "beat"])
        add_address(parser)

    def needs_database(self, options: dict[str, Any]) -> bool:
        return not settings.PRIVATE_DATABASE

    def handle(self, *, part: str, host: str, port: int, **options: Any) -> None:
        if settings.PRIVATE_DATABASE:
            raise CommandError("Set DATABASE_URL, or use “chase-the-ace up” on a single machine.")
        if part == "web":
            parts.allow_many_connections()
            command = parts.web(checks.free_address(host, port), port)
        else:
            command = parts.worker() if part == "worker" else parts.beat()
        os.execv(command[0], command)
