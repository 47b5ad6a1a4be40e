"""What every PDF starts from. Any text can be handed to it as it is."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from django.http import HttpResponse
from django.utils import translation
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from fpdf import FPDF
from fpdf.fonts import TTFFont
from fpdf.line_break import Fragment

from lottery.pdf import fonts

FAMILY = "roboto"
# Canada, the United States and a few others use Letter paper, and everywhere else A4.
_LETTER = ("_CA", "_US", "_MX", "_PH", "_CL", "_CO")
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029]")
# These shape their neighbours, so they must be set in the same font.
_JOINERS = "\u200c\u200d"
# A left-to-right mark goes here, or a number after such a name would be drawn into it.
_RIGHT_TO_LEFT_ENDS = re.compile(r"(?<=[\u0590-\u08ff])(?=[^\w\u0590-\u08ff\u200e]+[0-9])")
# In an English line fpdf2 would swap the halves of a Persian word, so this becomes a hair space.
_PERSIAN_HALF_SPACE = re.compile(r"(?<=[\u0600-\u06ff])\u200c")

log = logging.getLogger(__name__)


def usual_paper(locale: str) -> str:
    return "letter" if locale.endswith(_LETTER) else "a4"


class Document(FPDF):
    """Sizes are in millimetres. Change the type with `use`, since there is no italic."""

    def __init__(
        self, title: str, paper: str | tuple[float, float] = "a4", orientation: str = "portrait"
    ) -> None:
        super().__init__(orientation=orientation, unit="mm", format=paper)
        # Characters that no font has. Each is printed as its code, such as [U+1F9E7].
        self.missing: set[str] = set()
        self._last_fallback = ""
        self.set_title(title)
        self.set_lang(translation.get_language() or "en")
        # Otherwise "{nb}" in somebody's name would become the number of pages.
        self.alias_nb_pages(None)  # type: ignore[arg-type]
        for style, path in (("", fonts.REGULAR), ("B", fonts.BOLD)):
            self.add_font(FAMILY, style, path)
            font = self.fonts[FAMILY + style]
            assert isinstance(font, TTFFont)
            for joiner in _JOINERS:
                font.cmap.pop(ord(joiner), None)
        self.use(10)
        self.set_text_shaping(True)

    def use(self, points: float, *, bold: bool = False) -> None:
        self.set_font(FAMILY, "B" if bold else "", points)

    def normalize_text(self, text: str) -> str:
        text = _CONTROLS.sub(" ", unicodedata.normalize("NFC", text.replace("\r\n", "\n")))
        if text.isascii():
            return text
        lacking = {character for character in set(text) if not fonts.is_printable(character)}
        self.missing |= lacking
        text = text.translate({ord(each): f"[U+{ord(each):04X}]" for each in lacking})
        return _RIGHT_TO_LEFT_ENDS.sub("\u200e", _PERSIAN_HALF_SPACE.sub("\u200a", text))

    def _parse_chars(self, text: str, markdown: bool, **options: Any) -> Iterator[Fragment]:
        """fpdf2 cuts a word at each vowel mark or joiner, and its letters then fail to join."""
        pieces = super()._parse_chars(text, markdown, **options)
        for font, group in groupby(pieces, key=lambda piece: piece.font):
            if font.fontkey.startswith(FAMILY):
                yield from group
            else:
                word, *rest = group
                word.characters += [each for piece in rest for each in piece.characters]
                yield word

    def get_fallback_font(self, char: str, style: str = "") -> str | None:
        """A font is loaded only when a character needs it."""
        if char in _JOINERS:
            return self._last_fallback or None
        if (font := fonts.font_for(char)) is None:
            return None
        name = self._last_fallback = re.sub("[^a-z0-9]", "", str(font.path).lower())
        if name not in self.fonts:
            self.add_font(name, "", font.path)
        return name

    def missing_note(self) -> str:
        """To print at the end, where there is room. It is empty if every character printed."""
        if not self.missing:
            return ""
        return _("This computer has no font for the characters shown as [U+…]. Install Noto Sans.")

    def response(self, filename: str) -> HttpResponse:
        if self.missing:
            log.warning("%s: %s", filename, self.missing_note())
        disposition = content_disposition_header(as_attachment=False, filename=filename)
        headers = {"Content-Disposition": disposition}
        return HttpResponse(bytes(self.output()), content_type="application/pdf", headers=headers)
