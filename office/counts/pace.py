"""This week's sales against last week's at the same point, and the amount raised."""

from dataclasses import dataclass
from datetime import datetime

from lottery import clock
from lottery.journal.store import record_of, shares_of
from lottery.ledger.models import Account
from lottery.ledger.postings import balances
from lottery.weeks.models import UNSEALED, Week
from office.books.reading import fetch
from office.counts.sales import is_current, with_counts
from tickets.rolls.models import Tally
from tickets.rolls.outstanding import uncounted_paper

HOUR = 3600

# A sale that corrects another was made when that one was.
_TIMED = """(
    SELECT id, amount, least(sold_at, first_sold_at) AS at FROM tickets_sale LEFT JOIN (
        SELECT series, first, min(sold_at) AS first_sold_at FROM tickets_sale
        WHERE lottery_id = %(lottery)s AND status = 'superseded' AND week_id + 0 = %(week)s
        GROUP BY 1, 2
    ) corrected USING (series, first)
    WHERE week_id = %(week)s AND id BETWEEN %(low)s AND %(high)s AND status = 'sold'
) sales"""
_HOURS = f"""
    SELECT floor(date_part('epoch', at) / {HOUR})::bigint, min(id), max(id), sum(amount)::bigint
    FROM {_TIMED} GROUP BY 1 ORDER BY 1
"""
_BETWEEN = f"""
    SELECT coalesce(sum(amount), 0)::bigint FROM {_TIMED}
    WHERE at >= to_timestamp(%(since)s) AND at <= %(until)s
"""


@dataclass(frozen=True)
class Pace:
    week: int
    sales: int
    # Last week's. They are the same once this week's sales have closed.
    by_this_point: int
    in_all: int

    @property
    def ahead(self) -> int:
        return self.sales - self.by_this_point

    @property
    def gap(self) -> int:
        return abs(self.ahead)


def raised(week: Week) -> int:
    """The beneficiaries' share before expenses, as in the books. `week` is the latest."""
    unsplit = shares_of(week).beneficiary if week.state in UNSEALED else 0
    return unsplit - balances(week.lottery, Account.BENEFICIARY)[Account.BENEFICIARY]


def pace_of(week: Week) -> Pace | None:
    """None where there is nothing to compare: an imported week, or paper that isn't counted."""
    if week.number == 1 or week.lottery.has_ended:
        return None
    last = with_counts(week.lottery.weeks.filter(number=week.number - 1)).first()
    if last is None or not (record := record_of(last)) or record.imported:
        return None
    now = clock.now()
    if not week.is_selling(now):
        whole = Pace(week.number, week.sales, last.sales, last.sales)
        return None if week.state in UNSEALED and any(uncounted_paper(week)) else whole
    # Sales gather before a draw, so the point is as long before it, where both times are known.
    if week.draws_at and last.draws_at:
        point = now - (week.draws_at - last.draws_at)
    else:
        point = now - (week.opened_at - last.opened_at)
    if _paper_misleads(week, last, point):
        return None
    hours = last.counted.hours if is_current(last) else None
    if hours is None:
        sold = _sold(last, 0, last.last_sale, 0, point)
    else:
        this = int(point.timestamp() // HOUR)
        sold = sum(
            amount if hour < this else _sold(last, low, high, hour * HOUR, point)
            for hour, low, high, amount in hours
            if hour <= this
        )
    return Pace(week.number, week.sales, sold, last.sales)


def _paper_misleads(week: Week, last: Week, point: datetime) -> bool:
    """Paper is dated by its count, so one week may have it in by this point and the other not."""
    paper = Tally.objects.filter(undone=False, takings__gt=0)
    times = list(paper.filter(week=last).values_list("at", flat=True))
    if any(at > point for at in times):
        return not week.sales or min(times) <= point or paper.filter(week=week).exists()
    return bool(times) and any(uncounted_paper(week))


def count_hours(week: Week, through: int) -> list[list[int]]:
    """Each hour's number, first and last sale, and amount."""
    rows = fetch(_HOURS, lottery=week.lottery_id, week=week.pk, low=0, high=through)
    return [list(row) for row in rows]


def _sold(week: Week, low: int, high: int, since: int, until: datetime) -> int:
    which = {"lottery": week.lottery_id, "week": week.pk, "low": low, "high": high}
    return int(fetch(_BETWEEN, **which, since=since, until=until)[0][0])
