"""Cards as people see and hear them: the picture's address, and the name in their language."""

import hashlib
from functools import cache

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page

from lottery.cards import JOKERS
from lottery.look.card_art import definitions
from lottery.web.pages import page

_RANKS = {
    "A": pgettext_lazy("card", "ace"),
    "J": pgettext_lazy("card", "jack"),
    "Q": pgettext_lazy("card", "queen"),
    "K": pgettext_lazy("card", "king"),
}
_SUITS = {
    "S": pgettext_lazy("card", "spades"),
    "H": pgettext_lazy("card", "hearts"),
    "D": pgettext_lazy("card", "diamonds"),
    "C": pgettext_lazy("card", "clubs"),
}


def spoken_name(card: str | None) -> str:
    if not card:
        return _("face-down card")
    if card in JOKERS:
        return _("red joker") if card == JOKERS[0] else _("black joker")
    rank = card[:-1]
    return _("%(rank)s of %(suit)s") % {"rank": _RANKS.get(rank, rank), "suit": _SUITS[card[-1]]}


@cache
def sprite_url() -> str:
    return f"{reverse('card-sprite')}?v={hashlib.sha256(definitions().encode()).hexdigest()[:8]}"


@page("anyone")
@gzip_page
@cache_control(public=True, max_age=365 * 86400, immutable=True)
def sprite(request: HttpRequest) -> HttpResponse:
    svg = f'<svg xmlns="http://www.w3.org/2000/svg">{definitions()}</svg>'
    return HttpResponse(svg, content_type="image/svg+xml")
