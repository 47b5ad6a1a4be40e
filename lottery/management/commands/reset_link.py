from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from lottery.accounts.models import Purpose
from lottery.people.links import issue_link
from lottery.people.users import find_user


class Command(BaseCommand):
    help = "Print a link with which someone can choose a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")
        parser.add_argument(
            "--lost-phone", action="store_true", help="also switch off their two-step sign-in"
        )

    def handle(self, *args: Any, email: str, lost_phone: bool, **options: Any) -> None:
        user = find_user(email)
        if user is None:
            raise CommandError(f"No account has the address {email}.")
        issued = issue_link(Purpose.RESET, email=user.email, clears_second_factor=lost_phone)
        self.stdout.write(issued.url)
