import re
from urllib.request import urlopen

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.conf import settings
from django.core.management import CommandError
from django.test import Client

from lottery.activity.models import Activity
from lottery.errors import Conflict, Forbidden
from lottery.health.models import Setting
from lottery.languages import speaking
from lottery.outbox import allowance
from lottery.people import operators
from lottery.people.users import create_volunteer
from lottery.site.backups import routine, shelf
from lottery.site.folder import DataFolder
from lottery.site.health import troubles
from lottery.site.launcher import checks, listening
from lottery.site.options import applying, store
from tests.support.mail import MailServer
from tests.support.server import free_port, wait_for

SETTINGS = "/installation/settings/"


def test_saved_settings_apply_unless_the_environment_decides(operator, seller, monkeypatch):
    mail = {"CHASE_MAIL_HOST": "mail.example", "CHASE_MAIL_PASSWORD": "open sesame"}
    store.save(mail | {"CHASE_PUBLIC_URL": "https://ace.example"}, by=operator.user)
    assert "https://ace.example" in operator.pages.get(SETTINGS).text
    assert seller.pages.get(SETTINGS).status_code == 403
    assert (settings.MAIL_CONFIGURED, settings.EMAIL_HOST_PASSWORD) == (True, "open sesame")
    assert "sesame" not in str(list(Setting.objects.values()))

    monkeypatch.setenv("CHASE_MAIL_HOST", "other.example")
    applying.refresh()
    assert (settings.EMAIL_HOST, settings.EMAIL_HOST_PASSWORD) == ("other.example", "")
    with pytest.raises(Conflict, match="CHASE_MAIL_HOST is set in the environment"):
        store.save({"CHASE_MAIL_PORT": "25"}, by=operator.user)


def saves(person, page, **fields):
    """Ticks whatever the page asks about, and gives what it asked."""
    answer = person.pages.post(f"{SETTINGS}{page}/", fields)
    if answer.status_code == 302:
        return ""
    hidden = dict(re.findall(r'name="(sure|typed)" value="([^"]+)"', answer.text))
    again = person.pages.post(f"{SETTINGS}{page}/", fields | {"password": ""} | hidden)
    assert again.status_code == 302, again.context["form"].errors
    return answer.text


def refusal(person, page, headers=None, **fields):
    answer = person.pages.post(f"{SETTINGS}{page}/", fields, headers=headers)
    return str(answer.context["form"].errors)


@pytest.fixture
def mail_server():
    def sign_in(server, session, envelope, mechanism, data):
        return AuthResult(success=data.password == b"open sesame", handled=False)

    server = MailServer()
    options = {"authenticator": sign_in, "auth_require_tls": False, "ready_timeout": 60}
    controller = Controller(server, hostname="127.0.0.1", port=server.port, **options)
    controller.start()
    server.fields = {"host": "127.0.0.1", "port": server.port, "security": "none"}
    server.fields |= {"user": "bar@legion.example", "to": "pat@legion.example"}
    yield server
    controller.stop()


def test_mail_is_tested_before_it_is_saved_and_its_password_never_shown(operator, mail_server):
    def tried(**changes):
        fields = mail_server.fields | {"password": "open sesame"} | changes
        said = operator.pages.post(f"{SETTINGS}mail/", fields).text
        assert fields["password"] not in said
        return said

    said = tried(password="a wrong guess")
    assert "refused the user name or the password" in said
    assert "The server said: 535" in said
    assert "offer that encryption" in tried(security="starttls")
    assert "offer that encryption" in tried(security="tls")
    assert "takes no mail on port" in tried(port=free_port())
    assert "accented letters" in tried(password="sésame")
    for slip in ("127.0.0.1:587", "587", "bar@legion.example"):
        assert "only the server’s name" in tried(host=slip)
    mail_server.refusals["pat@legion.example"] = "550 5.1.1 No such user"
    assert "refused the address that the test was for" in tried()
    mail_server.refusals["pat@legion.example"] = "554 5.7.1 Relay access denied"
    assert "won’t send this mail for you" in tried()
    mail_server.refusals.clear()
    mail_server.data_refusal = "550 5.4.5 Daily user sending limit exceeded"
    assert "reached a sending limit" in tried()
    assert not (settings.MAIL_CONFIGURED or Setting.objects.exists())

    # Saved anyway, with the password typed only the first time.
    assert saves(operator, "mail", **mail_server.fields, password="open sesame")
    assert (settings.MAIL_CONFIGURED, settings.EMAIL_HOST_PASSWORD) == (True, "open sesame")
    mail_server.data_refusal = None
    allowance.pause()
    assert not saves(operator, "mail", **mail_server.fields, sender="Legion <ace@legion.example>")
    assert [mail["From"] for mail in mail_server.received] == ["Legion <ace@legion.example>"]
    assert not allowance.is_paused()
    assert "Type the password" in refusal(
        operator, "mail", **mail_server.fields | {"host": "localhost"}
    )
    pages = [operator.pages.get(path).text for path in (SETTINGS, f"{SETTINGS}mail/")]
    assert "sesame" not in str([pages, *Activity.objects.values(), *Setting.objects.values()])
    assert Activity.objects.filter(action="installation_changed").count() == 2

    operator.pages.post(f"{SETTINGS}mail/", {"off": ""}, follow=True)
    assert not (settings.MAIL_CONFIGURED or Setting.objects.exists())


def test_a_password_that_was_typed_by_mistake_can_be_taken_back(operator, smtp):
    fields = {"host": "127.0.0.1", "port": smtp.port, "security": "none"}
    fields |= {"sender": "bar@legion.example", "to": "pat@legion.example"}
    said = operator.pages.post(f"{SETTINGS}mail/", fields | {"password": "autofilled"}).text
    assert "A password needs its user name" in said
    assert not saves(operator, "mail", **fields, typed=re.search(r'"typed" value="(.+?)"', said)[1])
    assert "CHASE_MAIL_PASSWORD" not in store.saved()


def test_the_environments_mail_can_be_tested_but_not_changed(operator, mail_server, monkeypatch):
    given = {"HOST": "127.0.0.1", "PORT": str(mail_server.port), "SECURITY": "none"}
    for name, value in given.items():
        monkeypatch.setenv(f"CHASE_MAIL_{name}", value)
    fields = mail_server.fields | {"port": 1}
    said = operator.pages.post(f"{SETTINGS}mail/", fields, follow=True).text
    assert "The server took the test" in said
    assert "CHASE_MAIL_HOST is set in the environment" in said
    assert (len(mail_server.received), Setting.objects.count()) == (1, 0)


def test_a_wrong_public_address_locks_nobody_out(operator):
    for typed in ("https://ace.example/lottery", "ftp://ace.example", "https://a<b.example"):
        assert "with nothing after it" in refusal(operator, "address", address=typed)
    assert "trust everyone" in refusal(operator, "address", proxies="0.0.0.0/0")
    assert not saves(operator, "address", address="Ace.Example.org/", proxies="127.0.0.1")
    assert settings.PUBLIC_URL == "https://ace.example.org"

    def sign_in(**headers):
        browser = Client(enforce_csrf_checks=True, headers=headers)
        shown = browser.get("/sign-in/")
        token = {"csrfmiddlewaretoken": shown.cookies["csrftoken"].value}
        answer = browser.post("/sign-in/", token)
        is_secure = shown.cookies["csrftoken"]["secure"] and "Strict-Transport-Security" in shown
        return answer.status_code, bool(is_secure)

    assert sign_in(host="127.0.0.1:8000", origin="http://127.0.0.1:8000") == (200, False)
    proxied = {"x-forwarded-proto": "https", "origin": settings.PUBLIC_URL}
    assert sign_in(host="ace.example.org", **proxied) == (200, True)
    assert sign_in(host="127.0.0.1:8000", **proxied) == (200, True)
    assert sign_in(host="old.example.org", origin="https://old.example.org") == (200, False)
    assert sign_in(host="ace.example.org", origin="https://other.example.org")[0] == 403
    assert (
        sign_in(host="ace.example.org", **proxied | {"origin": "http://ace.example.org"})[0] == 403
    )

    behind = {"origin": settings.PUBLIC_URL}
    assert "lock you out" in refusal(operator, "address", behind, address="typo.example.org")
    assert "already out lead to https://ace.example.org" in saves(operator, "address", address="")
    assert settings.PUBLIC_URL.startswith("http://")


def test_the_second_folder_is_checked_and_gets_the_newest_backup(operator, tmp_path, monkeypatch):
    monkeypatch.setenv("CHASE_DATA_DIR", str(data := tmp_path / "data"))
    (stick := tmp_path / "stick").mkdir()
    DataFolder.chosen().backups.mkdir(parents=True)
    (backup := data / "backups" / shelf.name_for("manual")).write_bytes(b"PK")
    assert "full path" in refusal(operator, "second-folder", folder="stick")
    assert "no such folder" in refusal(operator, "second-folder", folder=stick / "missing")
    assert "own folder" in refusal(operator, "second-folder", folder=data / "backups")
    assert "same disk" in saves(operator, "second-folder", drive=stick)
    routine._copy()
    assert (stick / backup.name).exists()
    assert "Newest backup there" in operator.pages.get(SETTINGS).text
    stick.rename(tmp_path / "unplugged")
    routine._copy()
    with speaking("fr"):
        assert "dossier introuvable" in str(troubles.current())
    assert "only on this computer" in saves(operator, "second-folder", folder="")
    assert settings.BACKUP_COPY_DIR is None


def test_the_wifi_is_closed_only_from_where_the_app_will_still_answer(operator, monkeypatch):
    def press(value, host):
        return operator.pages.post(SETTINGS, {"wifi": value}, headers={"host": host}, follow=True)

    monkeypatch.setattr("lottery.web.address.hall_addresses", lambda: ["192.168.1.20"])
    settings.LISTENING_ON = "http://127.0.0.1:8123"
    assert "started with --host" in operator.pages.get(SETTINGS).text
    assert press("on", "127.0.0.1:8123").status_code == 409
    settings.WIFI_TRIED = "off"
    assert "data-moving" in press("on", "127.0.0.1:8123").text
    settings.WIFI_TRIED = "on"
    assert "another program has port 8123" in operator.pages.get(SETTINGS).text
    settings.LISTENING_ON = "http://0.0.0.0:8123"
    assert 'href="http://192.168.1.20:8123/"' in operator.pages.get(SETTINGS).text
    assert "Do it at http://127.0.0.1:8123" in press("off", "192.168.1.20:8123").text
    assert settings.OPEN_TO_WIFI
    press("off", "127.0.0.1:8123")
    assert not settings.OPEN_TO_WIFI


def test_the_launcher_follows_the_switch_and_the_network(operator, tmp_path, monkeypatch):
    def free_address(host, port):
        if host in taken:
            raise CommandError("Port in use.")
        return host

    monkeypatch.setenv("CHASE_DATA_DIR", str(tmp_path))
    (folder := DataFolder.chosen()).create()
    hall, taken = [], []
    monkeypatch.setattr(checks, "free_address", free_address)
    monkeypatch.setattr(listening, "NOTICE_SECONDS", -1)
    for module in (checks, listening):
        monkeypatch.setattr(module, "hall_addresses", lambda: hall)
    settings.OPEN_TO_WIFI = True
    fixed, free = listening.Listening("127.0.0.1", 8123), listening.Listening(None, 8123)
    assert (fixed.move(), fixed.host, free.move(), free.host) == ("", "127.0.0.1", "", "0.0.0.0")
    for numbers, expected in ([], "127.0.0.1"), (["10.0.0.7"], "10.0.0.7"), ([], "10.0.0.7"):
        hall[:] = numbers
        free.note_address()
        assert folder.read(folder.address) == f"http://{expected}:8123"
    taken.append("0.0.0.0")
    assert "Port in use" in free.move()
    assert (free.host, free.environment["CHASE_WIFI_TRIED"]) == ("127.0.0.1", "on")


@pytest.mark.parametrize("decision", ["use", "forget"])
def test_restored_settings_wait_for_the_operator(operator, decision):
    mail = {"CHASE_MAIL_HOST": "mail.example", "CHASE_MAIL_PASSWORD": "open sesame"}
    others = {"CHASE_WIFI": "on", "CHASE_TIMESTAMP_AUTHORITIES": "https://tsa.example/"}
    store.save(mail | others, by=operator.user)
    assert "until whoever runs this installation confirms" in store.hold_after_restore()[0]
    said = operator.pages.get(SETTINGS).text
    assert ("mail.example" in said, "sesame" in said) == (True, False)
    assert not (settings.MAIL_CONFIGURED or settings.OPEN_TO_WIFI or settings.TIMESTAMP_AUTHORITIES)
    assert "settings" in [trouble.kind for trouble in troubles.current()]
    operator.pages.post(SETTINGS, {"restored": decision}, follow=True)
    assert ("open sesame" if decision == "use" else "") == settings.EMAIL_HOST_PASSWORD
    assert "settings" not in [trouble.kind for trouble in troubles.current()]


def test_the_operator_hands_over_and_one_is_always_left(operator, seller, host):
    page = f"{SETTINGS}operators/"
    operator.user.set_password("a sample password")
    operator.user.save()
    operator.pages.force_login(operator.user)
    fields = {"to": seller.user.pk, "current_password": "a sample password"}
    for path in ("", "mail/", "address/", "second-folder/", "operators/"):
        assert seller.pages.post(SETTINGS + path, fields).status_code == 403
    assert "Hand it over first" in operator.pages.post(page, {"remove": operator.user.pk}).text
    assert "not your current" in refusal(
        operator, "operators", **fields | {"current_password": "x"}
    )
    assert "to" in refusal(operator, "operators", **fields | {"to": create_volunteer("Sample").pk})

    saves(operator, "operators", **fields | {"to": host.user.pk}, stay="on")
    operator.pages.post(page, {"remove": host.user.pk})
    saves(operator, "operators", **fields)
    assert list(operators.current()) == [seller.user]
    assert [each.pages.get(SETTINGS).status_code for each in (operator, seller)] == [403, 200]
    with pytest.raises(Forbidden):
        operators.step_down(user_id=seller.user.pk, by=operator.user)
    logged = Activity.objects.filter(action__startswith="operator_").order_by("pk")
    assert [row.action for row in logged] == ["operator_added", "operator_removed"] * 2


def test_a_running_web_server_takes_up_what_another_process_saves(server, operator):
    def offers_a_link():
        with urlopen(f"{server}/sign-in/forgotten/") as answer:
            return b"Email me a link" in answer.read()

    assert not offers_a_link()
    store.save({"CHASE_MAIL_HOST": "127.0.0.1"}, by=operator.user)
    wait_for(offers_a_link)
    store.save({"CHASE_MAIL_HOST": ""}, by=operator.user)
    wait_for(lambda: not offers_a_link())
