"""The `chase-the-ace` command, which runs any management command with the database ready.

A command that works alone says so with `needs_database = False`. Where that depends on its
arguments, `needs_database` is a method that takes the parsed options as a dict. It then runs
without the database, the data folder or the secret key, and nothing is created for it.
"""

import difflib
import errno
import gc
import importlib.metadata
import io
import os
import sys
from contextlib import nullcontext
from typing import Any

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError, get_commands, load_command_class
from django.core.management.base import CommandParser, handle_default_options
from django.db import Error as DatabaseError

from lottery.errors import Refusal
from lottery.health import disk

PROGRAM = "chase-the-ace"
_APPS = ("lottery.site", "lottery", "tickets", "draws", "public_site", "office", "games")
# What `--help` lists. The other commands are for developers, or are run by these.
LISTED = {
    "Running it": ["up", "autostart", "open", "stop", "status", "backup", "restore"],
    "Lotteries and games": ["verify", "audit", "import-history", "odds", "compare-bots"],
    "People": ["setup-link", "invite", "reset-link", "set-operator"],
    "On a server": ["migrate", "serve"],
}
_DJANGO_ALONE = {
    "check",
    "collectstatic",
    "compilemessages",
    "diffsettings",
    "findstatic",
    "makemessages",
    "spectacular",
}
_DJANGO_OPTIONS = {"--settings", "--pythonpath", "--no-color", "--force-color", "--skip-checks"}


def main() -> None:
    # At the usual 700, collecting takes a fifth of the time of starting up and of migrating.
    gc.set_threshold(20_000)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lottery.site.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        run(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os._exit(141)
    except Exception as error:
        if "--traceback" in sys.argv:
            raise
        print(explain(error), file=sys.stderr)
        sys.exit(error.returncode if isinstance(error, CommandError) else 1)


def run(typed: str = "help", *arguments: str) -> None:
    if typed in ("version", "--version"):
        print(f"{PROGRAM} {importlib.metadata.version(PROGRAM)}")
        return
    early = CommandParser(add_help=False, allow_abbrev=False)
    early.add_argument("--settings")
    early.add_argument("--pythonpath")
    handle_default_options(early.parse_known_args(arguments)[0])
    django.setup()
    if typed in ("help", "--help", "-h"):
        if not arguments or arguments[0].startswith("-"):
            print(_overview())
            return
        typed, arguments = arguments[0], ("--help",)
    name = typed.replace("-", "_")
    command = _load(name)
    ours = get_commands()[name] in _APPS
    if ours:
        command.suppressed_base_arguments = _DJANGO_OPTIONS | {"--version", "--verbosity"}
    command._called_from_command_line = True  # type: ignore[attr-defined]
    options = vars(command.create_parser(PROGRAM, typed).parse_args(arguments))
    if ours:
        # Django's checks are for whoever changes the code, and import every page.
        options["skip_checks"] = True
    with _database_for(name, command, options, ours=ours):
        command.execute(*options.pop("args", ()), **options)


def _database_for(name: str, command: BaseCommand, options: dict[str, Any], *, ours: bool) -> Any:
    needed = getattr(command, "needs_database", name not in _DJANGO_ALONE)
    if not (needed(options) if callable(needed) else needed):
        return nullcontext()
    from lottery.site.database.opening import database

    any_schema = not ours or name in ("migrate", "backup")
    return database(create=not ours or name == "migrate", any_schema=any_schema)


def _load(name: str) -> BaseCommand:
    if name in get_commands():
        return load_command_class(get_commands()[name], name)
    close = difflib.get_close_matches(name, get_commands(), 1)
    hint = f"Did you mean “{_hyphenated(close[0])}”?" if close else f"Try “{PROGRAM} --help”."
    raise CommandError(f"There is no command “{_hyphenated(name)}”. {hint}", returncode=2)


def _hyphenated(name: str) -> str:
    return name.replace("_", "-")


def _overview() -> str:
    lines = [
        "Run a Chase the Ace fundraising lottery whose draws anyone can verify.",
        f"\nUsage: {PROGRAM} COMMAND [--help]",
        f"To look around with sample data: {PROGRAM} up --demo",
    ]
    for heading, names in LISTED.items():
        lines.append(f"\n{heading}:")
        for name in names:
            summary = str(_load(name.replace("-", "_")).help).split(". ")[0].rstrip(".")
            lines.append(f"  {name:<16}{summary}")
    return "\n".join([*lines, "\nAny other Django management command works too."])


def explain(error: Exception) -> str:
    if isinstance(error, CommandError | ImproperlyConfigured | Refusal):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        where = f": {error.filename}" if error.filename else ""
        advice = " Free some space, then try again." if error.errno == errno.ENOSPC else ""
        return f"{error.strerror}{where}.{advice}"
    if isinstance(error, DatabaseError):
        advice = "\nThe disk is full. Free some space, then try again." if disk.is_full() else ""
        return f"The database could not be used: {' '.join(str(error).split())}{advice}"
    return f"{type(error).__name__}: {error}\nAdd --traceback to see where this happened."
