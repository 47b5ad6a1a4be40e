from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.accounts.models import Role
from lottery.web.access import Access
from lottery.web.api import Api
from lottery.web.fields import Shape
from lottery.weeks.models import Lottery
from tickets.links.models import NamedLink, address_via
from tickets.links.services import change_link, links_of, make_link


class NewNamedLink(Shape):
    name = serializers.CharField(max_length=60)


class NamedLinkChange(Shape):
    name = serializers.CharField(max_length=60, required=False)
    is_retired = serializers.BooleanField(required=False)


class NamedLinkAnswer(NewNamedLink):
    id = serializers.IntegerField()
    code = serializers.CharField(help_text="For an order's `via`.")
    url = serializers.CharField()
    is_retired = serializers.BooleanField()


def _body(link: NamedLink, lottery: Lottery) -> dict[str, Any]:
    kept = {"id": link.pk, "name": link.name, "code": link.code, "is_retired": link.is_retired}
    return kept | {"url": address_via(lottery, link.code)}


class Links(Api):
    access = Access(read=Role.AUDITOR, write=Role.MANAGER)

    @extend_schema(summary="The named links", responses=NamedLinkAnswer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response([_body(link, self.lottery) for link in links_of(self.lottery)])

    @extend_schema(summary="Make a link", request=NewNamedLink, responses={201: NamedLinkAnswer})
    def post(self, request: Request, slug: str) -> Response:
        link = make_link(lottery=self.lottery, by=self.actor, **self.body(NewNamedLink))
        return Response(_body(link, self.lottery), status=201)


class OneLink(Api):
    access = Access(read=Role.AUDITOR, write=Role.MANAGER, shared=True)

    @extend_schema(
        summary="Rename or retire a link", request=NamedLinkChange, responses=NamedLinkAnswer
    )
    def post(self, request: Request, slug: str, namedlink_id: int) -> Response:
        change = self.body(NamedLinkChange)
        link = change_link(lottery=self.lottery, link_id=namedlink_id, by=self.actor, **change)
        return Response(_body(link, self.lottery))
