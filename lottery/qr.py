"""QR codes. The till draws one for each sale, so they come from a compiled library."""

import re

import zxingcpp


def qr_code(text: str) -> zxingcpp.Barcode:
    return zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode, ec_level="M")


def qr_svg(text: str) -> str:
    """An `<svg>` element that takes the size of its place."""
    _prologue, size, drawing = re.split(
        r'<svg width="([0-9]+)".*</desc>', qr_code(text).to_svg(), flags=re.DOTALL
    )
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" class="qr" viewBox="0 0 {size} {size}">'
    return opening + drawing.replace(' id="barcode"', "")
