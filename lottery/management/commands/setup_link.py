from typing import Any

from django.core.management.base import BaseCommand

from lottery.accounts.organisations import setup_link


class Command(BaseCommand):
    help = "Print a one-time link for creating the first organisation, unless there is one."

    def handle(self, *args: Any, **options: Any) -> None:
        if issued := setup_link():
            self.stdout.write(f"Create your organisation with this one-time link:\n  {issued.url}")
