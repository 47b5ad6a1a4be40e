import json
from dataclasses import asdict
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from games.engines.rules import MOST_PLAYERS
from games.odds.comparison import DEALS, SEED, TABLES, compare


class Command(BaseCommand):
    help = "Compare the lives lost by the best bot and the easy one."
    requires_system_checks = []
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--players", type=int, nargs="+", default=TABLES, help="2 to 26.")
        parser.add_argument("--deals", type=int, default=DEALS, help="For each size of table.")
        parser.add_argument("--seed", type=int, default=SEED)
        parser.add_argument("--json", action="store_true", help="Print JSON.")

    def handle(self, *, players: list[int], deals: int, seed: int, **options: Any) -> None:
        if not all(2 <= size <= MOST_PLAYERS for size in players):
            raise CommandError(f"--players: The game is for 2 to {MOST_PLAYERS} players.")
        if deals < 2:
            raise CommandError("--deals: A margin of error needs 2 deals or more.")
        rows = (compare(size, deals, seed) for size in players)
        if options["json"]:
            self.stdout.write(json.dumps([asdict(row) for row in rows], indent=2))
            return
        self.stdout.write(f"Lives lost in 100 rounds, from {deals} deals with seed {seed}")
        self.stdout.write("Players  Threshold  Best bot  Saved  95% margin")
        for row in rows:
            self.stdout.write(
                f"{row.players:>7}{row.threshold:>11.2f}{row.best:>10.2f}"
                f"{row.saved:>7.2f}{row.margin:>12.2f}"
            )
