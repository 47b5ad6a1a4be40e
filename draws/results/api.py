from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import TypeVar

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from draws.results import answers
from draws.results.notices import notices_of
from draws.results.snapshot import read_lottery, read_week, week_body
from lottery.accounts.models import Role
from lottery.journal.books import books
from lottery.journal.store import proof_text
from lottery.live.response import LiveResponse
from lottery.web.access import Access, find_lottery, shared_lottery
from lottery.web.api import Api
from lottery.web.sharing import shared_when_busy
from lottery.weeks.models import Lottery

T = TypeVar("T")


class PublicApi(Api):
    access = Access(read="anyone", write="anyone")


class CrowdApi(PublicApi):
    """For a route that a whole hall asks at once."""

    finds_lottery = False

    def _wants_fresh(self) -> bool:
        # Staff's own programs must see what they have just written.
        return "HTTP_AUTHORIZATION" in self.request.META

    def shared(self, what: str, build: Callable[[], T]) -> T:
        if self._wants_fresh():
            return build()
        return shared_when_busy((what, self.kwargs["slug"]), build)

    def shared_lottery(self) -> Lottery:
        find = find_lottery if self._wants_fresh() else shared_lottery
        return self.marked(find(self.kwargs["slug"]))


class OneLottery(CrowdApi):
    any_origin = True

    @extend_schema(responses=answers.LotteryAnswer, summary="A lottery and its latest week")
    def get(self, request: Request, slug: str) -> HttpResponse:
        body = self.shared("body", lambda: JSONRenderer().render(read_lottery(slug)))
        return HttpResponse(body, content_type="application/json")


class OneWeek(PublicApi):
    finds_lottery = False

    @extend_schema(responses=answers.WeekAnswer, summary="One week")
    def get(self, request: Request, slug: str, number: int) -> Response:
        return Response(week_body(read_week(slug, number)))


class Live(CrowdApi):
    @extend_schema(
        responses={(200, "text/event-stream"): str},
        summary="The lottery as server-sent events: at once, and whenever it changes",
    )
    def get(self, request: Request, slug: str) -> LiveResponse:
        return LiveResponse(self.shared_lottery().topic, partial(read_lottery, slug))


class Proof(PublicApi):
    any_origin = True

    @extend_schema(responses=answers.ProofAnswer, summary="The public journal")
    def get(self, request: Request, slug: str) -> HttpResponse:
        return HttpResponse(proof_text(self.lottery), content_type="application/json")


class Notices(PublicApi):
    @extend_schema(responses=answers.NoticeAnswer(many=True), summary="Public notices")
    def get(self, request: Request, slug: str) -> Response:
        notices = notices_of(self.lottery)[::-1]
        return Response(answers.NoticeAnswer(notices, many=True).data)


class Books(Api):
    access = Access(read=Role.AUDITOR, write=Role.MANAGER)

    @extend_schema(responses=answers.BooksAnswer, summary="Totals so far, paid out or not")
    def get(self, request: Request, slug: str) -> Response:
        text = self.lottery.currency.text
        return Response({name: text(n) for name, n in asdict(books(self.lottery)).items()})
