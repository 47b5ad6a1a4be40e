"""Settings from the environment. A wrong one is refused by name."""

import os
from collections.abc import Mapping
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from lottery.site.folder import DataFolder


def load(file: Path) -> None:
    """Read NAME=VALUE lines. A variable that is already set wins."""
    for place, line in enumerate(DataFolder.read(file).splitlines(), 1):
        name, equals, value = map(str.strip, line.removeprefix("export ").partition("="))
        if name.startswith("#") or not line.strip():
            continue
        if not (equals and name.isidentifier()) or "\0" in value:
            raise ImproperlyConfigured(f"Line {place} of {file} should read NAME=VALUE.")
        quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
        os.environ.setdefault(name, value[1:-1] if quoted else value)


def number(name: str, default: int, given: Mapping[str, str] = os.environ) -> int:
    value = given.get(name) or str(default)
    if not value.isdecimal() or int(value) < 1:
        raise ImproperlyConfigured(f"{name} should be a whole number from 1 up, not “{value}”.")
    return int(value)


def optional_number(name: str, given: Mapping[str, str] = os.environ) -> int | None:
    return number(name, 1, given) if given.get(name) else None


def choice(name: str, *choices: str, given: Mapping[str, str] = os.environ) -> str:
    """The first choice is the default."""
    value = (given.get(name) or choices[0]).lower()
    if value not in choices:
        raise ImproperlyConfigured(f"{name} should be one of {', '.join(choices)}, not “{value}”.")
    return value


def folder(name: str, given: Mapping[str, str] = os.environ) -> Path | None:
    if not (value := given.get(name)):
        return None
    if not (path := Path(value).expanduser()).is_absolute():
        raise ImproperlyConfigured(f"{name} should be a full path, not “{value}”.")
    return path


def networks(name: str, given: Mapping[str, str] = os.environ) -> list[IPv4Network | IPv6Network]:
    value = given.get(name, "")
    try:
        return [ip_network(part, strict=False) for part in value.replace(",", " ").split()]
    except ValueError:
        raise ImproperlyConfigured(
            f"{name} should list addresses or networks, like 127.0.0.1,10.0.0.0/8, not “{value}”."
        ) from None


def database(name: str) -> str:
    value = os.environ.get(name, "")
    if value and not value.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured(f"{name} should be like postgres://USER:PASSWORD@HOST/NAME.")
    return value


def urls(name: str, most: int, given: Mapping[str, str] = os.environ) -> list[str]:
    listed = list(dict.fromkeys(given.get(name, "").split()))
    if len(listed) > most or not all(map(_is_url, listed)):
        raise ImproperlyConfigured(
            f"{name} should list up to {most} addresses like https://example.org/path, separated "
            "by spaces, and with no password."
        )
    return listed


def _is_url(text: str) -> bool:
    try:
        url = urlsplit(text)
        is_web = url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False
    is_plain = text.isascii() and text.isprintable() and len(text) <= 300
    return is_web and is_plain and "@" not in url.netloc


def address(name: str, given: Mapping[str, str] = os.environ) -> str:
    value = given.get(name, "").strip()
    if not value:
        return ""
    try:
        url = urlsplit(value)
        if url.scheme in ("http", "https") and url.hostname and url.port != 0:
            origin = f"{url.scheme}://{url.netloc.rpartition('@')[2]}".lower()
            if value.lower().rstrip("/") == origin and " " not in origin:
                return origin
    except ValueError:
        pass
    raise ImproperlyConfigured(
        f"{name} should be like https://lottery.example.org, with no path, not “{value}”."
    )
