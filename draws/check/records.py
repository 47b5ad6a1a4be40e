"""What the database knows of some numbers. A full hall asks at once, so this is plain SQL."""

from collections.abc import Sequence

from django.db import connection

from draws.check.findings import Finding, as_sold, imported_winners, uncovered
from draws.check.typed import Wanted
from lottery.journal.store import state_of
from lottery.rules.entries import APP_SERIES, SLIP_SERIES
from lottery.weeks.models import Lottery
from tickets.sales.models import Sale

# These conditions are those of the index behind `no_ticket_twice`. Slips have no numbers to type.
_SALES = f"""
FROM tickets_sale s JOIN lottery_week w ON w.id = s.week_id
WHERE int8range(first, last, '[]') && %s::int8multirange AND s.lottery_id = %s
    AND NOT status = 'superseded' AND series <> '{SLIP_SERIES}'
"""
_EACH = f"SELECT series, first, last, digits, w.number, status {_SALES}"
_JOINED = f"""
SELECT series, lower(run), upper(run) - 1, digits, number, status FROM (
    SELECT series, digits, w.number, status, unnest(range_agg(int8range(first, last, '[]'))) run
    {_SALES} GROUP BY series, digits, w.number, status
) runs
"""


def on_record(lottery: Lottery, wanted: Sequence[Wanted]) -> list[Finding]:
    """Runs in any series that hold some of these numbers, before they are judged."""
    spans = ",".join(f"[{run.first},{run.last}]" for run in wanted)
    singles = all(run.first == run.last for run in wanted)
    with connection.cursor() as cursor:
        cursor.execute(_EACH if singles else _JOINED, [f"{{{spans}}}", lottery.pk])
        found = [as_sold(*row) for row in cursor.fetchall()]
    for run in imported_winners(state_of(lottery)):
        found += uncovered(run, (other for other in found if other.series == run.series))
    return found


def known_series(lottery: Lottery) -> set[str]:
    state = state_of(lottery)
    sealed = {series for week in state.weeks for series in week.entries.series}
    return {APP_SERIES, *sealed, *(run.series for run in imported_winners(state))}


def run_of(sale: Sale) -> Finding:
    return as_sold(sale.series, sale.first, sale.last, sale.digits, sale.week.number, sale.status)
