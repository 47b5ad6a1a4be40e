import hashlib
from collections.abc import Iterable
from io import BytesIO
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation, Role
from lottery.activity import log
from lottery.branding.colour import parse_colour
from lottery.branding.models import Logo, LotteryLogo
from lottery.errors import BadInput
from lottery.weeks.lock import held
from lottery.weeks.models import Lottery

MOST_PIXELS = 50_000_000
FULL_SIZE, THUMBNAIL_SIZE = (640, 400), (192, 72)


@transaction.atomic
def set_branding(
    *,
    organisation: Organisation,
    name: str | None = None,
    colour: str | None = None,
    logo: bytes | None = None,
    languages: Iterable[str] | None = None,
    by: Actor,
) -> Organisation:
    """None leaves a part as it is. An empty colour or logo goes back to the standard one."""
    by.require(Role.MANAGER, organisation)
    changes: dict[str, object] = {}
    if languages is not None:
        changes["languages"] = sorted(set(languages))
    if name is not None:
        changes["name"] = " ".join(name.split())
    if colour is not None:
        changes["colour"] = colour and parse_colour(colour)
    if logo:
        Logo.objects.update_or_create(organisation=organisation, defaults=_sizes(logo))
        changes["logo_version"] = _version(logo)
    elif logo is not None:
        Logo.objects.filter(organisation=organisation).delete()
        changes["logo_version"] = ""
    for field, value in changes.items():
        setattr(organisation, field, value)
    organisation.save(update_fields=list(changes))
    log.record(organisation, "branding_changed", by=by)
    return organisation


def set_lottery_logo(*, lottery: Lottery, logo: bytes, by: Actor) -> None:
    """An empty one goes back to the organisation's."""
    by.require(Role.MANAGER, lottery)
    # Resizing takes a while, so it comes before the lock.
    sizes, version = (_sizes(logo), _version(logo)) if logo else ({}, "")
    with held(lottery):
        if version == lottery.logo_version:
            return
        LotteryLogo.objects.filter(lottery=lottery).delete()
        if logo:
            LotteryLogo.objects.create(lottery=lottery, **sizes)
        lottery.logo_version = version
        lottery.save(update_fields=["logo_version"])
        log.record(lottery, "logo_changed", by=by, kind="set" if logo else "removed")


def copy_logo(lottery: Lottery, *, to: Lottery) -> None:
    for sizes in LotteryLogo.objects.filter(lottery=lottery).values("png", "thumbnail"):
        LotteryLogo.objects.create(lottery=to, **sizes)
        to.logo_version = lottery.logo_version
        to.save(update_fields=["logo_version"])


def _sizes(logo: bytes) -> dict[str, bytes]:
    picture = read_picture(logo, "logo", FULL_SIZE)
    return {"png": small_png(picture, FULL_SIZE), "thumbnail": small_png(picture, THUMBNAIL_SIZE)}


def _version(logo: bytes) -> str:
    return hashlib.sha256(logo).hexdigest()[:12]


def logo_png(
    organisation: Organisation, *, thumbnail: bool = False, lottery: Lottery | None = None
) -> bytes | None:
    """The lottery's own, or else the organisation's."""
    logos: QuerySet[Any]
    if lottery and lottery.logo_version:
        logos = LotteryLogo.objects.filter(lottery=lottery)
    elif organisation.logo_version:
        logos = Logo.objects.filter(organisation=organisation)
    else:
        return None
    found = logos.values_list("thumbnail" if thumbnail else "png", flat=True).first()
    return bytes(found) if found else None


def logo_path(
    organisation: Organisation, lottery: Lottery | None = None, name: str = "logo"
) -> str:
    """Of that same one, or empty. `name` may be "logo-small"."""
    if lottery and lottery.logo_version:
        return f"{reverse(f'lottery-{name}', args=[lottery.slug])}?v={lottery.logo_version}"
    version = organisation.logo_version
    return version and f"{reverse(name, args=[organisation.slug])}?v={version}"


def read_picture(upload: bytes, field: str, size: tuple[int, int]) -> Image.Image:
    """Only the pixels are kept, so a photo's location and a file's other payloads are dropped."""
    too_large = BadInput(field, _("That picture is over 50 megapixels. Save a smaller copy."))
    try:
        picture = Image.open(BytesIO(upload), formats=["PNG", "JPEG", "WEBP", "GIF", "BMP"])
        if picture.width * picture.height > MOST_PIXELS:
            raise too_large
        picture.draft(None, size)
        return ImageOps.exif_transpose(picture).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        detail = _("That file can't be read as a picture. Save it as PNG or JPEG.")
        raise BadInput(field, detail) from None


def small_png(picture: Image.Image, size: tuple[int, int]) -> bytes:
    small, file = picture.copy(), BytesIO()
    small.info.clear()
    small.thumbnail(size, Image.Resampling.LANCZOS)
    (small.quantize() if size == THUMBNAIL_SIZE else small).save(file, "PNG", optimize=True)
    return file.getvalue()
