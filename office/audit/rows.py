"""Each row against its own checksum, and against what the last audit that passed saw."""

from collections.abc import Iterator
from typing import Any

import pgtrigger
from django.contrib.postgres.aggregates import BitXor
from django.db.models import BigIntegerField, Count, Max, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.utils.translation import gettext as _

from lottery.activity.models import Activity
from lottery.append_only import Checksum
from lottery.journal.models import JournalEntry
from lottery.weeks.models import Lottery
from office.audit.evidence import MOST_NAMED, row

# A longer table is remembered by its count and one combined checksum.
MOST_REMEMBERED = 20_000

Baseline = dict[str, Any]


def check_rows(lottery: Lottery, before: Baseline, now: Baseline) -> Iterator[str]:
    """Fills in `now` as it goes."""
    for model, trigger in pgtrigger.registered():
        if isinstance(trigger, Checksum):
            table, rows = model._meta.db_table, _rows_of(model, lottery)
            due = RawSQL(trigger.sql(model, table), [], BigIntegerField())
            now[table] = {}
            yield from _check_table(rows, ~Q(checksum=due), before.get(table, {}), now[table])
    if (head := before.get("head")) and not lottery.journal.filter(hash=head).exists():
        yield _(
            "The journal (%(table)s) was cut short or rebuilt: an earlier audit saw the event"
            " with hash %(head)s."
        ) % {"table": JournalEntry._meta.db_table, "head": head}
    now["head"] = lottery.journal.order_by("-n").values_list("hash", flat=True).first()


def _rows_of(model: Any, lottery: Lottery) -> QuerySet[Any]:
    own = Q(**{model.lottery_path: lottery})
    if model is Activity:
        own |= Q(lottery=None, organisation=lottery.organisation_id)
    rows: QuerySet[Any] = model.objects.filter(own).order_by()
    return rows


def _check_table(rows: QuerySet[Any], changed: Q, before: Baseline, now: Baseline) -> Iterator[str]:
    old = Q(pk__lte=before.get("last_id") or 0)
    found = rows.aggregate(
        last_id=Max("pk"),
        count=Count("pk"),
        combined=BitXor("checksum"),
        changed=Count("pk", filter=changed),
        old_count=Count("pk", filter=old),
        old_combined=BitXor("checksum", filter=old),
    )
    now |= {name: found[name] for name in ("last_id", "count", "combined")}
    if found["count"] <= MOST_REMEMBERED:
        now["rows"] = list(rows.values_list("pk", "checksum"))
    if found["changed"]:
        for pk in rows.filter(changed).order_by("pk").values_list("pk", flat=True)[:MOST_NAMED]:
            yield _("%s was changed, or added, with the triggers off.") % row(rows.model, pk)
    if before and (found["old_count"], found["old_combined"]) != (
        before["count"],
        before["combined"],
    ):
        yield from _lost(rows.filter(old), before, found["old_count"])


def _lost(rows: QuerySet[Any], before: Baseline, count: int) -> Iterator[str]:
    if "rows" in before:
        standing = dict(rows.values_list("pk", "checksum"))
        lost = [pk for pk, checksum in before["rows"] if standing.get(pk) != checksum]
        for pk in lost[:MOST_NAMED]:
            what = _("%s was rewritten") if pk in standing else _("%s was deleted")
            yield _("%s since an earlier audit.") % (what % row(rows.model, pk))
    # More rows than before only means that one committed while that audit ran.
    elif count <= before["count"]:
        yield _(
            "%(table)s no longer holds the rows up to %(last)d that an earlier audit saw:"
            " %(gone)d are gone, and others may be rewritten."
        ) % {
            "table": rows.model._meta.db_table,
            "last": before["last_id"],
            "gone": before["count"] - count,
        }
