from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from lottery.accounts.actor import SYSTEM
from lottery.accounts.models import Organisation, Role
from lottery.errors import Refusal
from lottery.people.invitations import invite


class Command(BaseCommand):
    help = "Print a link that lets someone join an organisation."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("organisation", help="its short name, as in /o/NAME/")
        parser.add_argument("email")
        parser.add_argument("role", choices=Role.values)

    def handle(self, *args: Any, organisation: str, email: str, role: str, **options: Any) -> None:
        found = Organisation.objects.filter(slug=organisation).first()
        if found is None:
            known = ", ".join(Organisation.objects.order_by("slug").values_list("slug", flat=True))
            raise CommandError(f"There is no organisation “{organisation}”. Known: {known}")
        try:
            issued = invite(organisation=found, email=email, role=Role(role), by=SYSTEM)
        except Refusal as refusal:
            raise CommandError(refusal.detail) from None
        self.stdout.write(issued.url)
