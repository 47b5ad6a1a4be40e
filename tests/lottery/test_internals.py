"""What the product needs of Django's and DRF's undocumented parts."""

from io import BytesIO

import psycopg
import pytest
from django.db import DataError, connection
from django.http import Http404
from rest_framework import serializers

from lottery import internals
from lottery.accounts.models import User


def request_for(path):
    scope = {"type": "http", "method": "GET", "path": path, "headers": [(b"host", b"testserver")]}
    return internals.request_from(scope, BytesIO())


def test_the_handler_runs_the_middleware_and_the_view():
    request = request_for("/livez")
    response = internals.Handler().get_response(request)
    assert (response.status_code, request.resolver_match.route) == (200, "livez")
    assert "Content-Security-Policy" in response


def test_an_exception_becomes_the_sites_own_page():
    def missing(request):
        raise Http404

    response = internals.with_error_pages(missing)(request_for("/api/nothing/"))
    assert (response.status_code, response["Content-Type"]) == (404, "application/problem+json")


def test_a_querysets_sql_is_prepared_logged_and_fails_as_djangos_own(db, django_assert_num_queries):
    sql = internals.sql_of(User.objects.filter(name__startswith="O'%").values("pk"))
    with django_assert_num_queries(1):
        assert internals.execute_prepared(sql, {}).fetchall() == []
    kept = connection.connection.execute("SELECT statement FROM pg_prepared_statements")
    assert (sql.replace("%%", "%"),) in kept.fetchall()
    with pytest.raises(DataError):
        internals.execute_prepared("SELECT 1 / %s::int", [0])


def test_psycopg_reaches_the_same_database(db):
    with psycopg.connect(**internals.connection_parameters()) as own:
        assert own.info.dbname == connection.settings_dict["NAME"]


def test_a_serializers_fields_are_listed_without_being_copied():
    class Sample(serializers.Serializer):
        size = serializers.IntegerField()

    assert (
        internals.declared_fields(Sample())["size"] is internals.declared_fields(Sample())["size"]
    )
