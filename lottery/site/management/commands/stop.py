import signal
from typing import Any

from django.core.management import BaseCommand, CommandError

from lottery.site import processes
from lottery.site.autostart.opening import launchers


class Command(BaseCommand):
    help = "Stop the app, as Ctrl-C does, when it has no terminal."
    needs_database = False

    def handle(self, **options: Any) -> None:
        running = launchers()
        if not processes.end(running, signal.SIGTERM, patience=120):
            raise CommandError("It hasn't stopped yet. Wait a minute, then try again.")
        self.stdout.write("Stopped. Everything is saved." if running else "It isn't running.")
