import json
import secrets

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, get_commands

from lottery.site import cli, environment

OURS = sorted(name for name, app in get_commands().items() if not app.startswith("django."))
THIRD_PARTY = {"generateschema", "pgtrigger", "spectacular"}


def test_help_lists_the_commands_and_creates_nothing(installation):
    said = installation.succeeds("--help")
    assert "up --demo" in said
    assert "  restore " in said
    assert not installation.folder.path.exists()


def test_help_fits_a_terminal_and_leaves_out_only_what_a_venue_never_needs(capsys):
    cli.run("--help")
    said = capsys.readouterr().out
    assert max(map(len, said.splitlines())) <= 80
    unlisted = {name for name in OURS if f"\n  {name.replace('_', '-')} " not in said}
    samples = {"demo_accounts", "demo_books", "demo_games", "demo_lottery", "demo_story"}
    assert unlisted - samples == {"hold_after_restore", "translations", *THIRD_PARTY}


@pytest.mark.parametrize("name", OURS)
def test_every_command_explains_itself(name, capsys):
    with pytest.raises(SystemExit) as stopped:
        cli.run(name.replace("_", "-"), "--help")
    assert stopped.value.code == 0
    assert f"usage: chase-the-ace {name.replace('_', '-')}" in capsys.readouterr().out


def test_a_mistyped_command_gets_a_suggestion():
    with pytest.raises(CommandError, match="Did you mean “backup”"):
        cli.run("bakup")


@pytest.mark.parametrize("port", ["0", "70000", "eighty", "-1"])
def test_an_impossible_port_is_refused(port, capsys):
    with pytest.raises(SystemExit):
        cli.run("up", f"--port={port}")
    assert "a port is a number from 1 to 65535" in capsys.readouterr().err


def test_a_command_on_the_wrong_folder_says_so_and_creates_nothing(installation, tmp_path):
    assert "There is no data in" in installation.fails("backup", tmp_path / "backup.zip")
    assert not installation.folder.path.exists()


def test_a_database_that_does_not_answer_is_named_as_the_cause(installation):
    address = f"postgres://chase:hunter2@127.0.0.1:{installation.port}/chase"
    said = installation.fails("status", DATABASE_URL=address)
    assert "The database could not be used" in said
    assert "hunter2" not in said


def test_a_wrong_setting_is_refused_by_name(installation):
    assert "CHASE_PUBLIC_URL should be like" in installation.fails("up", CHASE_PUBLIC_URL="x.org")


@pytest.mark.parametrize(
    "address",
    ["ftp://x.org", "https://x.org/ace", "https://x.org:port", "https://me@x.org", "http://[", "x"],
)
def test_a_public_address_is_an_origin_alone(address, monkeypatch):
    monkeypatch.setenv("ADDRESS", address)
    with pytest.raises(ImproperlyConfigured, match="ADDRESS should be like"):
        environment.address("ADDRESS")


def test_a_settings_file_is_read_as_editors_save_it(tmp_path, monkeypatch):
    monkeypatch.setattr("os.environ", found := {"SET": "already"})
    lines = ["# Mail", "", "SET=again", 'export FROM = "Ace <ace@example.org>"', "KEY=a=b#c"]
    (tmp_path / "settings.env").write_text("\r\n".join(lines), "utf-8-sig")
    environment.load(tmp_path / "settings.env")
    assert found == {"SET": "already", "FROM": "Ace <ace@example.org>", "KEY": "a=b#c"}


def test_a_bad_line_of_settings_is_named_but_not_quoted(tmp_path):
    (tmp_path / "settings.env").write_text("# Mail\nhunter2\n")
    with pytest.raises(ImproperlyConfigured, match=r"^Line 2 of \S+ should read NAME=VALUE\.$"):
        environment.load(tmp_path / "settings.env")


def test_the_deployment_checks_are_clean_behind_https(installation):
    said = installation.succeeds(
        *("check", "--deploy", "--fail-level", "WARNING"),
        CHASE_PUBLIC_URL="https://lottery.example.org",
        CHASE_SECRET_KEY=secrets.token_urlsafe(50),
    )
    assert said == "System check identified no issues (0 silenced).\n"


@pytest.mark.parametrize(
    "command", [["odds", "--players", "3", "--keep", "7"], ["verify", "proof"]]
)
def test_a_command_that_works_alone_needs_no_database_and_creates_nothing(installation, command):
    proof = {"format": "chase-the-ace-proof/1", "head": "0" * 64, "events": []}
    installation.log.with_name("proof").write_text(json.dumps(proof))
    said = installation.succeeds(*command, "--json", CHASE_POSTGRES_BIN="/nowhere")
    assert json.loads(said).keys() & {"seats", "holds"}
    assert not installation.folder.path.exists()
