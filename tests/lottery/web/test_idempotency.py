from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from lottery.web.idempotency import forget_old_keys
from lottery.web.models import IdempotencyKey
from tests.lottery.web.sample_routes import may_finish, rows
from tests.support.people import ApiClient
from tests.support.server import wait_for

pytestmark = pytest.mark.urls("tests.lottery.web.sample_routes")


@pytest.mark.parametrize("route", ["/api/write/", "/api/secret/"])
def test_repeat_gets_the_first_answer_for_thirty_days(seller, clock, route):
    first = seller.api.post(route, {"a": 1, "b": 2}, key="k")
    clock.advance(days=30)
    forget_old_keys()
    again = seller.api.post(route, {"b": 2, "a": 1}, key="k")
    assert (again.status_code, again.content, rows()) == (201, first.content, 1)
    clock.advance(days=6)
    forget_old_keys()
    assert not IdempotencyKey.objects.exists()


@pytest.mark.parametrize(("route", "body"), [("/api/write/", {"a": 2}), ("/api/other/", {"a": 1})])
def test_same_key_for_another_request_is_refused(seller, route, body):
    seller.api.post("/api/write/", {"a": 1}, key="k")
    refused = seller.api.post(route, body, key="k")
    assert (refused.status_code, refused.json()["code"], rows()) == (422, "key_reused", 1)


def test_key_belongs_to_its_sender(seller, host):
    for person in (seller, host):
        person.api.post("/api/write/", key="k")
    assert rows() == 2


def test_key_on_an_open_route_belongs_to_whatever_token_came_with_it(db):
    for seat in ("seat_one", "seat_two"):
        ApiClient(headers={"Authorization": f"Bearer {seat}"}).post("/api/open/", key="1")
    assert rows() == 2


@pytest.mark.parametrize("refusal", [{"refuse": True}, {"status": 409}])
def test_refusal_changes_nothing_and_is_not_remembered(seller, refusal):
    assert seller.api.post("/api/write/", refusal, key="k").status_code == 409
    assert rows() == 0
    assert seller.api.post("/api/write/", key="k").status_code == 201


def test_repeat_waits_for_the_first_to_finish(transactional_db, seller):
    headers = {"Authorization": f"Bearer {seller.token}"}

    def send():
        try:
            return ApiClient(headers=headers).post("/api/write/", {"wait": True}, key="k").json()
        finally:
            connection.close()

    def waiting():
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT count(*) FROM pg_stat_activity"
                " WHERE datname = current_database() AND wait_event_type = 'Lock'"
            )
            return cursor.fetchone()[0]

    may_finish.clear()
    with ThreadPoolExecutor(3) as pool:
        sent = [pool.submit(send) for _ in range(3)]
        wait_for(lambda: waiting() == 2)
        may_finish.set()
    assert [answer.result()["z"] for answer in sent] == ["row-0"] * 3
    assert rows() == 1


def test_secret_answer_is_unreadable_in_the_database(seller, settings):
    seller.api.post("/api/secret/", {"name": "Sample Pat"}, key="k")
    assert "Sample Pat" not in IdempotencyKey.objects.get().answer
    settings.SECRET_KEY = "another"
    lost = seller.api.post("/api/secret/", {"name": "Sample Pat"}, key="k")
    assert (lost.json()["code"], rows()) == ("answer_lost", 1)


def test_overlong_key_is_refused(seller):
    assert "Idempotency-Key" in seller.api.post("/api/write/", key="k" * 256).json()["errors"]


def test_double_tap_on_a_form_acts_once_and_an_edited_form_acts_again(db, client):
    sent = [client.post("/form/", {"key": "k", "name": name}).url for name in "aab"]
    assert sent == ["/row-0/", "/row-0/", "/row-1/"]


def test_corrected_file_of_the_same_name_and_size_is_a_new_request(db, client):
    for contents in (b"7H", b"7H", b"7D"):
        client.post("/form/", {"key": "k", "file": SimpleUploadedFile("weeks.csv", contents)})
    assert rows() == 2


def test_form_shown_again_has_changed_nothing(db, client):
    client.post("/form/", {"key": "k", "wrong": ""})
    assert (rows(), IdempotencyKey.objects.count()) == (0, 0)
