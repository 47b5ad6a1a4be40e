from io import StringIO

import pytest
from django.core.management import call_command

from lottery.web import schema
from tests.support.races import at_once


@pytest.fixture
def operations(client):
    paths = client.get("/api/v1/schema/").json()["paths"]
    return {(method, path): item for path in paths for method, item in paths[path].items()}


def test_schema_is_valid_openapi_and_describes_every_route():
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=StringIO())


def test_every_write_takes_a_key_and_every_refusal_is_a_problem_document(operations):
    for (method, path), operation in operations.items():
        headers = [parameter["name"] for parameter in operation.get("parameters", [])]
        assert headers.count("Idempotency-Key") == (method == "post"), path
        assert list(operation["responses"]["400"]["content"]) == ["application/problem+json"]
        assert ("401" in operation["responses"]) == bool(operation["security"]), path


def test_security_follows_each_routes_rule(operations):
    assert operations["get", "/api/v1/schema/"]["security"] == []
    assert operations["post", "/api/v1/invitations/"]["security"] == [{"token": []}]
    assert operations["post", "/api/v1/invitations/"]["x-role"] == "manager"
    assert operations["get", "/api/v1/invitations/"]["x-role"] == "auditor"


def test_the_first_requests_may_come_at_once(client, db):
    schema._document.cache_clear()
    answers = at_once(*[lambda: type(client)().get("/api/v1/schema/")] * 3)
    assert {(answer.status_code, answer.content) for answer in answers} == {
        (200, schema._document())
    }
