"""Serializer fields that the API's routes share."""

import base64
from copy import copy, deepcopy
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.fields import empty

from lottery.internals import declared_fields

LARGEST_NUMBER = 2**31 - 1
# These hold no other field, so a shallow copy will do.
_PLAIN_FIELDS = (serializers.CharField, serializers.IntegerField, serializers.BooleanField)


class MoneyField(serializers.CharField):
    """A decimal string outside, and minor units of the route's lottery inside."""

    def run_validation(self, data: Any = serializers.empty) -> Any:
        is_empty, data = self.validate_empty_values(data)
        return data if is_empty else self.context["view"].lottery.currency.parse(data, self.source)


class CountField(serializers.IntegerField):
    def __init__(self, min_value: int = 1, max_value: int = LARGEST_NUMBER, **kwargs: Any) -> None:
        super().__init__(min_value=min_value, max_value=max_value, **kwargs)


class Base64Field(serializers.CharField):
    """A file outside, and its bytes inside."""

    def run_validation(self, data: Any = serializers.empty) -> bytes:
        spelt = super().run_validation(data)
        try:
            return base64.b64decode("".join(spelt.split()), validate=True)
        except ValueError:
            raise serializers.ValidationError(_("Send the file in base64.")) from None


def text(longest: int, **options: Any) -> serializers.CharField:
    """Text that may be blank or left out."""
    return serializers.CharField(max_length=longest, required=False, allow_blank=True, **options)


class Shape(serializers.Serializer[Any]):
    """The fields of a request or an answer."""

    def get_fields(self) -> dict[str, Any]:
        """DRF copies every field for each request, which is slow. Skip those that weren't sent."""
        sent = getattr(self, "initial_data", None)
        return {
            name: copy(field) if isinstance(field, _PLAIN_FIELDS) else deepcopy(field)
            for name, field in declared_fields(self).items()
            if type(sent) is not dict
            or name in sent
            or field.required
            or field.default is not empty
        }


class ReasonBody(Shape):
    reason = serializers.CharField(max_length=500)
