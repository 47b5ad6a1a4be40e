"""Which language a reader gets. Buyers choose theirs; staff pages and the API are in English."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from babel import localedata
from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils import translation
from django.utils.cache import patch_vary_headers

BUYERS_PATHS = ("/l/", "/r/")
REMEMBERED_SECONDS = 365 * 86400

_chosen = ContextVar("language_was_chosen", default=False)

Respond = Callable[[HttpRequest], HttpResponseBase]


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Words, money and dates in this language, as for a ticket or a mail to a buyer."""
    token = _chosen.set(True)
    try:
        with translation.override(language):
            yield
    finally:
        _chosen.reset(token)


def offered(language: str | None, venue_locale: str = "") -> str:
    """That language if we have it, or else the venue's, or else English."""
    wishes = (language or "", venue_locale.partition("_")[0])
    return next((w for w in wishes if w in dict(settings.LANGUAGES)), settings.LANGUAGE_CODE)


def other_languages() -> list[tuple[str, str]]:
    return [entry for entry in settings.LANGUAGES if entry[0] != translation.get_language()]


def readers_locale(venue_locale: str) -> str:
    """The venue's conventions in the reader's language: en_CA, read in French, is fr_CA."""
    language = translation.get_language() or settings.LANGUAGE_CODE
    # A venue whose own language we lack keeps its formats, since English is only a stand-in.
    if language == settings.LANGUAGE_CODE and not (
        _chosen.get() and offered(None, venue_locale) != language
    ):
        return venue_locale
    return _in_language(venue_locale, language)


@cache
def _in_language(venue_locale: str, language: str) -> str:
    local = f"{language}_{venue_locale.rpartition('_')[2]}"
    return local if localedata.exists(local) else language


def visitors_language(respond: Respond) -> Respond:
    """Middleware: `?lang=`, which a cookie then remembers, or else the browser's preference."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.path.startswith(BUYERS_PATHS):
            return respond(request)
        asked = request.GET.get("lang", "")
        switched = asked in dict(settings.LANGUAGES)
        language = asked if switched else translation.get_language_from_request(request)
        with speaking(language):
            request.other_languages = other_languages()  # type: ignore[attr-defined]
            response = respond(request)
        response["Content-Language"] = language
        patch_vary_headers(response, ["Accept-Language", "Cookie"])
        # A picture or a download in another language is no choice of the visitor's own.
        if switched and request.path.endswith("/"):
            name = settings.LANGUAGE_COOKIE_NAME
            response.set_cookie(name, language, REMEMBERED_SECONDS, httponly=True, samesite="Lax")
        return response

    return middleware
