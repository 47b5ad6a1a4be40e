"""Draws a picture to post, at the size that social sites use for a link's preview."""

import base64
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import resvg_py
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe
from font_roboto import font_files
from PIL import ImageFont

from lottery.branding.colour import GOLD, backdrop
from lottery.branding.services import logo_png
from lottery.look.card_art import definitions
from lottery.weeks.models import Lottery

_FONTS = [font_files["Roboto"], font_files["RobotoBold"]]
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
BESIDE_CARD, FULL_WIDTH = 720, 1080
LEADING = 1.25


@dataclass(frozen=True)
class Picture:
    eyebrow: str
    headline: str
    lines: tuple[str, ...]
    card: str | None
    small_print: tuple[str, ...]

    def png(self, lottery: Lottery) -> bytes:
        venue = lottery.organisation
        logo = logo_png(venue, lottery=lottery)
        left = 200 if logo else 60
        top, step, size = (410, 46, 33) if len(self.lines) < 4 else (400, 38, 29)
        rows = [
            *_masthead(lottery.name, venue.name, left),
            _row(self.eyebrow.upper(), 60, 226, 30, BESIDE_CARD, bold=True),
            _row(self.headline, 60, 346, 124, BESIDE_CARD, bold=True, fill=GOLD),
            *(_row(t, 60, top + step * i, size, BESIDE_CARD) for i, t in enumerate(self.lines)),
            *(_row(t, 60, 578 + 30 * i, 21, FULL_WIDTH) for i, t in enumerate(self.small_print)),
        ]
        context = {
            "rows": rows,
            "card": f"card-{self.card}" if self.card else "back",
            "cards": mark_safe(definitions()),
            "colour": backdrop(venue.colour),
            "logo": logo and base64.b64encode(logo).decode(),
        }
        return _rasterise(render_to_string("public_site/page/picture.svg", context))


def _masthead(name: str, venue: str, x: int) -> Iterator[dict[str, object]]:
    """The two names, level with the logo. Each takes a second line sooner than be too small."""
    width = BESIDE_CARD + 60 - x
    lines = []
    for text, largest, bold in ((name, 50, True), (venue, 28, False)):
        parts = [text] if _size_to_fit(text, width) >= 0.7 * largest else _halves(text)
        most = largest if len(parts) == 1 else int(0.75 * largest)
        size = min(most, *(_size_to_fit(part, width) for part in parts))
        lines += [(part, size, bold) for part in parts]
    top = 98 - sum(size for _, size, _ in lines) * LEADING / 2
    for text, size, bold in lines:
        yield _row(text, x, round(top + size), size, width, bold=bold)
        top += size * LEADING


def _halves(text: str) -> list[str]:
    spaces = [space.start() for space in re.finditer(" ", text)]
    if not spaces:
        return [text]
    cut = min(spaces, key=lambda at: abs(at - len(text) / 2))
    return [text[:cut], text[cut + 1 :]]


def _size_to_fit(text: str, width: int) -> int:
    return int(100 * width / max(_ruler().getlength(text), 1))


def _row(
    text: str, x: int, y: int, size: int, width: int, *, bold: bool = False, fill: str = "#fffaf0"
) -> dict[str, object]:
    """A line of text, made smaller if it wouldn't fit."""
    text = _NOT_XML.sub(" ", text).replace("\u202f", "\u00a0")
    size = min(size, _size_to_fit(text, width))
    return {"text": text, "x": x, "y": y, "size": size, "bold": bold, "fill": fill}


@cache
def _ruler() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_FONTS[1], 100)


@lru_cache(maxsize=32)
def _rasterise(svg: str) -> bytes:
    # The system's own fonts fill in for scripts that Roboto lacks.
    return resvg_py.svg_to_bytes(svg, font_files=_FONTS, sans_serif_family="Roboto")
