"""A worker makes a long export while its request waits."""

import io
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
from django.db import connection, connections

from lottery.site.backups import archive
from lottery.site.health.troubles import note_worker
from lottery.sweeps import alone_at
from office.workspace import export_queue, exports
from office.workspace.export_queue import MOST_PENDING, make_exports
from office.workspace.models import Export, ExportPiece
from tests.support.books import content
from tests.support.server import wait_for, worker_and_beat


@pytest.fixture
def elsewhere(db):
    """The connection of another process."""
    with closing(connections.create_connection("default")) as other:
        yield other


@pytest.fixture
def only_the_worker(monkeypatch, transactional_db):
    monkeypatch.setattr(export_queue, "WORKER_SECONDS", 600)
    note_worker()


def pending(game, extension="zip"):
    return Export.objects.create(slug=game.lottery.slug, extension=extension, language="en")


def is_waited_for(export):
    with alone_at(f"export {export.pk}") as is_free:
        return not is_free


def test_a_real_worker_makes_the_files_and_none_is_left_behind(
    only_the_worker, game, auditor, tmp_path, monkeypatch
):
    game.sell(name="Zoë")
    game.sell(name="Sam")
    query = f"{game.url}tables/sales.csv?q=Zo%C3%AB&since=2020-01-31&week=1"
    short = content(auditor.api.get(query))
    monkeypatch.setattr(export_queue, "LONG_TABLE", 1)
    # This process can no longer make one, and the worker shares no folder with it.
    monkeypatch.delattr(export_queue, "_write")
    with worker_and_beat(tmp_path):
        bundle = ZipFile(io.BytesIO(content(auditor.pages.get("/staff/legion/books/export.zip"))))
        assert content(auditor.api.get(query)) == short
    assert (bundle.read("sales.csv").count(b"\r\n"), short.count(b"\r\n")) == (3, 2)
    assert not Export.objects.exists()
    assert not ExportPiece.objects.exists()


def test_a_request_makes_its_own_file_when_the_worker_never_comes(game, auditor, monkeypatch):
    monkeypatch.setattr(export_queue, "WORKER_SECONDS", 0.3)
    note_worker()
    assert (
        "sales.csv"
        in ZipFile(io.BytesIO(content(auditor.api.get(f"{game.url}export.zip")))).namelist()
    )
    assert not Export.objects.exists()


def test_one_export_too_many_is_turned_away_but_a_short_table_is_not(game, auditor, elsewhere):
    with ExitStack() as others:
        for n in range(MOST_PENDING):
            others.enter_context(alone_at(f"export place {n}", elsewhere))
        refused = auditor.api.get(f"{game.url}export.zip")
        assert (refused.status_code, refused.json()["code"]) == (503, "busy")
        shown = auditor.pages.get("/staff/legion/books/export.xlsx")
        assert refused["Retry-After"] == shown["Retry-After"] == "30"
        assert "4 exports are already being prepared" in shown.text
        assert content(auditor.api.get(f"{game.url}tables/sales.csv"))
    assert content(auditor.api.get(f"{game.url}export.zip"))


def test_a_caller_who_hangs_up_gives_up_the_export(server, game, auditor, monkeypatch):
    with alone_at("making an export"):
        with socket.create_connection(("127.0.0.1", urlsplit(server).port)) as caller:
            asked = f"GET {game.url}export.zip HTTP/1.1\r\nHost: {urlsplit(server).netloc}\r\n"
            caller.sendall(f"{asked}Authorization: Bearer {auditor.token}\r\n\r\n".encode())
            export = wait_for(Export.objects.first)
            assert is_waited_for(export)
        wait_for(lambda: not is_waited_for(export))
    monkeypatch.delattr(export_queue, "_write")
    make_exports()
    assert not Export.objects.exists()


@pytest.mark.parametrize("extension", ["zip", "xlsx"])
def test_the_worker_stops_part_way_when_the_web_process_dies(
    game, elsewhere, monkeypatch, extension
):
    game.sell()
    export, begun = pending(game, extension), []
    (waiting := ExitStack()).enter_context(alone_at(f"export {export.pk}", elsewhere))

    def dying(rows, size):
        begun.append(batch := [row for _, row in zip(range(size), rows, strict=False)])
        if len(begun) == 3:
            waiting.close()
        return batch

    monkeypatch.setattr(exports, "islice", dying)
    make_exports()
    assert len(begun) == 3
    assert not Export.objects.exists()


def test_a_finished_file_is_in_no_backup_and_goes_with_its_request(
    transactional_db, game, elsewhere
):
    export = pending(game)
    with alone_at(f"export {export.pk}", elsewhere):
        make_exports()
        make_exports()
        assert export.pieces.count() == 1
        archive.write_to(backup := io.BytesIO())
    assert not [name for name in ZipFile(backup).namelist() if "export" in name]
    make_exports()
    assert not ExportPiece.objects.exists()


def test_a_fault_on_the_worker_reaches_the_caller(
    only_the_worker, game, auditor, monkeypatch, caplog
):
    def work():
        with closing(connection):
            wait_for(Export.objects.exists)
            make_exports()

    monkeypatch.setattr(exports, "proof_text", lambda lottery: 1 / 0)
    with ThreadPoolExecutor(1) as worker:
        worker.submit(work)
        refused = auditor.api.get(f"{game.url}export.zip")
    assert (refused.status_code, refused.json()["code"]) == (503, "export_failed")
    assert "ZeroDivisionError" in caplog.text


def test_a_file_holds_nothing_from_a_worker_that_was_killed_while_storing_it(game, elsewhere):
    export = pending(game)
    export.pieces.create(content=b"The start of an earlier try")
    with alone_at(f"export {export.pk}", elsewhere):
        make_exports()
    assert [bytes(piece.content[:2]) for piece in export.pieces.all()] == [b"PK"]
