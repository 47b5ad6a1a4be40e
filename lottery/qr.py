"""QR codes. The till draws one for each sale, so they come from a compiled library."""

import re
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


def dark_runs(rows: list[bytes]) -> list[tuple[int, int, int]]:
    """How far across and down each starts, and its length."""
    return [
        (start, down, end - start)
        for down, row in enumerate(rows)
        for start, end in map(re.Match.span, _DARK.finditer(row))
    ]


def qr_svg(text: str) -> str:
    """An `<svg>` element that takes the size of its place."""
    rows = qr_rows(text)
    size, corner = len(rows) + 2 * MARGIN, -MARGIN
    # A pen draws or skips each square, which is far quicker than working out the runs.
    squares = b"".join(b"M0 %d.5%s" % row for row in enumerate(rows))
    path = squares.replace(b"\x00", b"h1").replace(b"\xff", b"m1 0").decode()
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="qr"'
        f' viewBox="{corner} {corner} {size} {size}">'
        f'<path fill="#fff" d="M{corner} {corner}h{size}v{size}h-{size}z"/>'
        f'<path stroke="#000" d="{path}"/></svg>'
    )
