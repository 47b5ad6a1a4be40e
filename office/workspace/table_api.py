from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.web.fields import Shape
from lottery.web.lanes import EXPORTS, REPORTS
from office.books.api import BooksApi, files
from office.books.reading import one_moment
from office.files.sheet import Kind
from office.tables.catalogue import TABLES, table_for, tables_for
from office.tables.filters import FilterForm
from office.tables.showing import PAGE_SIZE, as_json, table_page
from office.workspace.export_queue import export_file

_FILTERS = [
    OpenApiParameter("name", str, OpenApiParameter.PATH, enum=[table.name for table in TABLES]),
    *(OpenApiParameter(name, str) for name in FilterForm.base_fields),
]


class ColumnAnswer(Shape):
    key = serializers.CharField()
    title = serializers.CharField(source="label")
    holds = serializers.ChoiceField([kind.value for kind in Kind], source="kind.value")


class TableAnswer(Shape):
    name = serializers.CharField()
    title = serializers.CharField()
    about = serializers.CharField()
    columns = ColumnAnswer(many=True)
    filters = serializers.ListField(child=serializers.CharField(), source="filter_names")


class RowsAnswer(Shape):
    rows = serializers.ListField(
        child=serializers.DictField(), help_text=f"Up to {PAGE_SIZE}, newest first."
    )
    totals = serializers.DictField(help_text="Of all pages, where these filters allow a sum.")
    next_page = serializers.IntegerField(allow_null=True)


class Tables(BooksApi):
    @extend_schema(responses=TableAnswer(many=True), summary="The tables and their filters")
    def get(self, request: Request, slug: str) -> Response:
        tables = tables_for(self.lottery, self.actor.reach)
        return Response(TableAnswer(tables, many=True).data)


class TableRows(BooksApi):
    @extend_schema(parameters=_FILTERS, responses=RowsAnswer, summary="A page of a table")
    def get(self, request: Request, slug: str, name: str) -> Response:
        table = table_for(self.lottery, self.actor.reach, name)
        form = FilterForm(request.query_params, table).or_refuse()
        with one_moment(self.lottery):
            shown = table_page(table, self.lottery, form.filters, form.page_number)
        kinds = {column.key: column.kind for column in table.columns}
        totals, *rows = (
            {key: as_json(kinds[key], value, self.lottery) for key, value in row.items()}
            for row in (shown.sums, *shown.rows)
        )
        following = shown.number + 1 if shown.has_next else None
        return Response({"rows": rows, "totals": totals, "next_page": following})


class TableFile(BooksApi):
    lane = REPORTS

    @extend_schema(parameters=_FILTERS, responses=files("csv", "xlsx"), summary="A whole table")
    def get(self, request: Request, slug: str, name: str, extension: str) -> HttpResponseBase:
        return export_file(request, self.lottery, extension, name, reach=self.actor.reach)


class FullExport(BooksApi):
    lane = EXPORTS

    @extend_schema(responses=files("zip", "xlsx"), summary="Every table, at one moment")
    def get(self, request: Request, slug: str, extension: str) -> HttpResponseBase:
        return export_file(request, self.lottery, extension, reach=self.actor.reach)
