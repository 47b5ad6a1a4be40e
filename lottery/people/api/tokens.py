from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.people.tokens import create_token, revoke_token, visible_tokens
from lottery.web.access import Access
from lottery.web.api import Api


class TokenSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=100)
    member = serializers.IntegerField(source="membership.user_id", read_only=True)
    created_at = serializers.DateTimeField(read_only=True)


class NewTokenSerializer(TokenSerializer):
    token = serializers.CharField(help_text="The secret, given this once.")


class TokensApi(Api):
    access = Access("member", "member")
    secret_answers = True

    @extend_schema(
        summary="List your tokens, or as a manager or auditor everyone's",
        responses=TokenSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        tokens = visible_tokens(organisation=self.organisation, by=self.actor)
        return Response(TokenSerializer(tokens, many=True).data)

    @extend_schema(
        summary="Make a token for yourself",
        request=TokenSerializer,
        responses={201: NewTokenSerializer},
    )
    def post(self, request: Request) -> Response:
        name = self.body(TokenSerializer)["name"]
        token, secret = create_token(organisation=self.organisation, name=name, by=self.actor)
        return Response({**TokenSerializer(token).data, "token": secret}, status=201)


class RevokeApi(Api):
    access = Access("member", "member")

    @extend_schema(
        summary="Revoke your token, or as a manager anyone's", request=None, responses={204: None}
    )
    def post(self, request: Request, token_id: int) -> Response:
        revoke_token(organisation=self.organisation, token_id=token_id, by=self.actor)
        return Response(status=204)
