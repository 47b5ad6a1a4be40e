import zipfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from lottery.site.backups import archive, encryption, shelf
from lottery.site.database import schema


class Command(BaseCommand):
    help = "Write all data to one file, whether or not the app is running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="The file to write, or a folder to put it in.")

    def handle(self, *, file: Path, **options: Any) -> None:
        if not schema.applied():
            raise CommandError("The database is empty, so there is nothing to back up.")
        key = encryption.key_in_use()
        if file.is_dir():
            shelf.clear_partials(file)
            file /= shelf.name_for("manual", key)
        if not file.parent.is_dir():
            raise CommandError(f"There is no folder {file.parent}. Make it, or choose another.")
        if file.exists() and not _may_replace(file):
            raise CommandError(f"{file} exists, and isn't a backup. Choose another name.")
        encryption.write(file, key)
        care = "It holds personal data and secrets: keep it safe."
        if key:
            care = f"It is encrypted: the passphrase opens it, or recovery sheet {key.sheet}."
        self.stdout.write(f"Backed up to {file}. {care}")


def _may_replace(file: Path) -> bool:
    if not zipfile.is_zipfile(file):
        return file.is_file() and file.stat().st_size == 0
    return zipfile.Path(file, archive.MANIFEST).exists()
