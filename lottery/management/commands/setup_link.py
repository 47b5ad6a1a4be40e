from typing import Any

from django.core.management.base import BaseCommand

from lottery.people.organisations import setup_link


class Command(BaseCommand):
    help = "Print a link that creates the first organisation. It prints nothing if there is one."

    def handle(self, *args: Any, **options: Any) -> None:
        if issued := setup_link():
            self.stdout.write(f"Create your organisation with this one-time link:\n  {issued.url}")
