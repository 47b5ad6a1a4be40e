from datetime import date
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as field
from rest_framework.request import Request
from rest_framework.response import Response

from draws.results.answers import LotteryAnswer
from draws.results.snapshot import read_lottery
from lottery.accounts.models import Role
from lottery.clock import in_this_century
from lottery.lifecycle.setup import SLUG, change_details, change_schedule, create_lottery
from lottery.rules.presets import PRESETS
from lottery.rules.schedule import DAYS_BETWEEN, Schedule
from lottery.web.access import Access
from lottery.web.api import Api
from lottery.web.fields import CountField, Shape, text
from lottery.weeks.reach import lotteries_in
from office.lotteries.copying import copy_lottery
from office.lotteries.next_game import start_next_game
from office.lotteries.venue import change_currency, change_time_zone


class ScheduleBody(Shape):
    repeat = field.ChoiceField(list(DAYS_BETWEEN))
    first_day = field.DateField()
    time = field.TimeField(help_text="On the venue's clock, such as 20:00.")
    close_minutes = CountField(min_value=0, max_value=720, required=False)
    unattended = field.BooleanField(required=False)

    def validate_first_day(self, day: date) -> date:
        if not in_this_century(day):
            raise field.ValidationError("Give a day in this century.")
        return day

    def validate(self, attrs: Any) -> Schedule:
        return Schedule(**attrs | {"time": attrs["time"].replace(second=0, microsecond=0)})


class DetailsBody(Shape):
    name = field.CharField(max_length=100, required=False)
    locale = field.CharField(max_length=16, required=False)
    licence_number = text(50)
    place = text(200)
    contact = text(200)
    minimum_age = CountField(min_value=0, max_value=99, required=False)
    help_line = field.CharField(max_length=200, required=False)


class NewLottery(DetailsBody):
    slug = field.RegexField(SLUG, max_length=50)
    name = field.CharField(max_length=100)
    currency = field.CharField(max_length=3)
    time_zone = field.CharField(max_length=64)
    preset = field.ChoiceField(list(PRESETS))
    rules = field.DictField(required=False, help_text="Overrides the preset; null switches off.")
    prices = field.ListField(child=field.DictField(), required=False)
    schedule = ScheduleBody(required=False, allow_null=True)


class Lotteries(Api):
    access = Access(read="member", write=Role.MANAGER)

    @extend_schema(
        responses=LotteryAnswer(many=True),
        summary="The organisation's lotteries",
    )
    def get(self, request: Request) -> Response:
        own = lotteries_in(self.organisation, self.actor.reach)
        return Response([read_lottery(slug) for slug in own.values_list("slug", flat=True)])

    @extend_schema(request=NewLottery, responses={201: LotteryAnswer}, summary="Set up a lottery")
    def post(self, request: Request) -> Response:
        body = self.body(NewLottery)
        if "prices" in body:
            body["rules"] = body.get("rules", {}) | {"prices": body.pop("prices")}
        lottery = create_lottery(organisation=self.organisation, by=self.actor, **body)
        return Response(read_lottery(lottery.slug), status=201)


class SettingsBody(DetailsBody):
    time_zone = field.CharField(max_length=64, required=False)
    currency = field.CharField(
        source="currency_code", max_length=3, required=False, help_text="Until the first sale."
    )
    schedule = ScheduleBody(required=False, allow_null=True)


class Settings(Api):
    access = Access(read="member", write=Role.MANAGER)

    @extend_schema(responses=SettingsBody, summary="A lottery's details and schedule")
    def get(self, request: Request, slug: str) -> Response:
        return Response(SettingsBody(self.lottery).data)

    @extend_schema(request=SettingsBody, responses=SettingsBody, summary="Change those given")
    def post(self, request: Request, slug: str) -> Response:
        body = self.body(SettingsBody)
        if "time_zone" in body:
            change_time_zone(lottery=self.lottery, time_zone=body.pop("time_zone"), by=self.actor)
        currency = body.pop("currency_code", None)
        if "schedule" in body:
            change_schedule(lottery=self.lottery, schedule=body.pop("schedule"), by=self.actor)
        change_details(lottery=self.lottery, by=self.actor, **body)
        if currency:
            change_currency(lottery=self.lottery, currency=currency, by=self.actor)
        return Response(SettingsBody(self.lottery).data)


class NextGameBody(Shape):
    slug = field.RegexField(SLUG, max_length=50, required=False)
    name = field.CharField(max_length=100, required=False)


class NextGame(Api):
    access = Access(read=Role.AUDITOR, write=Role.MANAGER)

    @extend_schema(request=NextGameBody, responses={201: LotteryAnswer}, summary="Start the next")
    def post(self, request: Request, slug: str) -> Response:
        game = start_next_game(lottery=self.lottery, by=self.actor, **self.body(NextGameBody))
        return Response(read_lottery(game.slug), status=201)


class CopyBody(DetailsBody):
    name = field.CharField(max_length=100)
    slug = field.RegexField(SLUG, max_length=50, required=False)
    time_zone = field.CharField(max_length=64, required=False)
    schedule = ScheduleBody(required=False, allow_null=True)
    with_look = field.BooleanField(
        required=False, help_text="Copy its logo, story, photograph and sponsor too."
    )


class Copy(Api):
    access = Access(read=Role.AUDITOR, write=Role.MANAGER, shared=True)

    @extend_schema(request=CopyBody, responses={201: LotteryAnswer}, summary="Copy a lottery")
    def post(self, request: Request, slug: str) -> Response:
        made = copy_lottery(lottery=self.lottery, by=self.actor, **self.body(CopyBody))
        return Response(read_lottery(made.slug), status=201)
