from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as field
from rest_framework.request import Request
from rest_framework.response import Response

from draws.night.api import Blocker
from draws.routes import witnesses
from lottery.accounts.models import Role
from lottery.chain import timestamp
from lottery.ledger.models import PaidBy
from lottery.web.access import Access
from lottery.web.api import Api
from lottery.web.fields import CountField, MoneyField, ReasonBody, Shape, text
from office.recovery import sales, services
from office.recovery.checklist import to_check
from office.recovery.gaps import untold_gaps


class EnteredSaleAnswer(Shape):
    id = field.IntegerField()
    week = field.IntegerField()
    tickets = field.CharField()
    amount = field.CharField()


class CatchUpAnswer(Shape):
    backed_up_at = field.DateTimeField(allow_null=True, help_text="Null unless it is on hold.")
    week = field.IntegerField()
    state = field.CharField()
    highest_ticket = field.CharField()
    weeks_finished = field.IntegerField()
    entered = EnteredSaleAnswer(many=True)
    gaps = field.ListField(child=field.CharField(), help_text="Numbers that no entry covers yet.")
    to_check = Blocker(many=True, help_text="Money and reports that may have moved on since.")


class MissedSalesBody(Shape):
    week = CountField()
    series = text(60)
    first = text(40)
    last = field.CharField(max_length=40)
    amount = MoneyField()
    paid_by = field.ChoiceField(PaidBy.choices, required=False)
    order = text(40, help_text="The reference of the online order that these tickets were for.")
    seller = CountField(required=False, help_text="The id of the user who took the money.")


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
    day = field.DateField(
        required=False, help_text="When it was held. By default, when it was due."
    )


class CaughtUpBody(Shape):
    highest_ticket = field.CharField(max_length=40)
    weeks_finished = CountField(min_value=0)
    note = text(500)


class _CatchingUp(Api):
    access = Access(read=Role.MANAGER, write=Role.MANAGER)

    def apply(self, service: Any, shape: type[Shape], **ids: int) -> Response:
        service(lottery=self.lottery, by=self.actor, **ids, **self.body(shape))
        return self.position()

    def position(self) -> Response:
        held, week = self.lottery.restorations.unfinished().first(), self.lottery.latest_week()
        text = self.lottery.currency.text
        entered = [
            {"id": s.pk, "week": s.week.number, "tickets": str(s), "amount": text(s.amount)}
            for s in (sales.entered_sales(held) if held else ())
        ]
        return Response(
            {
                "backed_up_at": timestamp(held.backed_up_at) if held else None,
                "week": week.number,
                "state": week.state,
                "highest_ticket": str(self.lottery.next_ticket - 1),
                "weeks_finished": services.last_settled_week(self.lottery),
                "entered": entered,
                "gaps": [str(gap) for gap in untold_gaps(self.lottery)],
                "to_check": [asdict(each) for each in to_check(self.lottery)] if held else [],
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
        return self.apply(sales.enter_missed_sales, MissedSalesBody)


class UndoMissedSales(_CatchingUp):
    @extend_schema(request=ReasonBody, responses=CatchUpAnswer, summary="Undo missed sales")
    def post(self, request: Request, slug: str, sale_id: int) -> Response:
        return self.apply(sales.undo_missed_sales, ReasonBody, sale_id=sale_id)


class Reopen(_CatchingUp):
    @extend_schema(request=None, responses=CatchUpAnswer, summary="Go back to catching up")
    def post(self, request: Request, slug: str) -> Response:
        return self.apply(services.reopen_catching_up, Shape)


class MissedDraw(_CatchingUp):
    @extend_schema(request=MissedDrawBody, responses=CatchUpAnswer, summary="Enter a missed draw")
    def post(self, request: Request, slug: str) -> Response:
        return self.apply(services.enter_missed_draw, MissedDrawBody)
