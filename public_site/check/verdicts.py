"""Findings as the check page and the receipt show them, and the feed that keeps them fresh."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from django.utils.html import json_script

from draws.results.snapshot import recent_weeks, time_read
from draws.results.tonight import is_face_down, turns_at
from lottery import formats
from lottery.journal.state import DAWN
from lottery.journal.store import record_of, state_of
from lottery.rules.entries import APP_SERIES
from lottery.web.access import find_lottery
from lottery.web.sharing import shared_when_busy
from lottery.weeks.models import FINISHED, Lottery, Week
from public_site.check.findings import Finding, Result
from public_site.check.records import series_names
from public_site.check.winnings import Winnings, winnings
from public_site.page.results import day_drawn
from tickets.sales.models import Withdrawal

MOST_SHOWN = 50
RECENT_WITHDRAWALS = 20


@dataclass(frozen=True)
class Verdict:
    result: Result
    runs: Sequence[object]
    count: int
    left_out: int
    week: Week | None
    won: Winnings | None
    # Of the first and the last of its draws that have been held.
    days: Sequence[str] = ()


def verdicts(lottery: Lottery, findings: Sequence[Finding]) -> list[Verdict]:
    """One for each drawn ticket, and one for each other result. The findings are in order."""
    shown = []
    for _kind, group in groupby(as_named(lottery, findings), _kind_of):
        runs = list(group)
        result, attempt, week = runs[0].result, runs[0].attempt, _week_of(lottery, runs[0])
        won = winnings(week, attempt) if week and attempt and result == Result.DRAWN else None
        count, left_out = sum(run.size for run in runs), max(len(runs) - MOST_SHOWN, 0)
        days = days_drawn(lottery, runs)
        shown.append(Verdict(result, runs[:MOST_SHOWN], count, left_out, week, won, days))
    return shown


def days_drawn(lottery: Lottery, runs: Sequence[Finding]) -> list[str]:
    sealed = sorted({run.week for run in runs if run.week and state_of(lottery).week(run.week)})
    ends = sealed[:1] + sealed[1:][-1:]
    key = ("days drawn", lottery.pk, lottery.events)
    days = shared_when_busy(key, partial(_every_day, lottery)) if ends else {}
    return [formats.day(day, lottery) for number in ends if (day := days.get(number))]


def _every_day(lottery: Lottery) -> dict[int, date | None]:
    return {week.number: day_drawn(week) for week in lottery.weeks.all()}


def _week_of(lottery: Lottery, run: Finding) -> Week | None:
    """Most of a crowd is waiting, and needs only the time of the draw."""
    if run.week and run.result == Result.WAITING:
        return shared_when_busy(("week", lottery.pk, run.week), partial(lottery.week, run.week))
    return lottery.week(run.week) if run.week and run.result == Result.DRAWN else None


def as_named(lottery: Lottery, findings: Sequence[Finding]) -> list[Finding]:
    """With each series as it is written on its roll."""
    names = series_names(lottery) if any(run.series != APP_SERIES for run in findings) else {}
    return [run._replace(series=names.get(run.series, run.series)) for run in findings]


def _kind_of(run: Finding) -> object:
    return (
        run if run.result == Result.DRAWN else (run.result, run.refunded, run.replaced, run.paper)
    )


class News(NamedTuple):
    body: dict[str, Any]
    # How long the journal was when it was read.
    events: int
    # By `time.monotonic`, once it had been read.
    read_at: float = 0
    # The same moment by the database's clock.
    time: datetime = DAWN


def ticket_news(slug: str) -> dict[str, Any]:
    return _read_news(slug).body


def _read_news(slug: str) -> News:
    """All that can change a verdict. A sale isn't in it, so selling wakes no phone."""
    weeks = recent_weeks(slug, 2)
    withdrawals = Withdrawal.objects.filter(sale__lottery=weeks[0].lottery).order_by("-pk")
    withdrawn = withdrawals.values_list("sale__series", "sale__first", "sale__last")
    body = {
        "weeks": [[week.number, week.state in FINISHED, week.draws_at] for week in weeks],
        "tickets": [*withdrawn[:RECENT_WITHDRAWALS], *(row for w in weeks for row in _drawn(w))],
        "turns_at": turns_at(state_of(weeks[0].lottery).latest),
    }
    return News(body, weeks[0].lottery.events, time.monotonic(), time_read(weeks))


def _drawn(week: Week) -> list[list[object]]:
    sealed = record_of(week)
    return [
        [
            series,
            number,
            number,
            turn.forfeit,
            turn.card,
            turn.absent,
            week.running_claim_by,
            week.state in FINISHED,
        ]
        for turn in (sealed.attempts if sealed else ())
        if turn.ticket
        for series, number in [turn.ticket]
    ]


def news_so_far(slug: str) -> News:
    """For a page to start from. Read it before the page's own facts, so that nothing is missed."""
    return shared_when_busy(("ticket news", slug), partial(_read_news, slug))


def no_older_than(news: News, lottery: Lottery) -> Lottery:
    """The journal's state comes with the lottery's row."""
    return find_lottery(lottery.slug) if lottery.events < news.events else lottery


def gives_card_away(lottery: Lottery, findings: Sequence[Finding], news: News) -> bool:
    """Whether these tickets are of a week whose card is still face down on the TV."""
    latest = state_of(lottery).latest
    ours = latest is not None and any(run.week == latest.number for run in findings)
    return ours and is_face_down(latest, news.time)


def watch_script(findings: Sequence[Finding], news: News) -> str:
    """The runs whose verdict a live page should follow, if any, and the news to start from."""
    runs = [[run.series, run.first, run.last, run.week] for run in findings if run.week][:200]
    return json_script({"runs": runs, "news": news.body}, "watch") if runs else ""
