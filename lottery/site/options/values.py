"""The settings that the operator's page can change, each under its name in the environment.

A reader turns those names' text into Django's settings. `settings.py` gives it the environment, and
`applying.py` gives it the environment laid over what was saved.
"""

import os
from collections.abc import Callable, Mapping
from typing import Any

from lottery.site import environment
from lottery.site.folder import DataFolder

Given = Mapping[str, str]

MAIL = (
    *("CHASE_MAIL_HOST", "CHASE_MAIL_SECURITY", "CHASE_MAIL_PORT", "CHASE_MAIL_USER"),
    *("CHASE_MAIL_PASSWORD", "CHASE_MAIL_FROM", "CHASE_MAIL_DAILY_LIMIT"),
)
ADDRESS = ("CHASE_PUBLIC_URL", "CHASE_TRUSTED_PROXIES")
# These reach beyond the computer, so a restored copy must not just start to use them.
WAIT_AFTER_RESTORE = (
    *(*MAIL, *ADDRESS),
    *("CHASE_WIFI", "CHASE_BACKUP_COPY", "CHASE_TIMESTAMP_AUTHORITIES"),
)
# Stored encrypted, and never put on a page.
SECRETS = {"CHASE_MAIL_PASSWORD"}


def mail(given: Given) -> dict[str, Any]:
    host, user = given.get("CHASE_MAIL_HOST", ""), given.get("CHASE_MAIL_USER", "")
    security = environment.choice("CHASE_MAIL_SECURITY", "starttls", "tls", "none", given=given)
    usual_port = 465 if security == "tls" else 587
    return {
        "EMAIL_HOST": host,
        "EMAIL_USE_TLS": security == "starttls",
        "EMAIL_USE_SSL": security == "tls",
        "EMAIL_PORT": environment.number("CHASE_MAIL_PORT", usual_port, given),
        "EMAIL_HOST_USER": user,
        "EMAIL_HOST_PASSWORD": given.get("CHASE_MAIL_PASSWORD", ""),
        "DEFAULT_FROM_EMAIL": given.get("CHASE_MAIL_FROM") or user or "lottery@localhost",
        "MAIL_DAILY_LIMIT": environment.optional_number("CHASE_MAIL_DAILY_LIMIT", given),
        "MAIL_CONFIGURED": bool(host),
    }


def address(given: Given) -> dict[str, Any]:
    folder = DataFolder.chosen()
    chosen = environment.address("CHASE_PUBLIC_URL", given)
    return {
        "PUBLIC_URL": chosen or folder.read(folder.address) or "http://127.0.0.1:8000",
        "TRUSTED_PROXIES": environment.networks("CHASE_TRUSTED_PROXIES", given),
    }


def wifi(given: Given) -> dict[str, Any]:
    return {"OPEN_TO_WIFI": environment.choice("CHASE_WIFI", "off", "on", given=given) == "on"}


def second_folder(given: Given) -> dict[str, Any]:
    return {"BACKUP_COPY_DIR": environment.folder("CHASE_BACKUP_COPY", given)}


def timestamps(given: Given) -> dict[str, Any]:
    return {"TIMESTAMP_AUTHORITIES": environment.urls("CHASE_TIMESTAMP_AUTHORITIES", 5, given)}


READERS: list[Callable[[Given], dict[str, Any]]] = [mail, address, wifi, second_folder, timestamps]


def read(given: Given) -> dict[str, Any]:
    return {name: value for reader in READERS for name, value in reader(given).items()}


def fixed_by(name: str) -> str:
    """The variable in the environment that decides this setting, if one does."""
    whole: tuple[str, ...] = ()
    if name in MAIL:
        # A password goes only to the server that it was given with.
        whole = ("CHASE_MAIL_HOST", "CHASE_MAIL_PASSWORD")
    elif name in ADDRESS:
        # With the environment's redirect to HTTPS, a wrong proxy would lock everyone out.
        whole = ("CHASE_PUBLIC_URL",)
    return next((each for each in (*whole, name) if os.environ.get(each)), "")


def under_environment(saved: Given) -> Given:
    return {**os.environ, **{name: text for name, text in saved.items() if not fixed_by(name)}}
