"""The sales against their postings, their ticket numbers and each week's seal."""

from collections.abc import Iterator
from itertools import pairwise, zip_longest

from django.db.models import Q
from django.utils.translation import gettext as _

from draws.audit.evidence import MOST_NAMED, Evidence, Run, row
from draws.books.reading import fetch
from lottery.ledger.models import Line, Posting
from lottery.rules.entries import APP_SERIES, Entries, Range
from tickets.sales.models import Sale, SaleStatus, Withdrawal

# Everything that names a posting, gathered under it in one pass. `takings` is what its lines put
# into that account, less what its sales and withdrawals say that they should.
_UNSOUND_POSTINGS = """
    SELECT id, sum(postings), sum(lines), sum(balance), sum(takings), min(week) = max(week),
        bool_or(is_sale) AND NOT bool_or(explained)
    FROM (
        SELECT id, 1 AS postings, line_count::int AS lines, 0::bigint AS balance,
            0::bigint AS takings, coalesce(week, 0) AS week, kind = 'sale' AS is_sale,
            false AS explained
        FROM lottery_posting WHERE lottery_id = %(lottery)s
        UNION ALL
        SELECT posting_id, 0, -1, amount, CASE account WHEN 'takings' THEN amount ELSE 0 END,
            coalesce(week, 0), false, false
        FROM lottery_line WHERE lottery_id = %(lottery)s
        UNION ALL
        SELECT posting_id, 0, 0, 0, amount, w.number, true, true
        FROM tickets_sale s LEFT JOIN lottery_week w ON w.id = week_id
        WHERE s.lottery_id = %(lottery)s AND posting_id IS NOT NULL
        UNION ALL
        SELECT x.posting_id, 0, 0, 0, -amount, NULL, true, true
        FROM tickets_withdrawal x JOIN tickets_sale s ON s.id = sale_id
        WHERE lottery_id = %(lottery)s AND x.posting_id IS NOT NULL
    ) parts
    GROUP BY id
    HAVING sum(postings) <> 1 OR sum(lines) <> 0 OR sum(balance) <> 0 OR min(week) <> max(week)
        OR bool_or(is_sale) AND (sum(takings) <> 0 OR NOT bool_or(explained))
    ORDER BY id LIMIT %(most)s
"""


def check_postings(evidence: Evidence) -> Iterator[str]:
    unsound = fetch(_UNSOUND_POSTINGS, lottery=evidence.lottery.pk, most=MOST_NAMED)
    for pk, exists, short, balance, takings, one_week, unexplained in unsound:
        if not exists:
            fault = _("is missing")
        elif short:
            fault = _("has lost a line") if short > 0 else _("has gained a line")
        elif balance:
            fault = _("is out of balance by %s") % evidence.money(int(balance))
        elif unexplained:
            fault = _("is for a sale, or a void, that is missing")
        elif not one_week:
            fault = _("isn't in the same week as its lines and its sale")
        else:
            fault = _("differs from its sale by %s") % evidence.money(abs(int(takings)))
        related = [
            row(other)
            for model in (Line, Sale, Withdrawal)
            for other in model.objects.filter(posting=pk).order_by("pk")[:10]
        ]
        said = f"{row(Posting, pk)} {fault}."
        yield f"{said} {_('See %s.') % ', '.join(related)}" if related else said


def check_statuses(evidence: Evidence) -> Iterator[str]:
    """A sale's status is the one thing about it that may change, so it has no checksum."""
    sales, stands = evidence.lottery.sales, Q(status=SaleStatus.SOLD)
    unposted = Q(withdrawal__posting=None, amount__gt=0)
    faults = {
        _("%(row)s (%(sale)s) is marked “%(status)s”, but nobody withdrew it."): sales.exclude(
            status__in=(SaleStatus.SOLD, SaleStatus.REFUNDED)
        ).filter(withdrawal=None),
        _("%(row)s (%(sale)s) is marked “%(status)s”, which its withdrawal doesn't match."): (
            sales.filter(stands | unposted, withdrawal__isnull=False)
        ),
        _("%(row)s (%(sale)s) took money, but has no posting."): sales.filter(
            posting=None, amount__gt=0
        ),
    }
    for words, found in faults.items():
        for sale in sorted(found[:MOST_NAMED], key=lambda sale: sale.pk):
            yield words % {"row": row(sale), "sale": sale, "status": sale.status}


def check_numbers(evidence: Evidence) -> Iterator[str]:
    """No number is held twice, and none of the app's own is skipped."""
    weeks = {week.pk for week in evidence.weeks}
    for run in (run for run in evidence.runs if run.week_id not in weeks):
        yield _("%s is in a week that this lottery doesn't have.") % row(Sale, run.first_sale)
    start = Run(0, "", APP_SERIES, 0, 0, 0, 0, 0)
    held = [run for run in evidence.runs if run.status != SaleStatus.SUPERSEDED]
    for one, next_one in pairwise(sorted([start, *held], key=lambda run: run.tickets)):
        if one.series != next_one.series:
            continue
        if next_one.first <= one.last:
            twice = Range(one.series, next_one.first, min(one.last, next_one.last))
            yield _("Tickets %s were sold twice.") % _spelt(twice) + _holders(evidence, twice)
        elif one.series == APP_SERIES and next_one.first > one.last + 1:
            yield _("The sale of tickets %(tickets)s, before %(row)s, is missing.") % {
                "tickets": _spelt(Range(APP_SERIES, one.last + 1, next_one.first - 1)),
                "row": row(Sale, next_one.first_sale),
            }


def check_seals(evidence: Evidence) -> Iterator[str]:
    for week in evidence.weeks:
        sealed = evidence.state.week(week.number)
        if sealed is None:
            continue
        runs = evidence.runs_in(week, SaleStatus.SOLD)
        sales, due = sum(run.amount for run in runs), 0 if sealed.imported else sealed.sales
        if sales != due:
            yield _("Week %(week)d's sales come to %(sales)s, but its seal says %(sealed)s.") % {
                "week": week.number,
                "sales": evidence.money(sales),
                "sealed": evidence.money(due),
            }
        if odd := _first_difference(Entries.merged(run.tickets for run in runs), sealed.entries):
            said = _("Week %(week)d's sales and its seal disagree about ticket %(ticket)s.")
            yield said % {"week": week.number, "ticket": _spelt(odd)} + _holders(evidence, odd)


def _first_difference(one: Entries, other: Entries) -> Range | None:
    for ours, theirs in zip_longest(one.ranges, other.ranges):
        if ours != theirs:
            low = min(run for run in (ours, theirs) if run)
            number = low.last + 1 if ours and theirs and ours[:2] == theirs[:2] else low.first
            return Range(low.series, number, number)
    return None


def _spelt(run: Range) -> str:
    return f"{run.series} {run.first}" + (f"–{run.last}" if run.size > 1 else "")


def _holders(evidence: Evidence, run: Range) -> str:
    sales = evidence.lottery.sales.filter(
        series=run.series, first__lte=run.last, last__gte=run.first
    )
    rows = [row(sale) for sale in sales[:5]]
    return " " + _("See %s.") % ", ".join(rows) if rows else ""
