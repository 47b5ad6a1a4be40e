"""QR codes. The till draws one for each sale, so they come from a compiled library."""

import re
from collections.abc import Iterator
from typing import Any

import zxingcpp

# The blank squares that a scanner needs on each side.
MARGIN = 4
_DARK = re.compile(b"\x00+")


def qr_rows(text: str) -> list[bytes]:
    """A zero for each dark square."""
    # Any mask is valid, and trying all eight takes as long as a sale.
    code = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode, ec_level="M", data_mask=2)
    image: Any = code.to_image(add_quiet_zones=False)
    squares, size = bytes(memoryview(image)), image.shape[0]
    return [squares[start : start + size] for start in range(0, len(squares), size)]


def dark_runs(rows: list[bytes]) -> Iterator[tuple[int, int, int]]:
    """How far across and down each starts, and its length."""
    for down, row in enumerate(rows):
        for run in _DARK.finditer(row):
            yield run.start(), down, len(run[0])


def qr_svg(text: str) -> str:
    """An `<svg>` element that takes the size of its place."""
    rows = qr_rows(text)
    size, corner = len(rows) + 2 * MARGIN, -MARGIN
    path = "".join(f"M{across} {down}.5h{length}" for across, down, length in dark_runs(rows))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="qr"'
        f' viewBox="{corner} {corner} {size} {size}">'
        f'<path fill="#fff" d="M{corner} {corner}h{size}v{size}h-{size}z"/>'
        f'<path stroke="#000" d="{path}"/></svg>'
    )
