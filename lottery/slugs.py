from collections.abc import Container
from itertools import count

from django.utils.text import slugify

LONGEST_STEM = 44


def free_slug(name: str, taken: Container[str], *, otherwise: str) -> str:
    """The name as a part of an address, numbered if that is taken."""
    stem = slugify(name)[:LONGEST_STEM].strip("-_") or otherwise
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in slugs if slug not in taken)
