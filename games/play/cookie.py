"""A phone is known by one cookie, so after a lock or a restart it is back in the same seat."""

from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import add_never_cache_headers

from games.tables.players import Player, new_token
from lottery.web.pages import View

COOKIE = "player"
KEPT_SECONDS = 7 * 86400


def player_of(request: HttpRequest) -> Player | None:
    return Player.holding(request.COOKIES.get(COOKIE, ""))


def with_player(view: View) -> View:
    """The cookie is set with the first page, so a join whose answer is lost still has its seat."""

    @wraps(view)
    def known(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        token = request.COOKIES[COOKIE] if player_of(request) else new_token()
        response = view(request, player=Player.holding(token), **kwargs)
        response.set_cookie(
            COOKIE,
            token,
            KEPT_SECONDS,
            path="/play/",
            secure=request.is_secure(),
            httponly=True,
            samesite="Lax",
        )
        add_never_cache_headers(response)
        return response

    return known
