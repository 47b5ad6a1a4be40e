import base64
import json

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from draws.results.api import PublicApi
from draws.timestamps.models import Timestamp
from lottery.weeks.models import Lottery


class TimestampAnswer(serializers.Serializer[None]):
    hash = serializers.CharField(help_text="An event's hash, which is the SHA-256 imprint.")
    reply = serializers.CharField(help_text="The authority's whole RFC 3161 reply, in base64.")


class TimestampsAnswer(serializers.Serializer[None]):
    timestamps = TimestampAnswer(many=True)


def timestamps_text(lottery: Lottery) -> str:
    stamps = Timestamp.objects.filter(entry__lottery=lottery).order_by("entry__n", "pk")
    listed = [
        {"hash": event_hash, "reply": base64.b64encode(reply).decode()}
        for event_hash, reply in stamps.values_list("entry__hash", "reply")
    ]
    return json.dumps({"timestamps": listed}, indent=1) + "\n"


class Timestamps(PublicApi):
    any_origin = True

    @extend_schema(responses=TimestampsAnswer, summary="Outside timestamps of seals and picks")
    def get(self, request: Request, slug: str) -> HttpResponse:
        return HttpResponse(timestamps_text(self.lottery), content_type="application/json")
