"""Storing the counts, checking them and forgetting them."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from lottery.sweeps import alone_at, carrying_on
from lottery.weeks.models import Lottery
from office.books.reading import one_moment
from office.counts.buyers import Census
from office.counts.models import BuyerCount, WeekCount
from office.counts.pace import count_hours
from office.counts.sales import count_sales, is_current, recount, tickets_in, with_counts


def keep_counts() -> None:
    """The sweep."""
    with alone_at("counting sales") as alone:
        if not alone:
            return
        for lottery in Lottery.objects.filter(practice_of=None, events__gt=0).order_by("-pk"):
            with carrying_on("Counting the sales of lottery", lottery.pk):
                count_lottery(lottery)


def count_lottery(lottery: Lottery) -> None:
    """It takes no lock. A count that is overtaken before it is saved shows as much."""
    counts = {}
    with one_moment(lottery):
        weeks = list(with_counts(lottery.weeks.all()))
        for week in weeks:
            if week.last_sale and not is_current(week):
                cells = count_sales(week, 0, week.last_sale)
                hours = count_hours(week, week.last_sale) if week in weeks[-2:] else None
                which = {"through": week.last_sale, "tickets": tickets_in(cells)}
                counts[week.pk] = which | {"cells": cells, "hours": hours}
    for week_id, fields in counts.items():
        WeekCount.objects.update_or_create(week_id=week_id, defaults=fields)
    with one_moment(lottery):
        if (census := Census(lottery)).is_current:
            return
        buyers = {"weeks": (counted := census.count()), "stamp": census.stamp(counted)}
    BuyerCount.objects.update_or_create(lottery=lottery, defaults=buyers)


def check_counts(lottery: Lottery) -> Iterator[str]:
    """For the audit. One that is merely out of date is never relied on, so it is no finding."""
    weeks = list(with_counts(lottery.weeks.all()))
    for week, cells in recount(weeks).items():
        kept = week.counted
        # Nothing reads an older week's hours.
        has_hours = kept.hours is not None and week in weeks[-2:]
        if kept.tickets == tickets_in(cells) and (
            kept.cells != cells or (has_hours and kept.hours != count_hours(week, kept.through))
        ):
            yield _("The counts of week %(week)d in %(table)s differ from its sales.") % {
                "week": week.number,
                "table": WeekCount._meta.db_table,
            }
    census = Census(lottery)
    if census.kept and census.is_current and census.kept.weeks != census.count():
        yield _("The counts of buyers in %s differ from the sales.") % BuyerCount._meta.db_table


def forget_counts(lottery: Lottery) -> None:
    WeekCount.objects.filter(week__lottery=lottery).delete()
    BuyerCount.objects.filter(lottery=lottery).delete()
