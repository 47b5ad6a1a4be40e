"""API routes that only call a service, and answer with the week or the lottery."""

from collections.abc import Callable, Mapping
from typing import Any

from django.urls import URLPattern, path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as field
from rest_framework.request import Request
from rest_framework.response import Response

from draws.results.answers import LotteryAnswer, WeekAnswer
from draws.results.snapshot import read_lottery, read_week, week_body
from lottery.accounts.models import Role
from lottery.web.access import Access
from lottery.web.api import Api
from lottery.web.fields import Shape
from lottery.web.lanes import NIGHT


def under(prefix: str, views: Mapping[str, Callable[..., Any]]) -> list[URLPattern]:
    return [path(f"{prefix}/{name}/".removeprefix("/"), view) for name, view in views.items()]


def witnesses(**options: Any) -> field.ListField:
    return field.ListField(child=field.CharField(max_length=100), max_length=10, **options)


def week_step(
    service: Callable[..., object], shape: type[Shape], summary: str, role: Role = Role.HOST
) -> Callable[..., Any]:
    """The route for a service that takes a lottery, a week's number and the fields of `shape`."""

    class WeekStep(Api):
        access = Access(read=Role.AUDITOR, write=role)
        lane = NIGHT

        @extend_schema(request=shape, responses=WeekAnswer, summary=summary)
        def post(self, request: Request, slug: str, number: int) -> Response:
            service(lottery=self.lottery, number=number, by=self.actor, **self.body(shape))
            return Response(week_body(read_week(slug, number)))

    return WeekStep.as_view()


def lottery_step(
    service: Callable[..., object], shape: type[Shape], summary: str
) -> Callable[..., Any]:
    """A manager's route for a service that takes a lottery and the fields of `shape`."""

    class LotteryStep(Api):
        access = Access(read=Role.AUDITOR, write=Role.MANAGER)

        @extend_schema(request=shape, responses=LotteryAnswer, summary=summary)
        def post(self, request: Request, slug: str) -> Response:
            service(lottery=self.lottery, by=self.actor, **self.body(shape))
            return Response(read_lottery(slug))

    return LotteryStep.as_view()
