from dataclasses import replace

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.web.fields import CountField, Shape
from lottery.web.lanes import REPORTS
from office.books.api import Amount, BooksApi, files
from office.books.reading import one_moment
from office.trends.board import board_file
from office.trends.outlets import placed, set_outlets
from office.trends.pages import WeekForm
from office.trends.summary import summarise


class SalesSlice(Shape):
    name = serializers.CharField()
    sales = serializers.IntegerField()
    tickets = serializers.IntegerField()
    amount = Amount()


class SalesBy(Shape):
    channel = SalesSlice(many=True)
    bundle = SalesSlice(many=True)
    outlet = SalesSlice(many=True)
    seller = SalesSlice(many=True)
    link = SalesSlice(many=True, help_text="Of online sales alone.")


class WeekSales(Shape):
    week = serializers.IntegerField(source="number")
    sales = Amount()


class SalesPace(Shape):
    week = serializers.IntegerField()
    sales = Amount()
    last_week_by_this_point = Amount(source="by_this_point")
    last_week_in_all = Amount(source="in_all")


class WeekBuyers(Shape):
    week = serializers.IntegerField()
    new = serializers.IntegerField()
    returning = serializers.IntegerField()


class TrendsAnswer(Shape):
    sales = Amount(source="books.sales")
    raised = Amount(source="books.beneficiary", help_text="Before expenses.")
    pace = SalesPace(allow_null=True)
    weeks = WeekSales(many=True)
    sales_by = SalesBy()
    brought_in = Amount(help_text="Imported sales, which `sales_by` can't divide.")
    buyers = WeekBuyers(many=True)
    buyers_are_behind = serializers.BooleanField(help_text="A recount is on its way.")


class Trends(BooksApi):
    @extend_schema(
        parameters=[OpenApiParameter("week", int, description="Limits `sales_by`.")],
        responses=TrendsAnswer,
        summary="How it is going",
    )
    def get(self, request: Request, slug: str) -> Response:
        week = WeekForm(request.query_params).or_refuse().cleaned_data["week"]
        with one_moment(self.lottery):
            return self.answer(TrendsAnswer, summarise(self.lottery, week))


class BoardFile(BooksApi):
    lane = REPORTS

    @extend_schema(responses=files("pdf"), summary="One page for the board")
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        return board_file(self.lottery)


class SellersOutlet(Shape):
    seller = CountField()
    name = serializers.CharField(read_only=True)
    outlet = serializers.CharField(max_length=60, allow_blank=True)


class SellersOutlets(Shape):
    sellers = SellersOutlet(many=True)


class Outlets(BooksApi):
    access = replace(BooksApi.access, shared=True)

    @extend_schema(responses=SellersOutlets, summary="Each seller's outlet")
    def get(self, request: Request, slug: str) -> Response:
        return self.answer(SellersOutlets, {"sellers": placed(self.lottery)})

    @extend_schema(request=SellersOutlets, responses=SellersOutlets, summary="Set outlets")
    def post(self, request: Request, slug: str) -> Response:
        outlets = {each["seller"]: each["outlet"] for each in self.body(SellersOutlets)["sellers"]}
        set_outlets(lottery=self.lottery, outlets=outlets, by=self.actor)
        return self.get(request, slug)
