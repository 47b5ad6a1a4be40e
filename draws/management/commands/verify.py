import json
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from draws.proof.reading import LARGEST_PROOF
from draws.proof.report import Report
from draws.proof.verifier import verify


class Command(BaseCommand):
    help = (
        "Check a lottery's proof.json, with no database or network. It exits with 0 if the proof"
        " holds, 1 if it doesn't, and 2 if the file can't be read as a proof."
    )
    requires_system_checks = []
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="The proof, or - for standard input.")
        parser.add_argument(
            "--seal",
            metavar="HASH",
            help="Fail unless this seal or head is in the chain and wasn't withdrawn.",
        )
        parser.add_argument(
            "--ticket", metavar="SERIES:N", help="Fail unless this ticket was in a draw, as E:17."
        )
        parser.add_argument(
            "--timestamps", metavar="FILE", help="Check this timestamps.json too. It needs --trust."
        )
        parser.add_argument(
            "--trust",
            metavar="PEM",
            action="append",
            help="The root certificate of an authority that you trust. It may be repeated.",
        )
        parser.add_argument("--json", action="store_true", help="Print JSON.")

    def handle(self, *, file: str, seal: str | None, ticket: str | None, **options: Any) -> None:
        stamps, trust = options.get("timestamps"), options.get("trust") or []
        if (stamps is None) == bool(trust):
            raise CommandError("Give --timestamps and --trust together.", returncode=2)
        try:
            text, roots = _read(file), [_read(name) for name in trust]
            timestamps = None if stamps is None else _read(stamps)
        except OSError as error:
            report = Report(readable=False, problems=[str(error)])
        else:
            report = verify(text, seal, ticket, timestamps, roots)
        if options["json"]:
            self.stdout.write(json.dumps(report.as_json()))
        else:
            (self.stdout if report.readable else self.stderr).write(report.as_text())
        if not report.holds:
            sys.exit(1 if report.readable else 2)


def _read(file: str) -> bytes:
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
            return stream.read(LARGEST_PROOF + 1)
    except (OSError, ValueError) as error:
        raise OSError(f"{getattr(error, 'strerror', error)}: {file}.") from None
