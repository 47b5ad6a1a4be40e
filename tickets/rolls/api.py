from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.accounts.models import Role
from lottery.web.access import Access
from lottery.web.api import Api
from lottery.web.fields import ReasonBody
from lottery.weeks.models import Lottery
from tickets.paging import PAGE, page_of, paged
from tickets.rolls import shapes
from tickets.rolls.counting import Sold, enter_week, take_back, undo_tally
from tickets.rolls.issuing import issue_range
from tickets.rolls.lookup import rolls_of, stretches
from tickets.rolls.models import Roll
from tickets.rolls.register import find_roll, register_roll, remove_roll, set_on_sale
from tickets.rolls.replacing import void_range
from tickets.rolls.stock import restore, write_off


def _rolls(lottery: Lottery, rolls: Sequence[Roll]) -> list[dict[str, Any]]:
    every = stretches(lottery, rolls)
    return [shapes.roll_body(roll, [s for s in every if s.roll == roll]) for roll in rolls]


class ForManagers(Api):
    access = Access(read=Role.HOST, write=Role.MANAGER)

    def roll(self, roll: Roll, status: int = 200) -> Response:
        return Response(_rolls(self.lottery, [roll])[0], status=status)


class ForHosts(ForManagers):
    access = Access(read=Role.HOST, write=Role.HOST)


class Rolls(ForManagers):
    @extend_schema(parameters=[PAGE], responses=page_of(shapes.RollAnswer), summary="List rolls")
    def get(self, request: Request, slug: str) -> Response:
        newest = rolls_of(self.lottery).order_by("-pk")
        return paged(request, newest, lambda rolls: _rolls(self.lottery, rolls))

    @extend_schema(
        request=shapes.NewRoll, responses={201: shapes.RollAnswer}, summary="Register a roll"
    )
    def post(self, request: Request, slug: str) -> Response:
        body = self.body(shapes.NewRoll)
        return self.roll(register_roll(lottery=self.lottery, by=self.actor, **body), 201)


class OneRoll(ForManagers):
    @extend_schema(responses=shapes.RollAnswer, summary="Read how a roll's numbers stand")
    def get(self, request: Request, slug: str, roll_id: int) -> Response:
        return self.roll(find_roll(self.lottery, roll_id))


class Remove(ForManagers):
    @extend_schema(request=None, responses={204: None}, summary="Remove a roll never used")
    def post(self, request: Request, slug: str, roll_id: int) -> Response:
        remove_roll(lottery=self.lottery, roll_id=roll_id, by=self.actor)
        return Response(status=204)


class OnSale(ForHosts):
    @extend_schema(
        request=shapes.RollOnSale,
        responses=shapes.RollAnswer,
        summary="Put a roll on sale at the bar, or take it off",
    )
    def post(self, request: Request, slug: str, roll_id: int) -> Response:
        body = self.body(shapes.RollOnSale)
        return self.roll(set_on_sale(lottery=self.lottery, roll_id=roll_id, by=self.actor, **body))


class Issues(ForHosts):
    @extend_schema(
        request=shapes.NewIssue,
        responses={201: shapes.IssueAnswer},
        summary="Issue a range to a seller",
    )
    def post(self, request: Request, slug: str, roll_id: int) -> Response:
        body = self.body(shapes.NewIssue)
        issue = issue_range(lottery=self.lottery, roll_id=roll_id, by=self.actor, **body)
        return Response(shapes.issue_body(issue), status=201)


class TakeBack(ForHosts):
    @extend_schema(
        request=shapes.RangeBack,
        responses=shapes.TallyAnswer,
        summary="Take a range back, and record what it sold",
    )
    def post(self, request: Request, slug: str, issue_id: int) -> Response:
        body = self.body(shapes.RangeBack)
        tally = take_back(lottery=self.lottery, issue_id=issue_id, by=self.actor, **body)
        return Response(shapes.tally_body(tally))


class WeekEntry(ForHosts):
    @extend_schema(
        request=shapes.PaperWeek,
        responses={201: shapes.TallyAnswer},
        summary="Enter the rolls sold at the bar, and their cash",
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        body = self.body(shapes.PaperWeek)
        body["sold"] = [Sold(**row) for row in body["sold"]]
        tally = enter_week(lottery=self.lottery, number=number, by=self.actor, **body)
        return Response(shapes.tally_body(tally), status=201)


class UndoTally(ForManagers):
    @extend_schema(
        request=ReasonBody, responses=shapes.TallyAnswer, summary="Undo a mistyped count"
    )
    def post(self, request: Request, slug: str, tally_id: int) -> Response:
        body = self.body(ReasonBody)
        tally = undo_tally(lottery=self.lottery, tally_id=tally_id, by=self.actor, **body)
        return Response(shapes.tally_body(tally))


class WriteOffs(ForHosts):
    @extend_schema(
        request=shapes.NewWriteOff,
        responses=shapes.RollAnswer,
        summary="Record lost or spoiled tickets",
    )
    def post(self, request: Request, slug: str, roll_id: int) -> Response:
        body = self.body(shapes.NewWriteOff)
        return self.roll(
            write_off(lottery=self.lottery, roll_id=roll_id, by=self.actor, **body).roll
        )


class Restore(ForManagers):
    @extend_schema(
        request=None, responses=shapes.RollAnswer, summary="Put lost or spoiled tickets back"
    )
    def post(self, request: Request, slug: str, write_off_id: int) -> Response:
        return self.roll(
            restore(lottery=self.lottery, write_off_id=write_off_id, by=self.actor).roll
        )


class VoidRange(ForManagers):
    @extend_schema(
        request=shapes.BadRange,
        responses=shapes.RollAnswer,
        summary="Void a range in public, and replace it",
    )
    def post(self, request: Request, slug: str, roll_id: int) -> Response:
        body = self.body(shapes.BadRange)
        return self.roll(
            void_range(lottery=self.lottery, roll_id=roll_id, by=self.actor, **body).roll
        )
