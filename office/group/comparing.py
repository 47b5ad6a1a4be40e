"""An organisation's lotteries side by side, from running totals and the stored counts."""

from collections import defaultdict
from dataclasses import dataclass

from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation, Role
from lottery.journal.store import record_of, shares_of
from lottery.weeks.models import Lottery, Week, WeekState
from lottery.weeks.reach import latest_games, lotteries_in
from office.books.reading import one_moment
from office.counts.pace import Pace, pace_of, raised


@dataclass(frozen=True)
class Row:
    lottery: Lottery
    week: int
    # These two are nothing once a game has ended.
    this_week: int
    jackpot: int
    pace: Pace | None
    # Of the weeks that have been drawn, which is fair to a lottery that began later.
    average: int | None
    sales: int
    raised: int


@dataclass(frozen=True)
class Group:
    """Money in different currencies is never added up or ranked."""

    rows: list[Row]

    @property
    def venue(self) -> Lottery:
        return self.rows[0].lottery

    @property
    def totals(self) -> dict[str, int]:
        names = ("this_week", "sales", "raised", "jackpot")
        return {name: sum(getattr(row, name) for row in self.rows) for name in names}


def compare(
    *, organisation: Organisation, by: Actor, earlier: bool = False, order: str = "name"
) -> list[Group]:
    """Each lottery's latest game, or with `earlier` every game. Figures come largest first."""
    by.require_role(Role.AUDITOR, organisation)
    games = (lotteries_in if earlier else latest_games)(organisation, by.reach)
    rows = sorted(map(_row, games), key=lambda row: (row.lottery.name.casefold(), -row.lottery.pk))
    if order != "name":
        rows.sort(key=lambda row: -(getattr(row, order) or 0))
    in_currency = defaultdict(list)
    for row in rows:
        in_currency[row.lottery.currency_code].append(row)
    return [Group(in_currency[code]) for code in sorted(in_currency)]


def _row(lottery: Lottery) -> Row:
    with one_moment(lottery):
        week, weeks = lottery.latest_week(), list(lottery.weeks.all())
        drawn = [each.sales for each in weeks if each.state == WeekState.SETTLED and _counts(each)]
        return Row(
            lottery=lottery,
            week=week.number,
            this_week=0 if lottery.has_ended else week.sales,
            jackpot=0 if lottery.has_ended else shares_of(week).pot,
            pace=pace_of(week),
            average=sum(drawn) // len(drawn) if drawn else None,
            sales=sum(each.sales for each in weeks),
            raised=raised(week),
        )


def _counts(week: Week) -> bool:
    """An opening position stands for weeks whose sales nobody gave."""
    return bool(week.sales) or not ((record := record_of(week)) and record.imported)
