"""Running the audit and keeping its result, and rebuilding the running totals."""

from datetime import datetime, timedelta

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from lottery import clock
from lottery.accounts.actor import SYSTEM, Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import Conflict
from lottery.languages import offered
from lottery.sweeps import alone_at, carrying_on
from lottery.weeks.lock import locked
from lottery.weeks.models import Lottery
from office.audit import totals
from office.audit.checks import Examination, examine
from office.audit.models import AuditResult
from office.counts.keeping import forget_counts

# In the venue's time. A laptop that was off then is audited once it is next on.
NIGHTLY_HOUR = 4


def latest_audit(lottery: Lottery) -> AuditResult | None:
    return AuditResult.objects.filter(lottery=lottery).defer("baseline").first()


def run_audit(*, lottery: Lottery, by: Actor) -> AuditResult:
    """Call it outside any transaction, so that it reads one moment."""
    by.require(Role.MANAGER, lottery)
    # Always in English, so that a change of reader is no change in the findings.
    earlier, found = latest_audit(lottery), _examine_in(settings.LANGUAGE_CODE, lottery)
    others = dict(settings.LANGUAGES).keys() - {settings.LANGUAGE_CODE} if found.findings else ()
    translated = {language: _examine_in(language, lottery).findings for language in others}
    fields = {"at": found.at, "findings": found.findings, "mistakes": found.mistakes}
    fields |= {"translated": translated}
    fields |= {} if found.damage or found.drift else {"baseline": found.baseline}
    result, _created = AuditResult.objects.update_or_create(lottery=lottery, defaults=fields)
    if found.findings != (earlier.findings if earlier else []):
        if found.findings:
            worded = translated.get(offered(None, lottery.locale)) or found.findings
            record(lottery, "audit_failed", by=by, findings=worded[:5])
        else:
            record(lottery, "audit_passed", by=by)
    return result


def _examine_in(language: str, lottery: Lottery) -> Examination:
    with translation.override(language):
        return examine(lottery)


def run_nightly_audits() -> None:
    # One at a time, so that a long audit never ties up a second worker.
    with alone_at("nightly audits") as alone:
        if not alone:
            return
        now, audited = clock.now(), dict(AuditResult.objects.values_list("lottery", "at"))
        for lottery in Lottery.objects.filter(practice_of=None).order_by("pk"):
            with carrying_on("The audit of lottery", lottery.pk):
                if audited.get(lottery.pk, lottery.created_at) < _last_night(lottery, now):
                    run_audit(lottery=lottery, by=SYSTEM)


def _last_night(lottery: Lottery, now: datetime) -> datetime:
    local = now.astimezone(lottery.zone) - timedelta(hours=NIGHTLY_HOUR)
    return local.replace(hour=NIGHTLY_HOUR, minute=0, second=0, microsecond=0)


def rebuild_totals(*, lottery: Lottery, by: Actor) -> list[str]:
    """Put every running total back in line with the records. The answer is what was wrong."""
    by.require(Role.MANAGER, lottery)
    with locked(lottery):
        found = examine(lottery)
        if found.damage:
            detail = _("Nothing was rebuilt, because the records themselves are damaged. %s")
            raise Conflict("records_damaged", detail % found.damage[0])
        # Earlier weeks come first, so two weeks are never live at once.
        for kept, column, due in list(totals.drifts(found.evidence)):
            setattr(kept, column, due)
            kept.save(update_fields=[column] if kept.pk else None)
        if found.drift:
            forget_counts(lottery)
        for finding in found.drift:
            record(lottery, "rebuilt", by=by, finding=finding)
        return found.drift
