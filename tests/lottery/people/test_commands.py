import json
import re
import stat
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from lottery.accounts.models import Organisation, User
from tests.lottery.people.conftest import NEW_PASSWORD, is_signed_in, path_of, sign_in
from tests.support.people import ApiClient

FOUNDER = {
    "organisation_name": "Demo",
    "name": "Sample Pat",
    "email": "pat@legion.example",
    "password": NEW_PASSWORD,
}


def run(*command):
    output = StringIO()
    call_command(*command, stdout=output)
    return output.getvalue()


def link_from(*command):
    return path_of(re.search(r"http\S+", run(*command))[0])


@pytest.fixture
def demo_file(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    return tmp_path / "demo.json"


def test_setup_link_makes_the_first_organisation_and_its_operator_once(demo_file, client):
    run("demo_accounts")
    first, second = link_from("setup_link"), link_from("setup_link")
    assert client.post(first, FOUNDER).url == "/o/demo-2/"
    assert is_signed_in(client)
    assert User.objects.get(is_operator=True).memberships.get().role == "manager"
    assert Client().get(second).status_code == 404
    assert run("setup_link") == ""


def test_demo_accounts_work_and_are_private_and_made_once(demo_file):
    printed = run("demo_accounts")
    users = json.loads(demo_file.read_text())["users"]
    assert stat.S_IMODE(demo_file.stat().st_mode) == 0o600
    assert users["manager"]["password"] in printed
    assert run("demo_accounts") == printed
    found = {}
    for who, login in users.items():
        assert is_signed_in(sign_in(login["email"], login["password"]))
        api = ApiClient(headers={"Authorization": f"Bearer {login['token']}"})
        organisation = api.get("/api/v1/organisation/").json()
        assert organisation["is_demo"]
        found[who] = organisation["slug"], api.get("/api/v1/me/").json()["role"]
    assert found == {
        **{role: ("demo", role) for role in ("manager", "host", "seller", "auditor")},
        "outsider": ("demo-outsider", "manager"),
    }


def test_lost_demo_file_is_written_again_with_passwords_that_work(demo_file):
    run("demo_accounts")
    demo_file.unlink()
    run("demo_accounts")
    login = json.loads(demo_file.read_text())["users"]["seller"]
    assert is_signed_in(sign_in(login["email"], login["password"]))


def test_demo_never_takes_over_a_real_organisation(demo_file):
    Organisation.objects.create(slug="demo", name="Sample Demolition Club")
    with pytest.raises(CommandError, match="in real use"):
        run("demo_accounts")
    assert not demo_file.exists()


def test_commands_let_in_a_newcomer_and_a_locked_out_manager(manager, with_app):
    with_app(manager)
    for command in (
        ["invite", "branch-85", "pat@legion.example", "auditor"],
        ["reset_link", manager.user.email, "--lost-phone"],
    ):
        browser = Client()
        browser.post(link_from(*command), FOUNDER)
        assert is_signed_in(browser)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("invite nowhere pat@legion.example host", "Known: branch-85"),
        ("invite branch-85 pat host", "Enter an email address"),
        ("reset_link no@one.example", "No account"),
        ("set_operator no@one.example", "No account"),
    ],
)
def test_commands_name_what_is_wrong(organisation, command, cause):
    with pytest.raises(CommandError, match=cause):
        run(*command.split())


def test_only_an_operator_creates_organisations(manager, client):
    route = "/api/v1/organisations/"
    assert manager.api.post(route, {"name": "Sample Rink"}).status_code == 403
    assert manager.pages.get("/organisations/new/").status_code == 403
    run("set_operator", manager.user.email)
    assert manager.pages.post("/organisations/new/", {"name": "冰场"}).url == "/o/organisation/"
    made = manager.api.post(route, {"name": "Sample Rink", "email": "pat@legion.example"}).json()
    assert client.post(path_of(made["invitation_url"]), FOUNDER).url == "/o/sample-rink/"
    assert manager.pages.get("/o/sample-rink/people/").status_code == 404
