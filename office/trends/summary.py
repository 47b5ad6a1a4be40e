"""How a lottery is going, for its page, its API route and the board's sheet."""

from dataclasses import dataclass

from lottery.journal.books import Books, read_books
from lottery.weeks.models import Lottery, Week, WeekState
from office.counts.buyers import Buyers, Census
from office.counts.pace import Pace, pace_of
from office.counts.slices import Slice, Way, counted, slices


@dataclass(frozen=True)
class Summary:
    books: Books
    pace: Pace | None
    weeks: list[Week]
    # Of the week that was asked for, or of all.
    sales_by: dict[Way, list[Slice]]
    brought_in: int
    buyers: list[Buyers]
    buyers_are_behind: bool


def summarise(lottery: Lottery, week: int | None = None) -> Summary:
    """Call it on one snapshot."""
    books, cells, census = read_books(lottery), counted(lottery, week), Census(lottery)
    sales_by = {way: slices(lottery, cells, way) for way in Way}
    sold = lottery.week(week).sales if week else books.sales
    return Summary(
        books=books,
        pace=pace_of(lottery.latest_week()),
        weeks=list(lottery.weeks.exclude(state=WeekState.CANCELLED).order_by("number")),
        sales_by=sales_by,
        brought_in=sold - sum(each.amount for each in sales_by[Way.CHANNEL]),
        buyers=census.shown(),
        buyers_are_behind=census.is_behind,
    )
