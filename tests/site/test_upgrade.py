"""A data folder as each release left it, started by this one."""

import json
import zipfile

import pytest

from lottery.site.backups import archive
from lottery.site.database import schema
from tests.faults.night import Night
from tests.site import kept_backups

LOAD = """
from django.db import transaction
from lottery.site.backups import archive
archive._CHUNK = 500  # So that these small tables arrive in pieces, as large ones do.
with transaction.atomic():
    archive.Archive(open({file!r}, "rb"), {file!r}).load_as_written()
"""


def lay_out_as_released(file, site):
    """That release's tables, rows and secrets, with no later migration."""
    site.folder.create()
    with zipfile.ZipFile(file) as kept:
        kept.extractall(site.folder.path, [site.folder.secret_key.name, site.folder.demo.name])
    site.succeeds("shell", "--no-imports", "--command", LOAD.format(file=str(file)))


def contents(file):
    with zipfile.ZipFile(file) as backup:
        found = {name: sorted(backup.open(name)) for name in backup.namelist()}
        manifest = json.loads(backup.read(archive.MANIFEST))
    return found | {archive.MANIFEST: set(map(tuple, manifest["migrations"]))}


@pytest.mark.django_db
@kept_backups.each(quick=kept_backups.FILES[0])
def test_a_released_data_folder_is_backed_up_upgraded_and_played_on(file, installation):
    lay_out_as_released(file, installation)
    installation.up()

    released = contents(file)
    saved = [contents(each) for each in installation.folder.backups.glob("*-upgrade.zip")]
    assert saved == ([] if released[archive.MANIFEST] == schema.applied() else [released])

    facts = kept_backups.check_answers(file, installation)
    night = Night(installation, existing=facts["lottery"].split("/")[-2])
    assert night.play(3)["state"] == "settled"
    proof = installation.log.with_name("proof.json")
    proof.write_text(json.dumps(night.get("proof.json")))
    installation.succeeds("verify", proof)
    installation.succeeds("audit")
