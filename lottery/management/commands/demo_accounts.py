from typing import Any

from django.core.management.base import BaseCommand, CommandError

from lottery.errors import Refusal
from lottery.people.demo import demo_file, ensure_demo_accounts
from lottery.web.address import public_url


class Command(BaseCommand):
    help = "Create the sample organisations and people, and print how to sign in as them."

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            manager = ensure_demo_accounts()["manager"]
        except Refusal as refusal:
            raise CommandError(refusal.detail) from None
        self.stdout.write(
            f"Sign in to the demo at {public_url('/sign-in/')}\n"
            f"  Email:    {manager['email']}\n"
            f"  Password: {manager['password']}\n"
            f"The sample host, seller and auditor, and API tokens, are in {demo_file()}"
        )
