from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.web.fields import Shape
from lottery.web.lanes import REPORTS
from office.books.api import Amount, BooksApi, files
from office.books.reading import one_moment
from office.books.weeks import weeks_of
from office.files.sheet import Kind
from office.reports.filing import draft_report, file_report, find_report
from office.reports.forms import PeriodForm
from office.reports.licence import change_licence, outlook
from office.reports.models import Report
from office.reports.printing import copy_for, report_file
from office.reports.reminders import reminders
from office.tables.showing import as_json


class ReportPeriod(Shape):
    first_day = serializers.DateField(required=False, help_text="Default: after the last report.")
    last_day = serializers.DateField(required=False, help_text="Default: today.")


class ReportSection(Shape):
    key = serializers.CharField()
    title = serializers.CharField()
    columns = serializers.ListField(child=serializers.CharField())
    rows = serializers.ListField(child=serializers.ListField())


class ReportHeading(Shape):
    number = serializers.IntegerField(help_text="0 for a draft.")
    first_day = serializers.DateField()
    last_day = serializers.DateField()
    at = serializers.DateTimeField()


class ReportAnswer(ReportHeading):
    sections = ReportSection(many=True)


def _report(report: Report, status: int = 200) -> Response:
    def spelt(section: dict[str, Any]) -> dict[str, Any]:
        kinds = [Kind(column["kind"]) for column in section["columns"]]
        rows = [
            [as_json(kind, value, report.lottery) for kind, value in zip(kinds, row, strict=True)]
            for row in section["rows"]
        ]
        return section | {"columns": [c["label"] for c in section["columns"]], "rows": rows}

    body = vars(report) | {"sections": list(map(spelt, report.sections))}
    return Response(ReportAnswer(body).data, status=status)


class Reports(BooksApi):
    write_lane = REPORTS

    @extend_schema(responses=ReportHeading(many=True), summary="The filed licence reports")
    def get(self, request: Request, slug: str) -> Response:
        filed = self.lottery.reports.defer("sections", "items").order_by("number")
        return Response(ReportHeading(filed, many=True).data)

    @extend_schema(request=ReportPeriod, responses={201: ReportAnswer}, summary="File a report")
    def post(self, request: Request, slug: str) -> Response:
        days = self.body(ReportPeriod)
        report = file_report(lottery=self.lottery, by=self.actor, **days)
        return _report(copy_for(self.actor.reach, report), 201)


class DraftApi(BooksApi):
    lane = REPORTS

    def draft(self) -> Report:
        days = PeriodForm(self.request.query_params).or_refuse().cleaned_data
        return copy_for(self.actor.reach, draft_report(self.lottery, **days)[0])


class Draft(DraftApi):
    @extend_schema(
        parameters=[ReportPeriod], responses=ReportAnswer, summary="A report for any period"
    )
    def get(self, request: Request, slug: str) -> Response:
        return _report(self.draft())


class DraftFile(DraftApi):
    @extend_schema(
        parameters=[ReportPeriod], responses=files("pdf", "xlsx"), summary="That report as a file"
    )
    def get(self, request: Request, slug: str, extension: str) -> HttpResponseBase:
        return report_file(self.draft(), extension)


class Filed(BooksApi):
    @extend_schema(responses=ReportAnswer, summary="A filed report")
    def get(self, request: Request, slug: str, number: int) -> Response:
        return _report(copy_for(self.actor.reach, find_report(self.lottery, number)))


class FiledFile(BooksApi):
    lane = REPORTS

    @extend_schema(responses=files("pdf", "xlsx"), summary="A filed report as a file")
    def get(self, request: Request, slug: str, number: int, extension: str) -> HttpResponseBase:
        return report_file(copy_for(self.actor.reach, find_report(self.lottery, number)), extension)


class LicenceTerms(Shape):
    expires_on = serializers.DateField(required=False, allow_null=True)
    prize_limit = Amount(required=False, allow_null=True)
    days_left = serializers.IntegerField(read_only=True, allow_null=True)
    prizes = Amount(read_only=True, help_text="All prizes so far, with the jackpot.")
    draws_to_limit = serializers.IntegerField(read_only=True, allow_null=True)


class LicenceApi(BooksApi):
    @extend_schema(responses=LicenceTerms, summary="The licence's expiry and its limit on prizes")
    def get(self, request: Request, slug: str) -> Response:
        with one_moment(self.lottery):
            ahead = outlook(self.lottery, weeks_of(self.lottery))
        return self.answer(LicenceTerms, vars(ahead.licence) | vars(ahead))

    @extend_schema(request=LicenceTerms, responses=LicenceTerms, summary="Record those terms")
    def post(self, request: Request, slug: str) -> Response:
        change_licence(lottery=self.lottery, by=self.actor, **self.body(LicenceTerms))
        return self.get(request, slug)


class Reminder(Shape):
    code = serializers.CharField()
    detail = serializers.CharField()
    path = serializers.CharField()


class Reminders(BooksApi):
    @extend_schema(responses=Reminder(many=True), summary="What a manager should attend to")
    def get(self, request: Request, slug: str) -> Response:
        return Response(Reminder(reminders(self.lottery), many=True).data)
