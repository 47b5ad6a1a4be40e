import errno
import html
import io
import os
import re
import tracemalloc
import zipfile
from datetime import UTC, datetime

import pyrage
import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from lottery.health.models import BackupKey
from lottery.site.backups import archive, encryption, routine, shelf
from lottery.site.backups.encryption import Key
from lottery.site.folder import DataFolder
from lottery.site.health import troubles

pytestmark = pytest.mark.django_db

PAGE = "/installation/encryption/"
PASSPHRASE = "sample été lantern river"


@pytest.fixture(autouse=True)
def backups(tmp_path, monkeypatch):
    monkeypatch.setenv("CHASE_DATA_DIR", str(tmp_path / "data"))
    return DataFolder.chosen().backups


def quick_key():
    """With no passphrase, which takes a second to try."""
    identity = pyrage.x25519.Identity.generate()
    return Key(str(identity.to_public()), "unused"), str(identity)


def secret_on(sheet):
    return re.sub("<.*?>", "", re.search('id="recovery-key".*?>(.*)</p>', sheet.text)[1])


def offer_on(sheet):
    names = re.findall('name="(printed|in_use)" value="(.*?)"', sheet.text)
    return {name: html.unescape(value) for name, value in names}


def assert_opens(file, typed):
    _key, secret = encryption.unlocked(file, lambda: typed)
    with encryption.opened(file, secret) as opened:
        assert opened.file("secret-key")
    assert b"tables/" not in file.read_bytes()


def test_a_passphrase_counts_once_its_sheet_is_printed_and_either_opens_a_backup(operator, backups):
    operator = operator.pages
    for first, again, said in [
        (PASSPHRASE, f"{PASSPHRASE}s", "aren’t the same"),
        ("too short", "too short", "at least 12"),
        ("aaaabbbbaaaabbbb", "aaaabbbbaaaabbbb", "easy to guess"),
    ]:
        assert said in operator.post(PAGE, {"passphrase": first, "again": again}).text
    sheet = operator.post(PAGE, {"passphrase": PASSPHRASE, "again": PASSPHRASE})
    assert "no-store" in sheet["Cache-Control"]
    assert encryption.key_in_use() is None

    for _tap in range(2):
        listing = operator.post(PAGE, offer_on(sheet), follow=True)
        assert "Backups are now encrypted" in listing.text
    made, secret = shelf.listed(backups)[0], secret_on(sheet)
    assert f"Recovery sheet {made.sheet}" in sheet.text
    download = operator.get(f"/installation/backups/{made.file.name}").getvalue()
    assert download == made.file.read_bytes()
    stored = str(list(BackupKey.objects.values_list())) + str(offer_on(sheet))
    assert PASSPHRASE not in stored and secret not in stored
    assert_opens(made.file, " sample e\u0301te\u0301 lantern river ")
    assert_opens(made.file, f"{secret[:30]} \n{secret[30:]}".lower())
    # As the sheet tells a stranger to, with nothing of ours.
    inside = zipfile.ZipFile(made.file).read("backup.zip.age")
    plain = pyrage.decrypt(inside, [pyrage.x25519.Identity.from_str(secret)])
    assert archive.MANIFEST in zipfile.ZipFile(io.BytesIO(plain)).namelist()

    assert "Check Caps Lock" in operator.post(PAGE, {"secret": PASSPHRASE.upper()}).text
    assert "has a mistake" in operator.post(PAGE, {"secret": secret[:-1]}).text
    assert "another recovery sheet" in operator.post(PAGE, {"secret": quick_key()[1]}).text
    assert secret_on(operator.post(PAGE, {"secret": secret})) == secret

    encryption.use(other := quick_key()[0])
    operator.post(PAGE, offer_on(sheet))
    operator.post(PAGE, {"stop": "", "in_use": made.sheet})
    assert encryption.key_in_use() == other
    operator.post(PAGE, {"stop": "", "in_use": other.sheet})
    assert encryption.key_in_use() is None


def test_only_the_operator_sets_a_passphrase_and_the_log_says_so(manager):
    encryption.use(key := quick_key()[0])
    stop = {"stop": "", "in_use": key.sheet}
    assert [manager.pages.get(PAGE).status_code, manager.pages.post(PAGE, stop).status_code] == [
        403,
        403,
    ]
    manager.user.is_operator = True
    manager.user.save()
    manager.pages.post(PAGE, stop)
    assert manager.membership.organisation.activity.filter(action="backup_key").count() == 1


def test_plain_backups_are_encrypted_in_both_folders_and_older_keys_still_open_theirs(
    backups, settings, tmp_path, clock
):
    settings.BACKUP_COPY_DIR = stick = tmp_path / "stick"
    stick.mkdir()
    (stranger := stick / "chase-000000-20200101T000000Z-draw.zip").write_bytes(b"another's")
    routine.sweep()
    stick.rename(unplugged := tmp_path / "pocket")
    (first, first_secret), (second, second_secret) = quick_key(), quick_key()
    encryption.use(first)
    routine.sweep()
    unplugged.rename(stick)
    routine.sweep()
    encryption.use(second)
    clock.advance(days=1)
    routine.sweep()
    for folder in (backups, stick):
        newer, older = shelf.listed(folder)
        assert (newer.sheet, older.sheet, older.reason) == (second.sheet, first.sheet, "nightly")
        assert_opens(newer.file, second_secret)
        assert_opens(older.file, first_secret)
    assert stranger.read_bytes() == b"another's"
    with pytest.raises(CommandError, match=f"recovery sheet {first.sheet}"):
        encryption.unlocked(older.file, lambda: second_secret)


def test_the_commands_follow_and_damage_is_not_blamed_on_the_passphrase(backups, tmp_path):
    key, secret = quick_key()
    encryption.use(key)
    for _again in range(2):
        call_command("backup", file := tmp_path / "saturday.zip")
    assert_opens(file, secret)
    assert_opens(shelf.add("upgrade"), secret)
    with pytest.raises(CommandError, match="CHASE_BACKUP_PASSPHRASE"):
        call_command("restore", file)
    good = bytearray(file.read_bytes())
    good[len(good) // 2] ^= 1
    for recounted in (False, True):
        if recounted:
            good[-64:] = archive.checksum(io.BytesIO(good))
        file.write_bytes(good)
        with pytest.raises(CommandError, match="is damaged"):
            assert_opens(file, secret)
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE {BackupKey._meta.db_table}")
    assert encryption.key_in_use() is None


def test_a_full_disk_is_named_and_costs_no_plain_backup(backups, monkeypatch):
    routine.sweep()
    encryption.use(quick_key()[0])

    class Filling(io.BytesIO):
        def write(self, piece):
            if self.tell() + len(piece) > 3000:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(piece)

    monkeypatch.setattr(encryption, "replacing", lambda file: Filling())
    routine.sweep()
    assert [backup.sheet for backup in shelf.listed(backups)] == [""]
    assert any("encrypted: No space left" in trouble.words for trouble in troubles.current())


def test_a_big_backup_is_never_held_in_memory(tmp_path):
    key, secret = quick_key()
    with (tmp_path / "plain.zip").open("w+b") as plain:
        archive.write_to(small := io.BytesIO())
        with archive.zipping(plain, zipfile.ZIP_STORED) as zipped:
            zipped.writestr(archive.MANIFEST, zipfile.ZipFile(small).read(archive.MANIFEST))
            zipped.writestr("tables/big", os.urandom(2**20) * 32)
        tracemalloc.start()
        try:
            encryption.encrypt(plain, file := tmp_path / "big.zip", key, datetime.now(UTC))
            with encryption.opened(file, secret):
                _now, most = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert most < 8 * 2**20 < file.stat().st_size
