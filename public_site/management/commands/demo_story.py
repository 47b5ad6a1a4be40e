from io import BytesIO
from typing import Any

from django.core.management.base import BaseCommand
from PIL import Image, ImageDraw

from lottery.accounts.actor import SYSTEM
from lottery.weeks.models import Lottery
from public_site.cause.services import set_cause

WORDS = {
    "en": {
        "headline": "Help the Sample Food Bank buy a van",
        "story": "This story is a sample. The Sample Food Bank delivers in its volunteers' own "
        "cars, and a van with a fridge would let it carry fresh food.\n\nTell your own story, and "
        "add your own photograph, under Settings.",
        "photo_shows": "A drawing of the Sample Food Bank's van",
    },
    "fr": {
        "headline": "Aidez la Sample Food Bank à acheter un camion",
        "story": "Cette histoire est un exemple. La Sample Food Bank livre avec les voitures de "
        "ses bénévoles, et un camion réfrigéré lui permettrait de transporter des produits frais.",
        "photo_shows": "Un dessin du camion de la Sample Food Bank",
    },
}


class Command(BaseCommand):
    help = "Give the sample lottery a story, a picture and a sponsor."

    def handle(self, *args: Any, **options: Any) -> None:
        samples = Lottery.objects.filter(organisation__slug="demo", organisation__is_demo=True)
        lottery = samples.order_by("pk").first()
        if lottery and not hasattr(lottery, "cause"):
            for language, words in WORDS.items():
                fields: dict[str, Any] = {"sponsor_name": "Sample Hardware", **words}
                set_cause(lottery=lottery, by=SYSTEM, language=language, **fields)
            set_cause(lottery=lottery, by=SYSTEM, photo=_van())


def _van() -> bytes:
    """Pages crop a photograph, so the van keeps to the middle."""
    picture = Image.new("RGB", (1600, 1200), "#cfe8ee")
    pen, dark, green = ImageDraw.Draw(picture), "#26312c", "#0d5a41"
    pen.circle((1330, 330), 110, "#ffd470")
    for x, y in (200, 330), (900, 130):
        pen.rounded_rectangle((x, y, x + 300, y + 80), 40, "white")
        pen.circle((x + 130, y + 10), 65, "white")
    pen.ellipse((700, 520, 2200, 1400), "#a5cf98")
    pen.ellipse((-600, 580, 1100, 1400), "#86bb80")
    pen.rectangle((0, 820, 1600, 1200), "#5f9f68")
    pen.rectangle((0, 820, 1600, 1010), "#59645f")
    for x in range(40, 1600, 220):
        pen.rectangle((x, 945, x + 110, 957), "#f6f2e8")
    pen.polygon([(1000, 490), (1130, 490), (1220, 650), (1000, 650)], green)
    pen.rounded_rectangle((960, 630, 1250, 830), 40, green)
    pen.polygon([(1035, 520), (1112, 520), (1172, 630), (1035, 630)], "#e6f4f7")
    pen.rounded_rectangle((1216, 690, 1254, 730), 12, "#ffd470")
    pen.rounded_rectangle((350, 400, 1005, 830), 36, "#fffefa")
    pen.rectangle((350, 715, 1005, 740), "#c79a3b")
    pen.rounded_rectangle((335, 795, 1265, 840), 20, dark)
    for x, colour in (585, "#c9402f"), (677, "#f0a030"), (769, "#86bb50"):
        pen.circle((x, 520), 42, colour)
        pen.ellipse((x, 462, x + 34, 482), green)
    pen.text((677, 640), "Sample Food Bank", green, anchor="mm", font_size=66, stroke_width=1)
    for x in 520, 1090:
        pen.circle((x, 830), 80, dark)
        pen.circle((x, 830), 36, "#d9d2c0")
    picture.save(file := BytesIO(), "JPEG", quality=95)
    return file.getvalue()
