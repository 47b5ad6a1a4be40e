"""What a page and an API route are both asked when they print."""

from typing import Any

from django.conf import settings
from rest_framework import serializers

from lottery.errors import BadInput
from lottery.web.fields import CountField, Shape
from tickets.printing.paper import Paper

LARGEST_TICKET = 10**15


class PrintOptions(Shape):
    paper = serializers.ChoiceField(Paper.choices, required=False)
    lang = serializers.ChoiceField([code for code, _name in settings.LANGUAGES], required=False)

    @classmethod
    def read(cls, query: Any) -> dict[str, Any]:
        options = cls(data=query)
        if not options.is_valid():
            field, (problem, *_rest) = next(iter(options.errors.items()))
            raise BadInput(field, problem)
        return dict(options.validated_data)


class TicketOptions(PrintOptions):
    each = serializers.BooleanField(default=False, help_text="A ticket for every number.")


class StubOptions(PrintOptions):
    first = CountField(max_value=LARGEST_TICKET, required=False)
    last = CountField(max_value=LARGEST_TICKET, required=False)
