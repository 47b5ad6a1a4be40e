"""Tags and filters that every template has without loading them."""

import secrets
from collections.abc import Callable
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html, json_script
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from lottery import formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.branding.services import logo_path
from lottery.cards import ALL_CARDS
from lottery.look.cards import spoken_name, sprite_url
from lottery.look.chart import Chart
from lottery.look.terms import TERMS
from lottery.qr import qr_svg
from lottery.web.access import is_beyond

register = template.Library()


def _unless_unknown(show: Callable[[Any, formats.Venue], str]) -> Callable[..., str]:
    return lambda value, venue: "" if value in (None, "") else show(value, venue)


register.filter("money", _unless_unknown(formats.money))
register.filter("headline", _unless_unknown(formats.headline))
register.filter("count", _unless_unknown(formats.count))
register.filter("day", _unless_unknown(formats.day))
register.filter("clock", _unless_unknown(formats.time))
register.filter("when", _unless_unknown(formats.when))
register.filter("card_name", spoken_name)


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


@register.simple_tag(takes_context=True)
def nav(
    context: template.Context,
    label: str,
    name: str,
    *arguments: object,
    section: bool = False,
    about: str = "",
    also: str = "",
) -> str:
    """One entry of a menu or a row of tabs, marked on its page, or on every page of a `section`.

    `also` is the path of pages that belong to it, though their addresses aren't under its own.
    """
    url, here = reverse(name, args=arguments), context["request"].path
    if is_beyond(getattr(context["request"], "actor", None), url):
        return ""
    is_within = (section and here.startswith(url)) or (also and here.startswith(also))
    current = "page" if here == url else "true" if is_within else ""
    mark = current and format_html(' aria-current="{}"', current)
    note = about and format_html('<p class="help">{}</p>', about)
    return format_html('<li><a href="{}"{}>{}</a>{}</li>', url, mark, label, note)


@register.simple_tag(takes_context=True)
def logo_address(context: template.Context, name: str) -> str:
    request = context.get("request")
    organisation = getattr(request, "organisation", None)
    return logo_path(organisation, getattr(request, "lottery", None), name) if organisation else ""


@register.simple_tag
def card(code: str | None, classes: str = "") -> str:
    face = f"{'tile' if 'tile' in classes.split() else 'card'}-{code}" if code else "back"
    return format_html(
        '<svg class="card {}" viewBox="0 0 100 140" role="img" aria-label="{}">'
        '<use href="{}#{}"/></svg>',
        classes,
        spoken_name(code),
        sprite_url(),
        face,
    )


@register.simple_tag
def card_kit() -> str:
    """What cards.js needs to draw and name any card."""
    names = {code: spoken_name(code) for code in ALL_CARDS} | {"back": spoken_name(None)}
    return json_script({"sprite": sprite_url(), "names": names}, "card-kit")


@register.simple_tag
def qr(text: str, label: str = "") -> str:
    drawing = qr_svg(text)
    named = format_html('<svg role="img" aria-label="{}"', label or _("QR code for %s") % text)
    return named + mark_safe(drawing.removeprefix("<svg"))


@register.inclusion_tag("components/explain.html")
def explain(*always: str, **only_if: object) -> dict[str, Any]:
    """What some words mean, folded into one line. A keyword's term is left out if it is false."""
    wanted = dict.fromkeys(always, True) | only_if
    terms = [(TERMS[key], is_used) for key, is_used in wanted.items()]
    return {"terms": [term for term, is_used in terms if is_used]}


@register.inclusion_tag("components/chart.html")
def chart(data: Chart) -> dict[str, Any]:
    return data.layout()
