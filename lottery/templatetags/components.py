"""Tags and filters that every template has without loading them."""

import secrets
from collections.abc import Callable
from typing import Any

from django import template
from django.utils.html import format_html

from lottery import formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role

register = template.Library()


def _unless_unknown(show: Callable[[Any, formats.Venue], str]) -> Callable[..., str]:
    return lambda value, venue: "" if value in (None, "") else show(value, venue)


register.filter("money", _unless_unknown(formats.money))
register.filter("count", _unless_unknown(formats.count))
register.filter("day", _unless_unknown(formats.day))
register.filter("clock", _unless_unknown(formats.time))
register.filter("when", _unless_unknown(formats.when))


@register.filter
def can(actor: Actor | None, role: str) -> bool:
    return isinstance(actor, Actor) and actor.can(Role(role))


@register.simple_tag(takes_context=True)
def form_keys(context: template.Context) -> str:
    """Goes in every POST form: the CSRF token, and a key that makes a double tap harmless."""
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
        '<input type="hidden" name="key" value="{}">',
        context["csrf_token"],
        secrets.token_urlsafe(16),
    )
