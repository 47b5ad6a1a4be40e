"""Long lists in the API, a page at a time."""

from collections.abc import Callable, Sequence
from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.web.fields import CountField, Shape

PAGE_SIZE = 50
PAGE = OpenApiParameter("page", int, description=f"From 1. A page holds {PAGE_SIZE}, newest first.")


class PageQuery(Shape):
    page = CountField(default=1)


def page_of(item: type[Shape]) -> Any:
    fields = {"count": serializers.IntegerField(), "results": item(many=True)}
    return inline_serializer(f"{item.__name__}Page", fields)


def paged(
    request: Request, rows: QuerySet[Any], bodies: Callable[[Sequence[Any]], list[Any]]
) -> Response:
    query = PageQuery(data=request.query_params)
    query.is_valid(raise_exception=True)
    pages, number = Paginator(rows, PAGE_SIZE), query.validated_data["page"]
    shown = list(pages.page(number)) if number <= pages.num_pages else []
    return Response({"count": pages.count, "results": bodies(shown)})
