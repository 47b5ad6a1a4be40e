from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from lottery.accounts.models import User


class Command(BaseCommand):
    help = "Let an account run the installation. It gets the settings and the backups."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")
        parser.add_argument("--off", action="store_true", help="take that right away")

    def handle(self, *args: Any, email: str, off: bool, **options: Any) -> None:
        if not User.objects.filter(email__iexact=email).update(is_operator=not off):
            raise CommandError(f"No account has the address {email}.")
        self.stdout.write(f"{email} is {'no longer' if off else 'now'} an operator.")
