from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as field
from rest_framework.request import Request
from rest_framework.response import Response

from draws.routes import witnesses
from lottery.accounts.models import Role
from lottery.chain import timestamp
from lottery.ledger.models import PaidBy
from lottery.web.access import Access
from lottery.web.api import Api
from lottery.web.fields import CountField, MoneyField, Shape, text
from office.recovery import services


class CatchUpAnswer(Shape):
    backed_up_at = field.DateTimeField(allow_null=True, help_text="Null unless it is on hold.")
    week = field.IntegerField()
    state = field.CharField()
    highest_ticket = field.CharField()
    weeks_finished = field.IntegerField()


class MissedSalesBody(Shape):
    week = CountField()
    series = text(60)
    first = text(40)
    last = field.CharField(max_length=40)
    amount = MoneyField()
    paid_by = field.ChoiceField(PaidBy.choices, required=False)


class MissedDrawBody(Shape):
    week = CountField()
    outcome = field.ChoiceField(services.OUTCOMES)
    series = text(60)
    number = text(40, source="ticket")
    name = text(100)
    absent = field.BooleanField(required=False)
    envelope = CountField(max_value=999, required=False)
    card = text(40)
    witnesses = witnesses(required=False)


class CaughtUpBody(Shape):
    highest_ticket = field.CharField(max_length=40)
    weeks_finished = CountField(min_value=0)
    note = text(500)


class _CatchingUp(Api):
    access = Access(read=Role.MANAGER, write=Role.MANAGER)

    def apply(self, service: Any, shape: type[Shape]) -> Response:
        service(lottery=self.lottery, by=self.actor, **self.body(shape))
        return self.position()

    def position(self) -> Response:
        held, week = self.lottery.restorations.unfinished().first(), self.lottery.latest_week()
        return Response(
            {
                "backed_up_at": timestamp(held.backed_up_at) if held else None,
                "week": week.number,
                "state": week.state,
                "highest_ticket": str(self.lottery.next_ticket - 1),
                "weeks_finished": services.last_settled_week(self.lottery),
            }
        )


class CatchUp(_CatchingUp):
    @extend_schema(responses=CatchUpAnswer, summary="Where the records stand after a restore")
    def get(self, request: Request, slug: str) -> Response:
        return self.position()

    @extend_schema(request=CaughtUpBody, responses=CatchUpAnswer, summary="Finish catching up")
    def post(self, request: Request, slug: str) -> Response:
        return self.apply(services.finish_catching_up, CaughtUpBody)


class MissedSales(_CatchingUp):
    @extend_schema(request=MissedSalesBody, responses=CatchUpAnswer, summary="Enter missed sales")
    def post(self, request: Request, slug: str) -> Response:
        return self.apply(services.enter_missed_sales, MissedSalesBody)


class MissedDraw(_CatchingUp):
    @extend_schema(request=MissedDrawBody, responses=CatchUpAnswer, summary="Enter a missed draw")
    def post(self, request: Request, slug: str) -> Response:
        return self.apply(services.enter_missed_draw, MissedDrawBody)
