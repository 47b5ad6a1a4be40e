import json
import logging
from ipaddress import ip_network

import pytest
from django.db import OperationalError
from django.http import HttpResponse, JsonResponse
from django.test import Client
from django.urls import path

from lottery.site import urls
from lottery.site.logs import JsonLines

TOKEN = "shortsecret"


def echo(request):
    response = JsonResponse({"caller": request.META["REMOTE_ADDR"], "https": request.is_secure()})
    response.set_cookie("session", "1", secure=True)
    return response


def broken(request, token):
    raise ValueError(f"Pat Buyer holds {token}")


def lost(request):
    raise OperationalError("server closed the connection")


urlpatterns = [
    path("echo/", echo),
    path("receipt/<token>/", lambda request, token: HttpResponse()),
    path("broken/<token>/", broken),
    path("lost/", lost),
    path("api/lost/", lost),
    *urls.urlpatterns,
]
pytestmark = [pytest.mark.urls(__name__), pytest.mark.django_db]


@pytest.fixture
def https(settings):
    settings.PUBLIC_URL = "https://lottery.example.org"
    settings.SECURE_SSL_REDIRECT, settings.SECURE_HSTS_SECONDS = True, 60
    settings.TRUSTED_PROXIES = [ip_network("10.0.0.0/30")]


@pytest.fixture
def logged(caplog):
    caplog.set_level(logging.INFO, "lottery.requests")
    return lambda: [json.loads(JsonLines().format(record)) for record in caplog.records]


def get(path="/echo/", *, caller, host="lottery.example.org", **forwarded):
    headers = {f"X-Forwarded-{name.strip('_')}": value for name, value in forwarded.items()}
    return Client().get(path, headers=headers | {"Host": host}, REMOTE_ADDR=caller)


def test_forwarded_headers_count_for_nothing_by_default():
    answer = get(caller="127.0.0.1", for_="198.51.100.7", proto="https")
    assert answer.json() == {"caller": "127.0.0.1", "https": False}


@pytest.mark.parametrize(
    ("chain", "caller"),
    [
        ("198.51.100.7", "198.51.100.7"),
        ("203.0.113.1, 198.51.100.7", "198.51.100.7"),
        ("203.0.113.1, 198.51.100.7, 10.0.0.2", "198.51.100.7"),
        ("nonsense", "10.0.0.1"),
    ],
)
def test_a_configured_proxy_names_the_caller_and_the_caller_cannot(https, chain, caller):
    answer = get(caller="10.0.0.1", for_=chain, proto="https")
    assert answer.json() == {"caller": caller, "https": True}
    assert answer.cookies["session"]["secure"]
    assert "max-age=60" in answer["Strict-Transport-Security"]


def test_the_public_address_is_https_only(https):
    answer = get(caller="192.168.1.30", proto="https")
    assert (answer.status_code, answer["Location"]) == (301, "https://lottery.example.org/echo/")


def test_the_hall_can_still_use_plain_http(https):
    answer = get(caller="192.168.1.30", host="192.168.1.20:8000")
    assert answer.json() == {"caller": "192.168.1.30", "https": False}
    assert not answer.cookies["session"]["secure"]
    assert "Strict-Transport-Security" not in answer


def test_naming_the_hall_through_the_proxy_does_not_escape_https(https):
    assert get(caller="10.0.0.1", host="192.168.1.20", proto="http").status_code == 301


def test_probes_answer_over_plain_http(https):
    assert get("/healthz", caller="10.0.0.1").json() == {"status": "ready"}
    assert get("/livez", caller="10.0.0.1").json() == {"status": "alive"}


def test_a_lost_database_is_a_pause_and_not_a_crash(client):
    problem, page = client.get("/api/lost/"), client.get("/lost/")
    assert (problem.status_code, problem.json()["code"]) == (503, "unavailable")
    assert problem["Retry-After"] == "3"
    assert page.status_code == 503
    assert "Nothing that was already saved is lost" in page.text


def test_a_request_is_logged_by_its_route_and_never_its_path(client, logged):
    client.get(f"/receipt/{TOKEN}/?email=pat@example.org")
    client.get(f"/mistyped/{TOKEN}/")
    assert [(line["route"], line["status"]) for line in logged()] == [
        ("/receipt/<token>/", 200),
        (None, 404),
    ]
    assert TOKEN not in str(logged())
    assert "pat@" not in str(logged())


def test_a_crash_is_logged_by_kind_and_place_without_its_words(logged):
    Client(raise_request_exception=False).get(f"/broken/{TOKEN}/")
    crash = logged()[0]
    assert (crash["level"], crash["error"], crash["status"]) == ("error", "ValueError", 500)
    assert crash["stack"][-1].startswith(f"{__name__}:")
    assert TOKEN not in str(logged())
    assert "Pat" not in str(logged())


def test_what_libraries_log_is_scrubbed(logged):
    library = logging.getLogger("library")
    library.error("Cannot reach redis://:hunter2@broker for %s", "pat@example.org")
    library.error("Task %(name)s raised %(exc)s", {"name": "send", "exc": "Refused('Pat')"})
    library.error("Bad key cta_Zx81kQ0aLmPq93hTuVw7Yb: %s", KeyError("Pat"))
    assert [line["message"] for line in logged()] == [
        "Cannot reach … for …",
        "Task send raised …",
        "Bad key …: KeyError",
    ]
