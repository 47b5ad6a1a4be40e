"""A new secret waits in the session for the page after the redirect, which shows it once."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect


def show_once(request: HttpRequest, **shown: object) -> HttpResponse:
    request.session[f"once:{request.path}"] = shown
    return redirect(request.path)


def shown_once(request: HttpRequest) -> Any:
    return request.session.pop(f"once:{request.path}", None)
