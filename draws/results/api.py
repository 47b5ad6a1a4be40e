from dataclasses import asdict
from functools import partial

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from draws.results import answers
from draws.results.shared import shared_when_busy
from draws.results.snapshot import read_lottery, read_week, week_body
from lottery.accounts.models import Role
from lottery.journal.store import proof_text
from lottery.ledger.books import books
from lottery.live.response import LiveResponse
from lottery.web.access import Access
from lottery.web.api import Api


class PublicApi(Api):
    access = Access(read="anyone", write="anyone")


class OneLottery(PublicApi):
    finds_lottery = False

    @extend_schema(responses=answers.LotteryAnswer, summary="A lottery and its latest week")
    def get(self, request: Request, slug: str) -> HttpResponse:
        def build() -> bytes:
            return JSONRenderer().render(read_lottery(slug))

        # Staff's own programs must see what they have just written.
        fresh = "HTTP_AUTHORIZATION" in request.META
        body = build() if fresh else shared_when_busy(("lottery", slug), build)
        return HttpResponse(body, content_type="application/json")


class OneWeek(PublicApi):
    finds_lottery = False

    @extend_schema(responses=answers.WeekAnswer, summary="One week")
    def get(self, request: Request, slug: str, number: int) -> Response:
        return Response(week_body(read_week(slug, number)))


class Live(PublicApi):
    @extend_schema(
        responses={(200, "text/event-stream"): str},
        summary="The lottery as server-sent events: at once, and whenever it changes",
    )
    def get(self, request: Request, slug: str) -> LiveResponse:
        return LiveResponse(self.lottery.topic, partial(read_lottery, slug))


class Proof(PublicApi):
    @extend_schema(responses=answers.ProofAnswer, summary="The public journal")
    def get(self, request: Request, slug: str) -> HttpResponse:
        return HttpResponse(proof_text(self.lottery), content_type="application/json")


class Notices(PublicApi):
    @extend_schema(responses=answers.NoticeAnswer(many=True), summary="Public notices")
    def get(self, request: Request, slug: str) -> Response:
        notices = self.lottery.activity.filter(is_public=True).order_by("id")
        return Response(answers.NoticeAnswer(notices, many=True).data)


class Books(Api):
    access = Access(read=Role.AUDITOR, write=Role.MANAGER)

    @extend_schema(responses=answers.BooksAnswer, summary="Totals so far, paid out or not")
    def get(self, request: Request, slug: str) -> Response:
        text = self.lottery.currency.text
        return Response({name: text(n) for name, n in asdict(books(self.lottery)).items()})
