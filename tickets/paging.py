"""Long lists and searches, a page at a time and newest first.

A search is a list of ways to match. Each has an index, which PostgreSQL can't use once they are
joined by OR, so each is asked on its own.
"""

from collections.abc import Callable, Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from drf_spectacular.utils import OpenApiParameter, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.web.fields import CountField, Shape

PAGE_SIZE = 50
_LAST_PAGE = 10**6
PAGE = OpenApiParameter("page", int, description=f"From 1. A page holds {PAGE_SIZE}, newest first.")


class PageQuery(Shape):
    page = CountField(default=1)


def page_of(item: type[Shape]) -> Any:
    fields = {"count": serializers.IntegerField(), "results": item(many=True)}
    return inline_serializer(f"{item.__name__}Page", fields)


def paged(
    request: Request,
    rows: QuerySet[Any],
    bodies: Callable[[Sequence[Any]], list[Any]],
    ways: Sequence[Q] = (),
) -> Response:
    """For the API, which gives the true count."""
    query = PageQuery(data=request.query_params)
    query.is_valid(raise_exception=True)
    number = query.validated_data["page"]
    count = _ids(rows.order_by(), ways).count()
    shown = newest_page(rows, ways, number) if count > (number - 1) * PAGE_SIZE else []
    return Response({"count": count, "results": bodies(list(shown))})


def newest_page(
    rows: QuerySet[Any],
    ways: Sequence[Q],
    page: int | str | None,
    load: Callable[[Any], list[Any]] | None = None,
) -> Page[Any]:
    """It looks only one row past the page, so it doesn't know how many pages there are."""
    try:
        number = min(max(int(page or 1), 1), _LAST_PAGE)
    except ValueError:
        number = 1
    rows = rows.order_by("-pk")
    with transaction.atomic(), connection.cursor() as cursor:
        # By default it would read 50,000 sales, on every core, rather than look up 1,000.
        cursor.execute(
            "SET LOCAL random_page_cost = 0.1; SET LOCAL max_parallel_workers_per_gather = 0"
        )
        ids = sorted(_ids(rows, ways, number * PAGE_SIZE + 1), reverse=True)
    shown: Page[Any] = Paginator(ids, PAGE_SIZE).get_page(number)
    ids = list(shown.object_list)
    shown.object_list = load(ids) if load else list(rows.filter(pk__in=ids))
    return shown


def _ids(rows: QuerySet[Any], ways: Sequence[Q], most: int | None = None) -> QuerySet[Any, int]:
    first, *rest = (rows.filter(way).values_list("pk", flat=True)[:most] for way in ways or [Q()])
    return first.union(*rest) if rest else first
