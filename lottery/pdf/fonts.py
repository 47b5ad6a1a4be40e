"""Roboto comes with the app. Any other script is set in a font that the system has."""

import re
import unicodedata
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

import uharfbuzz as hb
from django.conf import settings

_ROBOTO = Path(str(files("font_roboto"))) / "files"
REGULAR, BOLD = _ROBOTO / "Roboto-Regular.ttf", _ROBOTO / "Roboto-Bold.ttf"

SYSTEM_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
)
# macOS's LastResort claims every character, and draws a box for it.
_UNSUITABLE = re.compile("bold|italic|oblique|thin|black|lastresort", re.IGNORECASE)


@dataclass(frozen=True)
class Font:
    path: Path
    characters: Container[int]


def is_printable(character: str) -> bool:
    return (
        unicodedata.category(character) in ("Cc", "Cf")
        or ord(character) in _roboto()
        or font_for(character) is not None
    )


@lru_cache(maxsize=20_000)
def font_for(character: str) -> Font | None:
    """Noto Sans for choice, and then whichever font has most of the character's own script."""
    code = ord(character)
    neighbours = range(code & ~127, (code | 127) + 1)
    return max(
        (font for font in installed() if code in font.characters),
        key=lambda font: (
            font.path.name.startswith("NotoSans"),
            sum(other in font.characters for other in neighbours),
        ),
        default=None,
    )


@cache
def installed() -> list[Font]:
    folders = [settings.DATA_DIR / "fonts", *map(Path, SYSTEM_FOLDERS)]
    return [font for folder in folders for font in _fonts_in(folder.expanduser())]


def _fonts_in(folder: Path) -> Iterator[Font]:
    for path in sorted(folder.rglob("*")):
        if path.suffix.lower() not in (".ttf", ".otf", ".ttc") or _UNSUITABLE.search(path.name):
            continue
        try:
            face = hb.Face(hb.Blob.from_file_path(path))
        except hb.HarfBuzzError:
            continue
        tables = set(face.table_tags)
        # Outlines in one colour, which any printer can take.
        if tables & {"glyf", "CFF "} and not tables & {"COLR", "sbix", "CBDT"}:
            yield Font(path, face.unicodes)


@cache
def _roboto() -> Container[int]:
    return frozenset(hb.Face(hb.Blob.from_file_path(REGULAR)).unicodes)
