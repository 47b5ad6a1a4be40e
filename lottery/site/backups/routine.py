"""When the app backs itself up: after each draw, after money is handled, and once a night."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Max

from lottery import clock
from lottery.activity.models import Activity
from lottery.health.models import Pulse
from lottery.site.backups import encryption, shelf, wording
from lottery.site.folder import DataFolder
from lottery.sweeps import alone_at
from lottery.weeks.models import Lottery, Week, WeekState

NIGHT_ENDS_AT = timedelta(hours=3)
# A restore that forgot one of these would owe it again, so each gets a backup at once.
NEVER_TWICE = ("prize_paid", "refunded", "report_filed")
# These come in runs at the end of a night, and share one backup.
BOOKKEEPING = (
    *("cash_counted", "cash_signed", "cash_up_undone", "deposited", "deposit_undone"),
    *("money_recorded", "money_reversed", "corrected", "payout_reversed", "prize_recovered"),
)
BOOKKEEPING_WAITS = timedelta(minutes=10)


def sweep() -> None:
    with alone_at("chase-the-ace backups") as alone:
        if not alone:
            return
        _encrypt_plain()
        last = Pulse.objects.filter(name="backup").first() or Pulse()
        if last.at and _weeks_settled() != last.weeks_settled:
            back_up("draw")
        elif last.at is None or _night_of(last.at) != _night_of(clock.now()):
            back_up("nightly")
        elif _money_was_handled(last.last_action, waited=clock.now() - last.at):
            back_up("money")
        else:
            _copy()


def back_up(reason: str) -> str:
    """Says what went wrong, if anything did. The staff pages then say so too."""
    # Read first, so that a draw which ends during the backup gets one of its own.
    newest = Activity.objects.aggregate(pk=Max("pk", default=0))["pk"]
    before = {"at": clock.now(), "weeks_settled": _weeks_settled(), "last_action": newest}
    try:
        shelf.add(reason)
    except OSError as error:
        _note("backup", problem=_cause(error))
        return wording.disk_cause(_cause(error))
    _note("backup", problem="", **before)
    _copy()
    return ""


def local_venue() -> Lottery:
    """An installation has no time zone of its own, so it takes its newest lottery's."""
    newest = (
        Lottery.objects.filter(practice_of=None).order_by("organisation__is_demo", "-pk").first()
    )
    return newest or Lottery(time_zone="UTC")


def _encrypt_plain() -> None:
    problem = ""
    if key := encryption.key_in_use():
        for folder in filter(None, (DataFolder.chosen().backups, settings.BACKUP_COPY_DIR)):
            try:
                shelf.encrypt_plain(folder, key)
            except OSError as error:
                problem = f"{_cause(error)} ({folder})"
    _note("backup-encrypt", problem=problem)


def _copy() -> None:
    problem = ""
    if settings.BACKUP_COPY_DIR:
        try:
            shelf.copy_newest(settings.BACKUP_COPY_DIR)
        except OSError as error:
            problem = f"{_cause(error)} ({settings.BACKUP_COPY_DIR})"
    _note("backup-copy", problem=problem)


def _note(name: str, **facts: object) -> None:
    Pulse.objects.update_or_create(name=name, defaults=facts)


def _cause(error: OSError) -> str:
    return error.strerror or type(error).__name__


def _weeks_settled() -> int:
    return Week.objects.filter(state=WeekState.SETTLED, lottery__practice_of=None).count()


def _money_was_handled(after: int, *, waited: timedelta) -> bool:
    actions = NEVER_TWICE + (BOOKKEEPING if waited >= BOOKKEEPING_WAITS else ())
    real = Activity.objects.filter(lottery__practice_of=None)
    return real.filter(pk__gt=after, action__in=actions).exists()


def _night_of(moment: datetime) -> object:
    return (moment.astimezone(local_venue().zone) - NIGHT_ENDS_AT).date()
