from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.test import override_settings

CATALOGUES = Path("lottery/locale")
NOT_OURS = ["tests", "benchmarks", "build", "docs", "venv"]


class Command(BaseCommand):
    help = "Collect the source's strings into each language's catalogue, and compile them."
    needs_database = False

    def handle(self, *args: Any, **options: Any) -> None:
        if not CATALOGUES.is_dir():
            raise CommandError("Run this from the top of a checkout.")
        languages = [code for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
        shared = {"locale": languages, "ignore_patterns": NOT_OURS, "verbosity": 0}
        # One catalogue for all the apps, since they share their words.
        with override_settings(LOCALE_PATHS=[CATALOGUES.resolve()]):
            call_command(
                "makemessages",
                extensions=["html", "txt", "svg", "py"],
                add_location="file",
                no_obsolete=True,
                no_wrap=True,
                **shared,
            )
        call_command("compilemessages", **shared | {"ignore_patterns": [*NOT_OURS, ".*"]})
        self.stdout.write(f"The catalogues in {CATALOGUES} are up to date.")
