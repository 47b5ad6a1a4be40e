from dataclasses import replace

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.web.fields import Shape, text
from lottery.web.lanes import REPORTS
from office.accounts.codes import codes_of, set_codes
from office.accounts.headings import HEADINGS
from office.accounts.journals import journal_file
from office.accounts.months import close_months, draft_month, find_month
from office.books.api import Amount, BooksApi, files
from office.books.reading import one_moment


class MonthLine(Shape):
    heading = serializers.CharField()
    name = serializers.CharField()
    debit = Amount()
    credit = Amount()


class OpenMonthAnswer(Shape):
    month = serializers.CharField(source="__str__", help_text="Such as 2027-01.")
    lines = MonthLine(many=True)
    total = Amount(help_text="Of the debits, and so of the credits.")


class MonthAnswer(OpenMonthAnswer):
    number = serializers.IntegerField()
    closed_at = serializers.DateTimeField(source="at")


class MonthClosing(Shape):
    month = serializers.DateField(input_formats=["%Y-%m", "iso-8601"], help_text="Or as 2027-01.")


class Months(BooksApi):
    write_lane = REPORTS

    @extend_schema(responses=MonthAnswer(many=True), summary="The closed months")
    def get(self, request: Request, slug: str) -> Response:
        closed = list(self.lottery.months.all())
        for number, month in enumerate(closed, 1):
            vars(month)["number"] = number
        return Response(MonthAnswer(closed, many=True, context={"view": self}).data)

    @extend_schema(request=MonthClosing, responses={201: MonthAnswer}, summary="Close a month")
    def post(self, request: Request, slug: str) -> Response:
        """Any open months before it are closed too, each with a journal of its own."""
        month = close_months(lottery=self.lottery, by=self.actor, **self.body(MonthClosing))
        vars(month)["number"] = self.lottery.months.count()
        return self.answer(MonthAnswer, month, 201)


class OpenMonth(BooksApi):
    lane = REPORTS

    @extend_schema(responses=OpenMonthAnswer, summary="The next month to close, so far")
    def get(self, request: Request, slug: str) -> Response:
        with one_moment(self.lottery):
            month = draft_month(self.lottery, list(self.lottery.months.all()))
        return self.answer(OpenMonthAnswer, month)


class JournalFile(BooksApi):
    @extend_schema(responses=files("csv"), summary="A closed month's journal, to import")
    def get(self, request: Request, slug: str, number: int, program: str) -> HttpResponseBase:
        return journal_file(find_month(self.lottery, number), program)


class ProgramCodes(Shape):
    codes = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        help_text=f"By heading: {', '.join(HEADINGS)}.",
    )
    tax_rate = text(50, help_text="For Xero.")


class Codes(BooksApi):
    access = replace(BooksApi.access, shared=True)

    @extend_schema(responses=ProgramCodes, summary="The organisation's accounts in a program")
    def get(self, request: Request, slug: str, program: str) -> Response:
        return self.answer(ProgramCodes, codes_of(self.lottery, program))

    @extend_schema(request=ProgramCodes, responses=ProgramCodes, summary="Set those accounts")
    def post(self, request: Request, slug: str, program: str) -> Response:
        body = self.body(ProgramCodes)
        kept = set_codes(lottery=self.lottery, program=program, by=self.actor, **body)
        return self.answer(ProgramCodes, kept)
