from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.accounts.models import Role, User
from lottery.people.organisations import create_organisation, require_second_factor
from lottery.web.access import Access
from lottery.web.api import Api


class OrganisationSerializer(serializers.Serializer[Any]):
    slug = serializers.CharField(read_only=True)
    name = serializers.CharField(read_only=True)
    is_demo = serializers.BooleanField(read_only=True)
    requires_second_factor = serializers.BooleanField()


class NewOrganisationSerializer(serializers.Serializer[Any]):
    slug = serializers.CharField(read_only=True)
    name = serializers.CharField(max_length=100)
    email = serializers.EmailField(
        max_length=254,
        required=False,
        write_only=True,
        help_text="Who is invited to manage it. Without this, you manage it.",
    )
    invitation_url = serializers.CharField(read_only=True, allow_null=True)


class OrganisationApi(Api):
    access = Access("member", Role.MANAGER)

    @extend_schema(summary="The token's organisation", responses=OrganisationSerializer)
    def get(self, request: Request) -> Response:
        return Response(OrganisationSerializer(self.organisation).data)

    @extend_schema(
        summary="Require two-step sign-in, or stop requiring it",
        request=OrganisationSerializer,
        responses=OrganisationSerializer,
    )
    def post(self, request: Request) -> Response:
        required = self.body(OrganisationSerializer)["requires_second_factor"]
        require_second_factor(organisation=self.organisation, required=required, by=self.actor)
        return self.get(request)


class NewOrganisationApi(Api):
    """Only for a token of whoever runs the installation."""

    access = Access(Role.MANAGER, Role.MANAGER)
    secret_answers = True

    @extend_schema(
        summary="Create another organisation",
        request=NewOrganisationSerializer,
        responses={201: NewOrganisationSerializer},
    )
    def post(self, request: Request) -> Response:
        operator = User.objects.get(pk__in=[self.actor.user_id])
        made, issued = create_organisation(
            operator=operator, **self.body(NewOrganisationSerializer)
        )
        url = issued.url if issued else None
        return Response({"slug": made.slug, "name": made.name, "invitation_url": url}, status=201)
