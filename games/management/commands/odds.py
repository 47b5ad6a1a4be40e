import json
from dataclasses import asdict
from typing import Any, get_args

from django.core.management.base import BaseCommand, CommandError, CommandParser

from games.engines.rules import MOST_PLAYERS, Court, Kings, Rules
from games.engines.strategy import usual_threshold
from games.odds.seats import Odds, odds, parse_rank, rank_sign
from lottery.errors import BadInput


class Command(BaseCommand):
    help = "Show each seat's chance of losing a life in the pub game."
    requires_system_checks = []
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--players", type=int, required=True, help="2 to 26.")
        parser.add_argument(
            "--keep",
            metavar="RANK",
            help="The lowest rank that everyone keeps: A, 2 to 10, J, Q or K. With A nobody swaps."
            " The default is what bots keep at a table of that size.",
        )
        parser.add_argument("--kings", choices=get_args(Kings), default="block")
        parser.add_argument("--queens", choices=get_args(Court), default="ordinary")
        parser.add_argument("--jacks", choices=get_args(Court), default="ordinary")
        parser.add_argument("--json", action="store_true", help="Print JSON.")

    def handle(self, *, players: int, keep: str | None, **options: Any) -> None:
        rules = Rules(kings=options["kings"], queens=options["queens"], jacks=options["jacks"])
        try:
            rank = usual_threshold(min(players, MOST_PLAYERS)) if keep is None else parse_rank(keep)
            found = odds(players, rank, rules)
        except BadInput as error:
            raise CommandError(f"--{error.field}: {error.detail}") from None
        self.stdout.write(_as_json(found) if options["json"] else _as_table(found))


def _as_json(found: Odds) -> str:
    ranks = {"keep": rank_sign(found.keep), "best": [rank_sign(rank) for rank in found.best]}
    return json.dumps(asdict(found) | ranks)


def _as_table(found: Odds) -> str:
    places = 7 if found.exact else 4
    lines = [
        f"{found.players} players, who keep from {rank_sign(found.keep)}",
        f"{'Seat':<18}{'Loses a life':>13}{'Best threshold':>16}{'Then loses':>12}",
    ]
    notes = {1: "(dealer's left)", found.players: "(dealer)"}
    for seat, (chance, best, at_best) in enumerate(
        zip(found.seats, found.best, found.at_best, strict=True), start=1
    ):
        lines.append(
            f"{seat:<3}{notes.get(seat, ''):<15}{chance:>13.{places}f}"
            f"{rank_sign(best):>16}{at_best:>12.{places}f}"
        )
    estimate = f"Simulated from {found.deals} deals: within {found.margin:.4f}, 95 times in 100."
    return "\n".join([*lines, "Exact." if found.exact else estimate])
