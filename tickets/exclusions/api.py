from drf_spectacular.utils import extend_schema
from rest_framework import serializers as field
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.accounts.models import Role
from lottery.web.access import Access
from lottery.web.api import Api
from lottery.web.fields import CountField, Shape, text
from tickets.buyers.excluded import exclusions_of
from tickets.exclusions import services as exclusions


class NewExclusion(Shape):
    contact = field.CharField(max_length=200, help_text="Email addresses and phone numbers.")
    name = text(100)
    months = CountField(max_value=exclusions.LONGEST_MONTHS)


class ExcludedUntil(Shape):
    until = field.DateTimeField()


class ExclusionAnswer(ExcludedUntil):
    id = field.IntegerField()
    name = field.CharField(allow_blank=True)
    contact = field.CharField()
    since = field.DateTimeField()
    is_confirmed = field.BooleanField()


class ExcludeSelf(Api):
    access = Access(read="anyone", write="anyone")
    limit = exclusions.REQUESTS

    @extend_schema(summary="Exclude yourself", request=NewExclusion, responses={201: ExcludedUntil})
    def post(self, request: Request, slug: str) -> Response:
        until = exclusions.exclude_self(lottery=self.lottery, **self.body(NewExclusion))
        return Response(ExcludedUntil({"until": until}).data, status=201)


class Exclusions(Api):
    access = Access(read=Role.MANAGER, write=Role.MANAGER)
    secret_answers = True

    @extend_schema(summary="Self-exclusions in force", responses=ExclusionAnswer(many=True))
    def get(self, request: Request) -> Response:
        listed = exclusions_of(self.organisation.pk).order_by("pk")
        return Response(ExclusionAnswer(listed, many=True).data)

    @extend_schema(
        summary="Record a self-exclusion", request=NewExclusion, responses={201: ExclusionAnswer}
    )
    def post(self, request: Request) -> Response:
        body = self.body(NewExclusion)
        exclusion = exclusions.exclude_buyer(organisation=self.organisation, by=self.actor, **body)
        return Response(ExclusionAnswer(exclusion).data, status=201)


class LiftExclusion(Api):
    access = Access(read=Role.MANAGER, write=Role.MANAGER)

    @extend_schema(
        summary="Lift an unconfirmed self-exclusion", request=None, responses={204: None}
    )
    def post(self, request: Request, exclusion_id: int) -> Response:
        exclusions.lift_exclusion(
            organisation=self.organisation, exclusion_id=exclusion_id, by=self.actor
        )
        return Response(status=204)
