from drf_spectacular.utils import extend_schema
from rest_framework import serializers as field
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.accounts.models import Role
from lottery.web.access import Access
from lottery.web.api import Api
from lottery.web.fields import Shape
from public_site.proof.copies import LONGEST_ADDRESS, choose_copy


class VerifierCopy(Shape):
    url = field.CharField(
        max_length=LONGEST_ADDRESS, allow_blank=True, help_text="Empty for the app's own copy."
    )


class VerifierApi(Api):
    access = Access(read="member", write=Role.MANAGER)

    @extend_schema(
        summary="The copy of the verifier that buyers are sent to", responses=VerifierCopy
    )
    def get(self, request: Request) -> Response:
        return Response({"url": self.organisation.verifier_url})

    @extend_schema(summary="Choose that copy", request=VerifierCopy, responses=VerifierCopy)
    def post(self, request: Request) -> Response:
        choose_copy(organisation=self.organisation, by=self.actor, **self.body(VerifierCopy))
        return self.get(request)
