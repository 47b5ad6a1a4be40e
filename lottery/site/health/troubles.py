"""What needs someone's attention, in words that say what to do."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from babel.dates import format_timedelta
from django.conf import settings
from django.db.models.functions import Greatest
from django.utils.translation import get_language, to_locale
from django.utils.translation import gettext as _

from lottery import clock
from lottery.health import disk
from lottery.health.models import Pulse
from lottery.outbox.allowance import is_refused
from lottery.outbox.mail import is_stuck
from lottery.site.backups.wording import disk_cause
from lottery.site.options import store

KINDS = ("worker", "clock", "disk", "mail", "backup", "settings")
WORKER_SILENCE = timedelta(seconds=90)
CLOCK_SLACK = timedelta(minutes=2)
OLD_BACKUP = timedelta(hours=36)
LOW_DISK_MEGABYTES = 300


@dataclass(frozen=True)
class Trouble:
    kind: str
    words: str

    @property
    def concerns_everyone(self) -> bool:
        """The rest are for managers: a seller can do nothing about them."""
        return self.kind in ("worker", "clock", "disk")


def note_worker() -> None:
    Pulse.objects.update_or_create(name="worker", defaults={"at": clock.Clock()})
    # The latest time ever seen, which shows a clock that has gone back.
    Pulse.objects.get_or_create(name="clock")
    Pulse.objects.filter(name="clock").update(at=Greatest("at", clock.Clock()))


def accept_clock() -> None:
    Pulse.objects.filter(name="clock").update(at=clock.Clock())


def current() -> list[Trouble]:
    now = clock.now()
    names = ("worker", "clock", "backup", "backup-copy", "backup-encrypt")
    pulses = {name: Pulse(name) for name in names}
    pulses |= Pulse.objects.in_bulk()
    found = {
        "worker": _worker(pulses["worker"], now),
        "clock": _clock(pulses["clock"], now),
        "disk": _disk(),
        "mail": _mail(),
        "backup": _backups(pulses["backup"], pulses["backup-copy"], pulses["backup-encrypt"], now),
        "settings": _settings(),
    }
    return [Trouble(kind, words) for kind in KINDS for words in found[kind]]


def at_start() -> list[Trouble]:
    """Old backups and waiting mail are about to be seen to."""
    return [trouble for trouble in current() if trouble.concerns_everyone]


def clock_words(seconds: float) -> str:
    return _(
        "This computer’s clock has gone back by %(span)s. Nothing is lost, but sales will close "
        "late until it is right. Check its date and time."
    ) % {"span": _span(timedelta(seconds=seconds))}


def _span(length: timedelta) -> str:
    return format_timedelta(length, threshold=2, locale=to_locale(get_language() or "en"))


def _worker(pulse: Pulse, now: datetime) -> Iterator[str]:
    if pulse.at is None or abs(now - pulse.at) > WORKER_SILENCE:
        yield _(
            "The background worker has stopped. Selling works, but scheduled draws, mail and "
            "backups are waiting. Restart Chase the Ace."
        )


def _clock(pulse: Pulse, now: datetime) -> Iterator[str]:
    if pulse.at and pulse.at - now > CLOCK_SLACK:
        yield clock_words((pulse.at - now).total_seconds())


def _disk() -> Iterator[str]:
    if (free := disk.free_megabytes()) < LOW_DISK_MEGABYTES:
        yield _(
            "The disk is nearly full: %(megabytes)d MB is free. When it fills, sales are refused. "
            "Free some space now."
        ) % {"megabytes": free}


def _mail() -> Iterator[str]:
    if settings.MAIL_CONFIGURED and is_refused():
        yield _(
            "The mail server is refusing mail from here, as it does at a daily limit. Mail is "
            "kept and tried again, winners’ first. The Mail page has the server’s reply."
        )
    elif settings.MAIL_CONFIGURED and is_stuck():
        yield _("Mail isn’t going out. It is kept and tried again. The Mail page says why.")


def _settings() -> Iterator[str]:
    if store.waiting():
        yield store.waiting_words()


def _backups(made: Pulse, copied: Pulse, encrypted: Pulse, now: datetime) -> Iterator[str]:
    if made.problem:
        yield _("The last backup failed: %(cause)s.") % {"cause": disk_cause(made.problem)}
    if made.at and now - made.at > OLD_BACKUP:
        yield _("The newest backup was made %(span)s ago.") % {"span": _span(now - made.at)}
    if encrypted.problem:
        yield _("Some older backups couldn’t be encrypted: %s.") % disk_cause(encrypted.problem)
    if copied.problem:
        yield _(
            "Backups aren’t reaching the second folder: %(cause)s. Is the USB stick plugged in?"
        ) % {"cause": disk_cause(copied.problem)}
