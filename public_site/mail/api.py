from drf_spectacular.utils import extend_schema
from rest_framework import serializers as field
from rest_framework.request import Request
from rest_framework.response import Response

from lottery.web.access import Access
from lottery.web.api import Api
from lottery.web.fields import Shape
from public_site.mail import subscriptions


class NewSubscription(Shape):
    email = field.EmailField(max_length=200)
    language = field.CharField(max_length=8, required=False)


class Subscribe(Api):
    access = Access(read="anyone", write="anyone")
    limit = subscriptions.REQUESTS

    @extend_schema(
        summary="Ask for results by email", request=NewSubscription, responses={204: None}
    )
    def post(self, request: Request, slug: str) -> Response:
        """The address is sent a link, and gets no results until it confirms there."""
        subscriptions.subscribe(lottery=self.lottery, **self.body(NewSubscription))
        return Response(status=204)
