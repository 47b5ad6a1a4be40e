"""One setting, the public address, feeds every link that leaves the app."""

from django.conf import settings


def public_url(path: str) -> str:
    return f"{settings.PUBLIC_URL}{path}"
