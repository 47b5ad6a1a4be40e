from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import transaction

from games.events.services import create_event
from games.tables.models import Status, Table
from games.tables.opening import open_table
from games.tables.seating import add_bots
from lottery.accounts.actor import SYSTEM
from lottery.accounts.models import Organisation


class Command(BaseCommand):
    help = "Put a sample card table, with bots waiting at it, in the demo organisation."

    @transaction.atomic
    def handle(self, **options: Any) -> None:
        demo = Organisation.objects.select_for_update().filter(slug="demo").first()
        if demo is None:
            raise CommandError("There is no demo organisation. Run demo-accounts first.")
        standing = Table.objects.filter(organisation=demo, is_standing=True)
        if standing.exclude(status=Status.CLOSED).exists():
            return
        event = create_event(organisation=demo, name="Sample games night", by=SYSTEM)
        table = open_table(organisation=demo, event=event, name="Sample table", by=SYSTEM)
        Table.objects.filter(pk=table.pk).update(is_standing=True)
        add_bots(code=table.code, bots=3, by=SYSTEM)
