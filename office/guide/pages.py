"""The guide to a first night. It is open to anyone, since it begins before there is an account."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.translation import get_language, gettext
from PIL import Image

from lottery.languages import follow_account
from lottery.look.terms import TERMS
from lottery.matching import folded
from lottery.web.pages import PageRequest, page

STATIC = Path(__file__).parents[1] / "static"
# Every language's text has a button's English name in brackets, such as [Close sales]. The reader
# gets the translation that the button itself uses.
SCREEN_NAME = re.compile(r"\[([^\[\]]+)\]")


@page("anyone")
def guide(request: PageRequest) -> HttpResponse:
    if request.user.is_authenticated:
        follow_account(request)
    written = render_to_string("office/guide/steps.html", {"pictures": _pictures(get_language())})
    context = {
        "steps": mark_safe(SCREEN_NAME.sub(_as_on_screen, written)),
        "terms": sorted(TERMS.values(), key=lambda term: folded(str(term.name))),
    }
    return render(request, "office/guide/guide.html", context)


def _as_on_screen(name: re.Match[str]) -> str:
    return format_html("<b>{}</b>", gettext(name[1]))


@cache
def _pictures(language: str) -> dict[str, dict[str, Any]]:
    """With their sizes, so that a link to a section stays on it while they load."""
    found = {}
    for file in (STATIC / "office/guide" / language).glob("*.png"):
        with Image.open(file) as picture:
            width, height = picture.size
        path = file.relative_to(STATIC).as_posix()
        found[file.stem] = {"path": path, "width": width // 2, "height": height // 2}
    return found
