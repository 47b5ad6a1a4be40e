from io import BytesIO

import resvg_py
import zxingcpp
from PIL import Image

from lottery.qr import qr_svg


def test_a_drawn_code_reads_back_as_its_address():
    address = "https://loterie.example/r/Ab-_0123456789abcdefgh/?q=é&x=<1>"
    picture = Image.open(BytesIO(resvg_py.svg_to_bytes(svg_string=qr_svg(address), width=400)))
    assert zxingcpp.read_barcode(picture).text == address
