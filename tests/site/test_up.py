"""One run of `up --demo`, from the first start to Ctrl-C."""

import gzip
import re
import signal
import socket
import stat

import psycopg
import pytest

from tests.support.installation import CHECKOUT, installed
from tests.support.server import listening, wait_for


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    # Too long for a socket, awkward in a URL, and closed to the account that PostgreSQL runs as.
    home = tmp_path_factory.mktemp("up") / ("Légion’s 100% files " * 6).strip()
    home.mkdir(0o700)
    with installed(home / "data") as installation:
        yield installation.up("--demo")


def test_it_is_ready_and_says_where(running):
    assert running.ask("/healthz").json() == {"status": "ready"}
    assert f"http://127.0.0.1:{running.port}/" in running.said


def test_the_sample_sign_ins_are_printed_and_their_tokens_work(running):
    assert running.users["manager"]["password"] in running.said
    for role in ("manager", "seller", "auditor", "outsider"):
        assert running.ask("/api/v1/lotteries/", token=running.users[role]["token"]).status == 200


def test_a_link_is_printed_for_the_first_real_organisation(running):
    link = re.search(rf"one-time link:\s+http://127.0.0.1:{running.port}(\S+)", running.said)
    assert running.ask(link[1]).status == 200


def test_secrets_are_made_for_the_owner_alone(running):
    for file in (running.folder.secret_key, running.cluster.passfile, running.folder.demo):
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert stat.S_IMODE(running.folder.path.stat().st_mode) == 0o700
    assert len(running.folder.secret_key.read_text()) >= 50


def test_the_database_wants_its_password(running):
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        psycopg.connect(running.cluster.url, password="a guess")
    assert running.sql("SHOW listen_addresses") == [("",)]
    assert running.sql("SHOW fsync") == [("on",)]


def test_styles_are_compressed_and_cached_for_good(running):
    address = re.search(r"/static/lottery/site\.\w{12}\.css", running.ask("/no/").body.decode())
    answer = running.ask(address[0], headers={"Accept-Encoding": "gzip"})
    assert b"--paper" in gzip.decompress(answer.body)
    assert "immutable" in answer.headers["Cache-Control"]


def test_every_file_that_a_template_names_was_collected(running):
    named = {
        name
        for template in (CHECKOUT / "templates").rglob("*.html")
        for name in re.findall(r"{% static ['\"]([^'\"]+)['\"]", template.read_text())
    }
    assert "lottery/site.css" in named
    assert {name for name in named if not (running.folder.static / name).is_file()} == set()


def test_a_script_has_one_address_so_that_it_runs_once(running):
    hashed = re.compile(r"\.\w{12}\.js$")
    imported = [
        name
        for script in running.folder.static.rglob("*.js")
        if hashed.search(script.name)
        for name in re.findall(r"(?:from|import)\s*\(?[\"'](\.[^\"']+\.js)", script.read_text())
    ]
    assert [name for name in imported if not hashed.search(name)] == []


def test_the_real_worker_and_beat_make_the_first_backup(running):
    wait_for(lambda: list(running.folder.backups.glob("*.zip")))
    assert running.succeeds("status", "worker") == "All is well.\n"


def test_a_second_up_on_the_same_folder_is_refused_and_harms_nothing(running):
    assert f"already running on {running.folder.path}" in running.fails(
        "up", "--port", running.port
    )
    assert running.ask("/healthz").status == 200


def test_a_port_in_use_is_refused_even_when_its_owner_would_share_it(running, installation):
    assert f"Port {running.port} is in use" in installation.fails("up", "--port", running.port)
    assert not installation.cluster.exists()


def test_ctrl_c_stops_all_of_it_though_a_phone_is_connected(running):
    with socket.create_connection(("127.0.0.1", running.port)):
        assert running.stop(signal.SIGINT) == 0
    assert running.processes() == []
    assert not listening(running.port)
    assert not running.cluster.sockets.exists()
    assert '"level"' not in running.said
