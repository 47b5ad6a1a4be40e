from drf_spectacular.utils import extend_schema
from rest_framework import serializers as field
from rest_framework.request import Request
from rest_framework.response import Response

from draws.ineligible.services import list_as_ineligible, unlist_as_ineligible
from lottery.accounts.models import Role
from lottery.web.access import Access
from lottery.web.api import Api
from lottery.web.fields import Shape, text


class IneligiblePerson(Shape):
    id = field.IntegerField(read_only=True)
    name = field.CharField(max_length=100)
    reason = text(200)


class People(Api):
    access = Access(read=Role.HOST, write=Role.MANAGER)
    secret_answers = True

    @extend_schema(responses=IneligiblePerson(many=True), summary="People who may not play")
    def get(self, request: Request) -> Response:
        return Response(
            IneligiblePerson(self.organisation.ineligible.order_by("id"), many=True).data
        )

    @extend_schema(request=IneligiblePerson, responses={201: IneligiblePerson}, summary="List one")
    def post(self, request: Request) -> Response:
        body = self.body(IneligiblePerson)
        person = list_as_ineligible(organisation=self.organisation, by=self.actor, **body)
        return Response(IneligiblePerson(person).data, status=201)


class Remove(Api):
    access = Access(read=Role.HOST, write=Role.MANAGER)

    @extend_schema(request=None, responses={204: None}, summary="Take someone off the list")
    def post(self, request: Request, person_id: int) -> Response:
        unlist_as_ineligible(organisation=self.organisation, person_id=person_id, by=self.actor)
        return Response(status=204)
