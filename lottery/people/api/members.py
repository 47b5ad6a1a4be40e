from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.accounts.models import Membership, Role
from lottery.people.api.invitations import LinkSerializer, LotteriesField
from lottery.people.members import change_role, find_member, limit_member, members_of, remove_member
from lottery.people.passwords import reset_link_for_member
from lottery.web.access import Access
from lottery.web.api import Api
from lottery.weeks.reach import reach_named


class MemberSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="user_id", help_text="The account number.")
    name = serializers.CharField(source="user.name")
    email = serializers.SerializerMethodField()
    role = serializers.ChoiceField(Role.choices)
    lotteries = LotteriesField(help_text="The games that they are limited to, or null for all.")
    second_factor = serializers.BooleanField(source="user.has_second_factor")
    ends_at = serializers.DateTimeField(allow_null=True, help_text="When a volunteer's shift ends.")

    def get_email(self, member: Membership) -> str | None:
        return None if member.user.is_volunteer else member.user.email


class RoleSerializer(serializers.Serializer[Any]):
    role = serializers.ChoiceField(Role.choices)


class ReachSerializer(serializers.Serializer[Any]):
    lotteries = LotteriesField(help_text="Each brings its other games. Null lifts the limit.")


class ResetSerializer(serializers.Serializer[Any]):
    clear_second_factor = serializers.BooleanField(default=False)


class MeApi(Api):
    access = Access("member", "member")

    @extend_schema(summary="The member that this token acts as", responses=MemberSerializer)
    def get(self, request: Request) -> Response:
        assert self.actor.user_id
        member = find_member(self.organisation, self.actor.user_id)
        return Response(MemberSerializer(member, context={"view": self}).data)


class MembersApi(Api):
    access = Access(Role.AUDITOR, Role.MANAGER, narrowed=True)

    @extend_schema(summary="List the members", responses=MemberSerializer(many=True))
    def get(self, request: Request) -> Response:
        found = members_of(self.organisation, self.actor)
        return Response(MemberSerializer(found, many=True, context={"view": self}).data)


class RoleApi(Api):
    access = Access(Role.MANAGER, Role.MANAGER, narrowed=True)
    secret_answers = True

    @extend_schema(
        summary="Change a member's role", request=RoleSerializer, responses=MemberSerializer
    )
    def post(self, request: Request, user_id: int) -> Response:
        role = Role(self.body(RoleSerializer)["role"])
        member = change_role(
            organisation=self.organisation, user_id=user_id, role=role, by=self.actor
        )
        return Response(MemberSerializer(member, context={"view": self}).data)


class ReachApi(Api):
    access = Access(Role.MANAGER, Role.MANAGER, narrowed=True)
    secret_answers = True

    @extend_schema(
        summary="Limit a member to chosen lotteries, or lift that",
        request=ReachSerializer,
        responses=MemberSerializer,
    )
    def post(self, request: Request, user_id: int) -> Response:
        reach = reach_named(self.organisation, self.body(ReachSerializer)["reach"])
        member = limit_member(
            organisation=self.organisation, user_id=user_id, reach=reach, by=self.actor
        )
        return Response(MemberSerializer(member, context={"view": self}).data)


class RemoveApi(Api):
    access = Access(Role.MANAGER, Role.MANAGER, narrowed=True)

    @extend_schema(summary="Remove a member, and their tokens", request=None, responses={204: None})
    def post(self, request: Request, user_id: int) -> Response:
        remove_member(organisation=self.organisation, user_id=user_id, by=self.actor)
        return Response(status=204)


class ResetLinkApi(Api):
    access = Access(Role.MANAGER, Role.MANAGER, narrowed=True)
    secret_answers = True

    @extend_schema(
        summary="Make a link with which a member chooses a new password",
        request=ResetSerializer,
        responses={201: LinkSerializer},
    )
    def post(self, request: Request, user_id: int) -> Response:
        issued = reset_link_for_member(
            organisation=self.organisation,
            user_id=user_id,
            by=self.actor,
            **self.body(ResetSerializer),
        )
        return Response(LinkSerializer(issued).data, status=201)
