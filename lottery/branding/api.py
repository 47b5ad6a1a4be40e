from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.accounts.models import Organisation, Role
from lottery.branding.colour import BAIZE
from lottery.branding.services import logo_path, set_branding, set_lottery_logo
from lottery.web.access import Access
from lottery.web.address import public_url
from lottery.web.api import Api
from lottery.web.fields import Base64Field
from lottery.weeks.models import Lottery


class BrandingChange(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=100, required=False)
    colour = serializers.CharField(
        required=False, allow_blank=True, help_text="As #0d4634. Empty is the standard green."
    )
    logo = Base64Field(
        required=False, allow_blank=True, help_text="A picture in base64. Empty removes it."
    )
    languages = serializers.ListField(
        child=serializers.ChoiceField(settings.LANGUAGES),
        required=False,
        help_text="Those that the TV offers. Empty follows each lottery's place.",
    )


class Branding(serializers.Serializer[Any]):
    name = serializers.CharField()
    colour = serializers.CharField()
    logo_url = serializers.URLField(allow_null=True)
    languages = serializers.ListField(child=serializers.CharField())


class BrandingApi(Api):
    access = Access(read="member", write=Role.MANAGER)
    longest_text = 2_500_000

    @extend_schema(summary="The venue's name, colour and logo", responses=Branding)
    def get(self, request: Request) -> Response:
        return _answer(self.organisation)

    @extend_schema(summary="Change any of them", request=BrandingChange, responses=Branding)
    def post(self, request: Request) -> Response:
        changes = self.body(BrandingChange)
        return _answer(set_branding(organisation=self.organisation, by=self.actor, **changes))


def _answer(venue: Organisation) -> Response:
    return Response(
        {
            "name": venue.name,
            "colour": venue.colour or BAIZE,
            "logo_url": _logo_url(venue),
            "languages": venue.languages,
        }
    )


def _logo_url(venue: Organisation, lottery: Lottery | None = None) -> str | None:
    return public_url(path) if (path := logo_path(venue, lottery)) else None


class LogoChange(serializers.Serializer[Any]):
    logo = Base64Field(
        allow_blank=True, help_text="A picture in base64. Empty goes back to the organisation's."
    )


class LogoShown(serializers.Serializer[Any]):
    logo_url = serializers.URLField(allow_null=True)
    is_own = serializers.BooleanField(help_text="False if it is the organisation's, or none.")


class LotteryLogoApi(Api):
    access = Access(read="member", write=Role.MANAGER)
    longest_text = BrandingApi.longest_text

    @extend_schema(summary="The logo that a lottery wears", responses=LogoShown)
    def get(self, request: Request, slug: str) -> Response:
        url = _logo_url(self.lottery.organisation, self.lottery)
        return Response({"logo_url": url, "is_own": bool(self.lottery.logo_version)})

    @extend_schema(summary="Give it a logo of its own", request=LogoChange, responses=LogoShown)
    def post(self, request: Request, slug: str) -> Response:
        set_lottery_logo(lottery=self.lottery, by=self.actor, **self.body(LogoChange))
        return self.get(request, slug)
