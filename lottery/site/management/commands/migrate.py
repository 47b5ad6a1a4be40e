from typing import Any

from django.core.management.commands import migrate

from lottery.site.backups import shelf
from lottery.site.database import schema


class Command(migrate.Command):
    help = "Back up the database, and upgrade it to this release. “up” does this itself."

    def handle(self, *args: Any, **options: Any) -> None:
        applied = schema.applied()
        schema.refuse_newer(applied, "This data")
        only_looking = options["plan"] or options["check_unapplied"]
        if applied and not only_looking and (options["app_label"] or schema.is_behind()):
            self.stdout.write(f"Backed up to {shelf.add('upgrade')} before upgrading.")
        super().handle(*args, **options)
