"""Each row against its own checksum, and against what the last audit that passed saw."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import pgtrigger
from django.db.models import BigIntegerField, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.utils.translation import gettext as _

from lottery.activity.models import Activity
from lottery.append_only import Checksum
from lottery.internals import sql_of
from lottery.journal.models import JournalEntry
from lottery.prepared import given
from lottery.weeks.models import Lottery
from office.audit.evidence import MOST_NAMED, row
from office.books.reading import fetch

# A longer table is remembered by its count and one combined checksum.
MOST_REMEMBERED = 20_000

Baseline = dict[str, Any]

_SUMMARY = """
    max(id), count(*), bit_xor(checksum), count(*) FILTER (WHERE checksum <> due),
    count(*) FILTER (WHERE id <= %(old)s), bit_xor(checksum) FILTER (WHERE id <= %(old)s)
"""


def check_rows(lottery: Lottery, before: Baseline, now: Baseline) -> Iterator[str]:
    """Fills in `now` as it goes."""
    for model, trigger in pgtrigger.registered():
        if isinstance(trigger, Checksum):
            table = model._meta.db_table
            checksum, now[table] = trigger.sql(model, table), {}
            yield from _check_table(lottery, model, checksum, before.get(table, {}), now[table])
    if (head := before.get("head")) and not lottery.journal.filter(hash=head).exists():
        yield _(
            "The journal (%(table)s) was cut short or rebuilt: an earlier audit saw the event"
            " with hash %(head)s."
        ) % {"table": JournalEntry._meta.db_table, "head": head}
    now["head"] = lottery.journal.order_by("-n").values_list("hash", flat=True).first()


def _rows_of(model: Any, lottery: object, organisation: object) -> QuerySet[Any]:
    own = Q(**{model.lottery_path: lottery})
    if model is Activity:
        own |= Q(lottery=None, organisation=organisation)
    rows: QuerySet[Any] = model.objects.filter(own).order_by()
    return rows


@cache
def _checksums(model: Any, checksum: str) -> str:
    """To follow FROM. The ORM takes longer to write it than PostgreSQL to read a short table."""
    rows = _rows_of(model, given("lottery"), given("organisation"))
    due = RawSQL(checksum, [], BigIntegerField())
    return f"({sql_of(rows.values_list('pk', 'checksum', due))}) own (id, checksum, due)"


def _check_table(
    lottery: Lottery, model: Any, checksum: str, before: Baseline, now: Baseline
) -> Iterator[str]:
    last_old = before.get("last_id") or 0

    def select(columns: str, rest: str = "") -> list[tuple[Any, ...]]:
        query = f"SELECT {columns} FROM {_checksums(model, checksum)} {rest}"
        return fetch(query, lottery=lottery.pk, organisation=lottery.organisation_id, old=last_old)

    [(last_id, count, combined, changed, old_count, old_combined)] = select(_SUMMARY)
    now |= {"last_id": last_id, "count": count, "combined": combined}
    if count <= MOST_REMEMBERED:
        now["rows"] = select("id, checksum") if count else []
    if changed:
        for (pk,) in select("id", f"WHERE checksum <> due ORDER BY id LIMIT {MOST_NAMED}"):
            yield _("%s was changed, or added, with the triggers off.") % row(model, pk)
    if before and (old_count, old_combined) != (before["count"], before["combined"]):
        rows = _rows_of(model, lottery, lottery.organisation_id)
        yield from _lost(rows.filter(pk__lte=last_old), before, old_count)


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
