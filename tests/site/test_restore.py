import io
import zipfile
from urllib.parse import urlsplit

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher

from lottery.site.backups import archive
from tests.faults.night import PATIENCE, Night
from tests.site import kept_backups
from tests.site.test_killed_restore import (
    INSIDE_THE_TRANSACTION,
    assert_nothing_starts,
    kill_restore,
)
from tests.support.installation import installed
from tests.support.server import wait_for


@kept_backups.each(quick=kept_backups.FILES[-1])
def test_a_backup_from_every_release_still_opens(file, installation):
    """Even after a try that was killed, which it costs little to add."""
    kill_restore(installation, INSIDE_THE_TRANSACTION, file)
    assert_nothing_starts(installation)
    kept_backups.check(file, installation)


@pytest.mark.slow
def test_a_backup_kept_today_would_open(tmp_path, installation):
    kept_backups.keep(tmp_path / "today.zip")
    kept_backups.check(tmp_path / "today.zip", installation)


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """Week 1 is over and week 2 is on sale."""
    home = tmp_path_factory.mktemp("original")
    (home / "stick").mkdir()
    with installed(home / "data", CHASE_BACKUP_COPY=str(home / "stick")) as site:
        night = Night(site.up("--demo"))
        wait_for(lambda: list(site.folder.backups.glob("*.zip")), PATIENCE)
        night.play(1)
        night.sell()
        night.file = home / "backup.zip"
        site.succeeds("backup", night.file)
        yield night


def rewritten(file, to, change):
    """A backup whose checksum is right, though its contents have been changed."""
    with zipfile.ZipFile(file) as source, zipfile.ZipFile(out := io.BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(name, change(name, source.read(name)))
        target.comment = source.comment
    out.write(archive.checksum(out))
    to.write_bytes(out.getvalue())
    return to


def assert_empty(site):
    assert {path.name for path in site.folder.path.glob("*")} <= {"run"}
    assert site.processes() == []


@pytest.mark.slow
class TestRestoring:
    def test_a_draw_is_followed_by_a_backup_on_the_usb_stick(self, night):
        wait_for(lambda: list(night.file.with_name("stick").glob("*-draw.zip")), PATIENCE)

    def test_every_row_and_secret_comes_back_and_history_stays_protected(self, night, spare):
        original = night.site
        spare.succeeds("restore", night.file, "--nothing-since")
        spare.succeeds("backup", again := spare.log.with_name("again.zip"))
        with zipfile.ZipFile(night.file) as before, zipfile.ZipFile(again) as after:
            for name in set(before.namelist()) - {archive.MANIFEST, "tables/draws_auditresult"}:
                assert sorted(after.open(name)) == sorted(before.open(name)), name
        manager = original.users["manager"]
        [[hashed]] = spare.sql(
            "SELECT password FROM lottery_user WHERE email = %s", manager["email"]
        )
        assert PBKDF2PasswordHasher().verify(manager["password"], hashed)
        with pytest.raises(Exception, match="would rewrite history"):
            spare.sql("DELETE FROM lottery_activity")
        spare.up("--demo")
        assert spare.users == original.users
        assert spare.insist(f"{night.url}proof.json") == night.get("proof.json")
        assert spare.ask(urlsplit(night.sold[0]["receipt_url"]).path).status == 200

    def test_a_backup_taken_in_a_rush_is_whole(self, night, spare):
        rush = Night(night.site)
        with rush.selling():
            rush.wait_for_sales()
            night.site.succeeds("backup", file := spare.log.with_name("rush.zip"))
        assert "It passed its audit." in spare.succeeds("restore", file)

    def test_an_older_backup_repeats_no_number_and_no_draw(self, night, spare):
        week_two = night.play(2)
        highest = night.sell()["last"]
        assert f"/staff/{night.slug}/catch-up/" in spare.succeeds("restore", night.file)
        spare.up()
        token = spare.users["manager"]["token"]
        assert spare.ask(f"{night.url}sales/", {"bundle": 1}, token=token).status == 409
        turn = week_two["attempts"][0]
        draw = {key: turn[key] for key in ("number", "envelope", "card")}
        draw |= {"outcome": "card", "name": "Sample Winner", "witnesses": ["Sample A", "Sample B"]}
        spare.insist(f"{night.url}catch-up/sales/", {"week": 2, "last": "9", "amount": "10.00"})
        spare.insist(f"{night.url}catch-up/draws/", {"week": 2, **draw})
        spare.insist(f"{night.url}catch-up/", {"highest_ticket": highest, "weeks_finished": 2})
        assert spare.insist(f"{night.url}sales/", {"bundle": 3})["first"] == str(int(highest) + 1)
        assert spare.insist(f"{night.url}books/") == night.get("books/")
        spare.succeeds("audit")

    def test_a_restore_never_overwrites_data(self, night, spare):
        assert "never overwrites data" in night.site.fails("restore", night.file)
        said = spare.fails("restore", night.file, DATABASE_URL=night.site.cluster.url)
        assert "never overwrites data" in said
        assert_empty(spare)
        night.check()

    def test_a_damaged_or_missing_file_is_refused(self, night, spare, tmp_path):
        (cut := tmp_path / "cut.zip").write_bytes(night.file.read_bytes()[:-500])
        assert "is damaged" in spare.fails("restore", cut)
        assert "No such file" in spare.fails("restore", tmp_path / "absent.zip")
        assert not spare.folder.path.exists()

    def test_a_backup_from_a_newer_release_is_refused(self, night, spare, tmp_path):
        def later(name, content):
            return content.replace(b'"0001_initial"', b'"0999_later"', name == archive.MANIFEST)

        assert "newer release" in spare.fails(
            "restore", rewritten(night.file, tmp_path / "f", later)
        )

    def test_a_backup_that_fails_its_audit_is_kept_only_on_request(self, night, spare, tmp_path):
        def altered(name, content):
            return content.replace(b"\t1000\t", b"\t1001\t", name == "tables/tickets_sale")

        file = rewritten(night.file, tmp_path / "altered.zip", altered)
        assert "failed its audit" in spare.fails("restore", file)
        assert_empty(spare)
        assert "failed its audit" in spare.succeeds("restore", file, "--despite-audit")

    def test_another_secret_key_is_refused(self, night, spare):
        assert "CHASE_SECRET_KEY" in spare.fails("restore", night.file, CHASE_SECRET_KEY="another")
        assert_empty(spare)

    def test_a_stopped_installation_is_backed_up_and_left_stopped(self, night, tmp_path):
        night.site.stop()
        night.site.succeeds("backup", tmp_path)
        assert len(list(tmp_path.glob("chase-*-manual.zip"))) == 1
        assert night.site.processes() == []
