import shutil
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command

from lottery import clock as database_clock
from lottery.health.models import Pulse
from lottery.site.health import troubles


@pytest.fixture(autouse=True)
def _healthy(db, settings, monkeypatch):
    settings.WARN_ON_STAFF_PAGES = True
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=2**33))
    troubles.note_worker()
    Pulse.objects.create(name="backup", at=database_clock.now())


def seen_by(person):
    return person.pages.get("/wifi/").text


def test_a_healthy_installation_warns_of_nothing(operator, capsys):
    assert "notice warning" not in seen_by(operator)
    call_command("status")
    assert capsys.readouterr().out == "All is well.\n"


def test_all_staff_are_told_when_the_worker_stops_and_until_it_is_back(seller, clock):
    clock.advance(minutes=2)
    assert "The background worker has stopped" in seen_by(seller)
    with pytest.raises(CommandError, match="worker has stopped"):
        call_command("status", "worker")
    troubles.note_worker()
    assert "The background worker has stopped" not in seen_by(seller)


def test_old_backups_are_for_those_who_can_act(operator, seller, clock):
    clock.advance(days=3)
    assert "The newest backup was made 3 days ago" in seen_by(operator)
    assert "The newest backup" not in seen_by(seller)


def test_a_clock_that_went_back_is_reported_until_someone_vouches_for_it(operator, clock):
    clock.advance(hours=-5)
    troubles.note_worker()
    assert "clock has gone back by 5 hours" in seen_by(operator)
    operator.pages.post("/installation/", {"clock": ""})
    assert "clock has gone back" not in seen_by(operator)


def test_a_disk_that_is_filling_is_reported_before_it_is_full(seller, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=120 * 2**20))
    assert "The disk is nearly full: 120 MB is free" in seen_by(seller)


def test_wifi_help_says_whom_to_ask_while_only_this_computer_can_connect(seller, settings):
    settings.PUBLIC_URL = settings.LISTENING_ON = "http://127.0.0.1:8123"
    assert "Whoever runs this installation can let phones in" in seen_by(seller)


def test_wifi_help_shows_the_hall_its_address(seller, settings):
    settings.PUBLIC_URL, settings.LISTENING_ON = "http://192.168.1.20:8000", "http://0.0.0.0:8000"
    page = seen_by(seller)
    assert 'href="http://192.168.1.20:8000/"' in page
    assert "QR code for the app" in page
