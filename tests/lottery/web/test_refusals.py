import json
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.lottery.web import sample_routes
from tests.lottery.web.sample_routes import rows

pytestmark = pytest.mark.urls("tests.lottery.web.sample_routes")


def problem(response):
    body = response.json()
    assert response["Content-Type"] == "application/problem+json"
    assert body["status"] == response.status_code
    assert body["detail"]
    assert rows() == 0
    return response.status_code, body["code"]


def send(person, body, content_type="application/json"):
    return person.api.generic("POST", "/api/write/", body, content_type)


@pytest.mark.parametrize(
    ("body", "field", "cause"),
    [
        ('{"a": ', "body", "valid JSON"),
        (b'{"a": "\xff"}', "body", "valid JSON"),
        ('{"a": NaN}', "body", "valid JSON"),
        ('{"a": ' + "9" * 5000 + "}", "body", "valid JSON"),
        ("[]", "body", "JSON object"),
        ("null", "body", "JSON object"),
        ("[" * 100_000, "body", "16 levels"),
        ('{"a":' * 17 + "1" + "}" * 17, ".".join("a" * 16), "16 levels"),
        ('{"a": ["ok", "\\u0000"]}', "a.1", "isn't text"),
        ('{"a": {"b": "\\ud800"}}', "a.b", "isn't text"),
        ('{"\\ud800": 1}', "body", "isn't text"),
        (json.dumps({"a": "x" * 50_001}), "a", "50000 characters"),
        (json.dumps({"a": [0] * 10_001}), "a", "10000 items"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_unreadable_body_is_refused_with_its_field_and_cause(seller, body, field, cause):
    refused = send(seller, body)
    assert problem(refused) == (400, "invalid")
    assert cause in refused.json()["errors"][field]


def test_emoji_and_a_byte_order_mark_are_fine(seller):
    assert send(seller, '\ufeff{"a": "\\ud83c\\udca1"}'.encode()).json()["a"] == {"a": "🂡"}


def test_oversized_body_is_refused(seller):
    assert problem(send(seller, " " * 3_000_000)) == (413, "too_large")


@pytest.mark.parametrize("content_type", ["text/plain", "application/x-www-form-urlencoded", ";"])
def test_wrong_content_type_is_refused(seller, content_type):
    assert problem(send(seller, "a=1", content_type)) == (415, "unsupported_media_type")


@pytest.mark.parametrize("method", ["GET", "PUT", "DELETE", "OPTIONS", "TRACE"])
def test_wrong_method_is_told_the_right_one(anyone, method):
    refused = anyone.generic(method, "/api/write/")
    assert (problem(refused), refused["Allow"]) == ((405, "method_not_allowed"), "POST")


@pytest.mark.parametrize("path", ["/api/", "/api/v2/lotteries/", "/api/v1/%00/"])
def test_unknown_route_is_a_problem_document(anyone, path):
    assert problem(anyone.post(path)) == (404, "not_found")


def test_missing_slash_redirects_and_keeps_the_method(anyone):
    moved = anyone.post("/api/write?a=1")
    assert (moved.status_code, moved.url) == (308, "/api/write/?a=1")


@pytest.mark.parametrize("header", ["", "Basic abc", "Bearer", "Bearer nonsense", "Bearer é"])
def test_bad_token_is_refused(anyone, header):
    refused = anyone.post("/api/write/", HTTP_AUTHORIZATION=header)
    assert (problem(refused), refused["WWW-Authenticate"]) == ((401, "unauthenticated"), "Bearer")


def test_session_cookie_is_no_key_to_the_api(manager):
    refused = manager.pages.get("/api/v1/me/")
    assert problem(refused) == (401, "unauthenticated")
    assert not hasattr(refused.wsgi_request, "session")


def test_database_outage_says_to_try_again(seller):
    refused = seller.api.post("/api/write/", {"outage": True})
    assert (problem(refused), refused["Retry-After"]) == ((503, "unavailable"), "3")


def test_nul_in_a_query_string_or_form_never_reaches_a_view(seller, client):
    assert problem(seller.api.post("/api/write/?q=%00")) == (400, "invalid")
    for refused in (client.get("/form/?name=%00"), client.post("/form/", {"name": "a\0"})):
        assert refused.status_code == 400
        assert "name: This holds a character" in refused.text


def test_json_sent_to_a_page_is_checked_too(db, client):
    assert client.post("/form/", '{"a": "\\ud800"}', "application/json").status_code == 400
    assert rows() == 0


def test_page_takes_no_other_method(client):
    assert client.delete("/form/").status_code == 405


@pytest.mark.parametrize("path", ["/form/", "/nowhere/", "/api/v1/me/"])
def test_every_answer_carries_the_security_headers(db, client, path):
    headers = client.get(path).headers
    assert "default-src 'self';" in headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["Referrer-Policy"] == "same-origin"


@pytest.mark.parametrize(
    ("charset", "status"), [("charset*=bogus''x", 400), ("charset=rot13", 200)]
)
def test_real_server_survives_a_strange_character_set(server, charset, status):
    with closing(HTTPConnection(server.removeprefix("http://"))) as connection:
        headers = {"Content-Type": f"application/json; {charset}"}
        connection.request("GET", "/api/v1/schema/?a=%41", headers=headers)
        assert connection.getresponse().status == status


def test_drfs_own_permissions_and_throttles_are_obeyed(manager, anyone):
    assert manager.api.post("/api/forbidden/").status_code == 403
    assert anyone.post("/api/throttled/").status_code == 429
    assert sample_routes.rows() == 0
