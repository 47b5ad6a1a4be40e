"""Restoring from a new installation's one-time link."""

import os
import re
import zipfile
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from lottery.people.organisations import setup_link
from lottery.site.backups import archive, encryption
from lottery.site.backups.handover import LARGEST, Handover
from tests.site import kept_backups
from tests.site.test_encrypted_backups import PASSPHRASE, quick_key
from tests.site.test_restore import rewritten
from tests.support.browser import PHONE, screenshot
from tests.support.installation import PATIENCE
from tests.support.server import wait_for

RELEASED = kept_backups.FILES[0]


@pytest.fixture
def address(db, settings, tmp_path, monkeypatch):
    monkeypatch.setenv("CHASE_DATA_DIR", str(tmp_path / "data"))
    settings.LISTENING_ON, settings.PRIVATE_DATABASE = "http://127.0.0.1:8000", True
    return f"{urlsplit(setup_link().url).path}restore/"


def encrypted(plain, to, key):
    with plain.open("rb") as source:
        encryption.encrypt(source, to, key, datetime(2030, 5, 3, 23, tzinfo=UTC))
    return to


def send(client, address, content, **piece):
    return client.post(address, {"file": SimpleUploadedFile("stick.zip", content), **piece})


def test_a_wrong_file_is_refused_with_its_cause(client, address, tmp_path):
    assert address in client.get(address.removesuffix("restore/")).text
    assert "Up to 2 GB" in client.get(address).text
    whole = RELEASED.read_bytes()
    later = rewritten(RELEASED, tmp_path / "f", lambda _, c: c.replace(b"0001_init", b"0999_init"))
    for content, said in [
        (b"The minutes", "isn’t a Chase the Ace backup"),
        (whole[:-9], "is damaged"),
        (later.read_bytes(), "newer release"),
        (b"", "is empty"),
    ]:
        assert said in send(client, address, content).text
    assert "over 2 GB" in send(client, address, b"a", size=LARGEST + 1).json()["problem"]
    assert "interrupted" in send(client, address, b"a", size=9, offset=5).json()["problem"]
    assert not Handover().file.exists()
    assert send(client, "/setup/guessed/restore/", whole).status_code == 404


def test_pieces_and_a_wrong_passphrase_cost_no_second_upload(
    client, address, tmp_path, django_assert_num_queries
):
    key, secret = quick_key()
    whole = encrypted(RELEASED, tmp_path / "stick.zip", key).read_bytes()
    for start, end in [(0, 900), (900, 2000), (900, 2000), (2000, None)]:
        answer = send(client, address, whole[start:end], offset=start, size=len(whole))
        assert answer.json() == {"problem": ""}
    assert "2030-05-03 23:00 UTC" in client.get(address).text
    assert f"key on recovery sheet {key.sheet}" in client.post(address, {"secret": "wrong"}).text
    from_another_window = {"secret": secret, "shown": "2030-04-26T23:00:00+00:00"}
    assert "Another file was sent meanwhile" in client.post(address, from_another_window).text
    handover = Handover()
    assert not handover.is_asked()
    client.post(address, {"secret": secret, "shown": "2030-05-03T23:00:00+00:00"})
    assert handover.is_asked() and handover.status().hold

    with django_assert_num_queries(0):
        assert "Checking the backup" in client.get(address).text
        client.post(address, {"another": ""})
    assert client.get("/setup/guessed/restore/").status_code == 404
    handover.after_a_stop(is_set_up=False)
    assert "stopped during the restore" in client.get(address).text
    assert (handover.file.read_bytes(), handover.status().secret) == (whole, "")
    assert "Send the file" in client.post(address, {"another": ""}, follow=True).text


def test_nothing_is_restored_over_an_organisation_or_a_shared_database(
    client, address, settings, request, monkeypatch
):
    settings.PRIVATE_DATABASE = False
    assert "chase-the-ace restore" in send(client, address, RELEASED.read_bytes()).text
    settings.PRIVATE_DATABASE = True
    send(client, address, RELEASED.read_bytes())
    client.post(address, {"nothing_since": "on"})
    request.getfixturevalue("manager")
    monkeypatch.setattr("django.db.connections.close_all", lambda: None)
    assert not Handover().carry_out(lambda words: None)
    assert Handover().status().problem == "set_up"
    assert client.get(address).status_code == 404


@pytest.mark.slow
def test_up_restores_from_the_browser_after_a_failure_and_runs_on_it(
    installation, _chromium, tmp_path, add_authority
):
    def altered(name, content):
        return content.replace(b"\t1000\t", b"\t1001\t", name == "tables/tickets_sale")

    key, _secret = encryption.Key.make(PASSPHRASE)
    bad = rewritten(RELEASED, tmp_path / "altered.zip", altered)
    # Too big for one request.
    with (tmp_path / "big.zip").open("w+b") as out, archive.zipping(out, 0) as zipped:
        with zipfile.ZipFile(RELEASED) as source:
            for name in source.namelist():
                zipped.writestr(name, source.read(name))
        zipped.writestr("padding", os.urandom(13 * 2**20))
    good = encrypted(tmp_path / "big.zip", tmp_path / "stick.zip", key)
    installation.environment["CHASE_TIMESTAMP_AUTHORITIES"] = add_authority().url
    link = re.search(r"one-time link:\s+(\S+)", installation.up().said)[1]
    patiently = {"timeout": PATIENCE * 1000}
    with _chromium.new_context(viewport=PHONE) as context:
        page = context.new_page()
        page.goto(link)
        page.get_by_role("link", name="Restore a backup").click()
        screenshot(page, "restore-upload")
        page.get_by_label("Backup file").set_input_files(bad)
        page.get_by_role("button", name="Send the file").click()
        page.get_by_role("button", name="Restore this backup").click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        screenshot(page, "restore-working")
        expect(page.get_by_role("alert")).to_contain_text("failed its audit", **patiently)
        screenshot(page, "restore-failed")

        page.get_by_role("button", name="Choose another file").click()
        page.get_by_label("Backup file").set_input_files(good)
        page.get_by_role("button", name="Send the file").click()
        page.get_by_label("Passphrase").fill(PASSPHRASE)
        page.get_by_label("nothing was sold").check()
        screenshot(page, "restore-passphrase")
        page.get_by_role("button", name="Restore this backup").click()
        expect(page.get_by_role("heading", name="is restored")).to_be_visible(**patiently)
        screenshot(page, "restore-done")
        page.get_by_role("link", name="Sign in").click()
        manager = installation.users["manager"]
        page.get_by_label("Email").fill(manager["email"])
        page.get_by_label("Password").fill(manager["password"])
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("navigation", name="Main")).to_be_visible()
    url = kept_backups.check_answers(RELEASED, installation)["lottery"]
    assert installation.ask(urlsplit(link).path).status == 404
    assert installation.folder.secret_key.read_bytes() == zipfile.ZipFile(RELEASED).read(
        "secret-key"
    )
    wait_for(lambda: list(installation.folder.backups.glob(f"*-{key.sheet}.zip")), PATIENCE)
    # The worker is back too, and stamps both weeks' seals and picks.
    wait_for(lambda: len(installation.insist(f"{url}timestamps.json")["timestamps"]) == 4, PATIENCE)
    assert "Traceback" not in installation.said


@pytest.mark.slow
def test_the_command_restores_an_encrypted_backup(installation, tmp_path):
    key, secret = quick_key()
    file = encrypted(RELEASED, tmp_path / "stick.zip", key)
    assert key.sheet in installation.fails("restore", file, CHASE_BACKUP_PASSPHRASE="wrong")
    assert not installation.folder.path.exists()
    assert "passed" in installation.succeeds("restore", file, CHASE_BACKUP_PASSPHRASE=secret)
