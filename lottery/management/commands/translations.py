from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.core.management.commands import makemessages
from django.test import override_settings

CATALOGUES = Path("lottery/locale")
NOT_OURS = [".*", "benchmarks", "build", "docs", "tests", "venv"]


class _Collect(makemessages.Command):
    # A guess from a similar string could promise a buyer the wrong thing.
    msgmerge_options = [*makemessages.Command.msgmerge_options, "--no-fuzzy-matching"]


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
            call_command(_Collect(), add_location="file", no_obsolete=True, no_wrap=True, **shared)
        call_command("compilemessages", **shared)
        self.stdout.write(f"The catalogues in {CATALOGUES} are up to date.")
