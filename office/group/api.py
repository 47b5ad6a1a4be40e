from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as field
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.accounts.models import Role
from lottery.web.access import Access
from lottery.web.api import Api
from lottery.web.fields import Shape
from lottery.web.lanes import REPORTS
from office.group.comparing import Group, Row, compare
from office.group.pages import ComparisonForm


class ComparedTotals(Shape):
    this_week = field.CharField()
    sales = field.CharField()
    raised = field.CharField(help_text="The beneficiaries' share, before expenses.")
    jackpot = field.CharField()


class ComparedLottery(ComparedTotals):
    slug = field.CharField()
    name = field.CharField()
    status = field.CharField()
    week = field.IntegerField()
    last_week_by_this_point = field.CharField(allow_null=True)
    average = field.CharField(allow_null=True, help_text="Sales in a week that has been drawn.")


class ComparedCurrency(Shape):
    currency = field.CharField()
    lotteries = ComparedLottery(many=True)
    totals = ComparedTotals()


def _lottery(row: Row) -> dict[str, Any]:
    lottery = row.lottery
    amounts = {name: getattr(row, name) for name in (*ComparedTotals().fields, "average")}
    amounts["last_week_by_this_point"] = row.pace and row.pace.by_this_point
    return {
        **{name: getattr(lottery, name) for name in ("slug", "name", "status")},
        "week": row.week,
        **{name: None if n is None else lottery.currency.text(n) for name, n in amounts.items()},
    }


def _group(group: Group) -> dict[str, Any]:
    currency = group.venue.currency
    return {
        "currency": currency.code,
        "lotteries": [_lottery(row) for row in group.rows],
        "totals": {name: currency.text(amount) for name, amount in group.totals.items()},
    }


class Comparison(Api):
    access = Access(read=Role.AUDITOR, write=Role.MANAGER, narrowed=True)
    lane = REPORTS

    @extend_schema(
        parameters=[OpenApiParameter("order", str), OpenApiParameter("earlier", bool)],
        responses=ComparedCurrency(many=True),
        summary="The organisation's lotteries side by side",
    )
    def get(self, request: Request) -> Response:
        asked = ComparisonForm(request.query_params).or_refuse().cleaned_data
        groups = compare(organisation=self.organisation, by=self.actor, **asked)
        return Response([_group(group) for group in groups])
