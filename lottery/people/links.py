"""Secret links, which work whether they are mailed, copied, scanned or printed by a command."""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from lottery import clock
from lottery.accounts.models import Link, Purpose
from lottery.clock import Clock
from lottery.errors import NotFound
from lottery.people.tokens import digest
from lottery.web.address import public_url

LIFE = {
    Purpose.SETUP: timedelta(days=7),
    Purpose.INVITATION: timedelta(days=7),
    Purpose.RESET: timedelta(hours=24),
    Purpose.TILL: timedelta(minutes=10),
}


@dataclass(frozen=True)
class Issued:
    """The only time that a link's address is known."""

    link: Link
    url: str


def issue_link(purpose: Purpose, **details: object) -> Issued:
    secret = secrets.token_urlsafe(24)
    link = Link.objects.create(
        purpose=purpose, digest=digest(secret), expires_at=clock.now() + LIFE[purpose], **details
    )
    return Issued(link, public_url(reverse(purpose.value, args=[secret])))


def live_links(purpose: Purpose) -> QuerySet[Link]:
    return Link.objects.filter(purpose=purpose, expires_at__gt=Clock())


def find_link(purpose: Purpose, secret: str) -> Link:
    link = live_links(purpose).filter(digest=digest(secret)).first()
    if link is None:
        raise dead_link()
    return link


def use_up(link: Link) -> None:
    """Of two people who use one link at once, the second waits here and is refused."""
    deleted, _kinds = Link.objects.filter(pk=link.pk).delete()
    if not deleted:
        raise dead_link()


def dead_link() -> NotFound:
    return NotFound(_("This link has been used, has expired or was withdrawn. Ask for a new one."))


def forget_expired_links() -> None:
    Link.objects.filter(expires_at__lte=Clock()).delete()
