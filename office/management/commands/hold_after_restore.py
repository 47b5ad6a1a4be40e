from argparse import ArgumentParser
from datetime import UTC, datetime
from typing import Any

from django.core.management import BaseCommand, CommandError

from lottery import clock
from office.recovery.services import hold_after_restore


def moment(typed: str) -> datetime:
    given = datetime.fromisoformat(typed)
    return given if given.tzinfo else given.replace(tzinfo=UTC)


class Command(BaseCommand):
    help = (
        "Stop sales and draws until each manager has entered what a backup missed. "
        "“restore” does this by itself, so run it only after restoring by other means."
    )
    # A backup's own time stands, even if this machine's clock is behind it.
    stealth_options = ("from_backup",)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("backed_up_at", type=moment, help="Such as 2030-05-03T23:00Z.")

    def handle(self, *, backed_up_at: datetime, **options: Any) -> None:
        if backed_up_at > clock.now() and not options.get("from_backup"):
            raise CommandError("That time is in the future. Give the time of the backup.")
        if held := hold_after_restore(backed_up_at=backed_up_at):
            self.stdout.write("On hold until a manager signs in and says what has happened since:")
        for lottery in held:
            self.stdout.write(f"  {lottery.name}: /staff/{lottery.slug}/catch-up/")
