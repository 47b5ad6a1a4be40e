from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.accounts.models import Role
from lottery.people.invitations import invite, open_invitations, withdraw_invitation
from lottery.people.till_passes import issue_till_pass, withdraw_till_pass
from lottery.web.access import Access
from lottery.web.api import Api
from lottery.web.fields import CountField, Shape
from lottery.weeks.reach import lotteries_in, reach_named


class LinkSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="link.pk")
    url = serializers.CharField(help_text="A secret, given this once.")
    expires_at = serializers.DateTimeField(source="link.expires_at")


class LotteriesField(serializers.ListField):
    """Slugs for a reach, which is null for the whole organisation."""

    child = serializers.SlugField(max_length=50)

    def __init__(self, **options: Any) -> None:
        super().__init__(source="reach", allow_null=True, max_length=1000, **options)

    def to_representation(self, data: Any) -> list[str]:
        games = lotteries_in(self.context["view"].organisation, data)
        return list(games.values_list("slug", flat=True))


class InvitationSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    email = serializers.EmailField(max_length=254)
    role = serializers.ChoiceField(Role.choices)
    lotteries = LotteriesField(required=False, help_text="Only these. The default is your own.")
    expires_at = serializers.DateTimeField(read_only=True)


class InvitationsApi(Api):
    access = Access(Role.AUDITOR, Role.MANAGER, narrowed=True)
    secret_answers = True

    @extend_schema(summary="List open invitations", responses=InvitationSerializer(many=True))
    def get(self, request: Request) -> Response:
        found = open_invitations(self.organisation, self.actor)
        return Response(InvitationSerializer(found, many=True, context={"view": self}).data)

    @extend_schema(
        summary="Invite someone", request=InvitationSerializer, responses={201: LinkSerializer}
    )
    def post(self, request: Request) -> Response:
        given = self.body(InvitationSerializer)
        issued = invite(
            organisation=self.organisation,
            email=given["email"],
            role=Role(given["role"]),
            reach=reach_named(self.organisation, given.get("reach")),
            by=self.actor,
        )
        return Response(LinkSerializer(issued).data, status=201)


class WithdrawApi(Api):
    access = Access(Role.MANAGER, Role.MANAGER, narrowed=True)

    @extend_schema(summary="Withdraw an invitation", request=None, responses={204: None})
    def post(self, request: Request, invitation_id: int) -> Response:
        withdraw_invitation(
            organisation=self.organisation, invitation_id=invitation_id, by=self.actor
        )
        return Response(status=204)


class TillPassBody(Shape):
    volunteer = CountField(
        required=False,
        help_text="A user id. The link then moves their till to another phone, once.",
    )


class TillPassApi(Api):
    access = Access(Role.MANAGER, Role.MANAGER)
    secret_answers = True

    @extend_schema(
        summary="Make a link that gets volunteers onto the till",
        request=TillPassBody,
        responses={201: LinkSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        issued = issue_till_pass(lottery=self.lottery, by=self.actor, **self.body(TillPassBody))
        return Response(LinkSerializer(issued).data, status=201)


class WithdrawTillPassApi(Api):
    access = Access(Role.MANAGER, Role.MANAGER)

    @extend_schema(summary="Stop that link from working", request=None, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        withdraw_till_pass(lottery=self.lottery, by=self.actor)
        return Response(status=204)
