"""Weeks as a buyer reads them: which tickets were drawn, what they turned and what they won."""

from dataclasses import dataclass
from datetime import date

from django.utils.translation import gettext_lazy as _

from draws.night.models import Claim
from draws.prizes.models import Kind
from draws.results.tonight import awards_so_far, jackpot_prize
from lottery.journal.state import WeekRecord
from lottery.journal.store import record_of
from lottery.lifecycle.nights import day_held
from lottery.weeks.models import Week

FORFEITS = {
    "unclaimed": _("Not claimed in time"),
    "ineligible": _("Its holder may not play"),
    "envelope_taken": _("Its envelope was already open"),
}


@dataclass(frozen=True)
class Turn:
    ticket: str
    envelope: int | None
    card: str | None
    forfeit: str
    # Only with the winner's consent.
    winner: str
    prizes: list[tuple[str, int]]
    runner_up: bool = False


@dataclass(frozen=True)
class Result:
    week: Week
    record: WeekRecord
    turns: list[Turn]

    @property
    def day(self) -> date | None:
        return day_held(self.week)

    @property
    def rolls_over_at(self) -> int:
        """As the headline gives it: never less than a winner is guaranteed."""
        return max(self.record.shares.jackpot, jackpot_prize(self.week))

    @property
    def won_from(self) -> int | None:
        return won_from(self.record)


def won_from(record: WeekRecord) -> int | None:
    """The pot, where its winner took only part."""
    pot = record.split.pot
    return pot if record.settled and record.won and pot > record.shares.jackpot else None


def day_drawn(week: Week) -> date | None:
    """None until its draw begins, since a sealed night may yet be postponed."""
    record = record_of(week)
    return day_held(week) if record and (record.attempts or record.settled) else None


def results_of(weeks: list[Week]) -> list[Result]:
    """Of those weeks that have been sealed."""
    consenting = Claim.objects.filter(week__in=weeks, may_publish=True)
    names = {(w, n): name for w, n, name in consenting.values_list("week", "attempt", "name")}
    return [
        Result(week, record, _turns(week, record, names))
        for week in weeks
        if (record := record_of(week))
    ]


def _turns(week: Week, record: WeekRecord, names: dict[tuple[int, int], str]) -> list[Turn]:
    awards = awards_so_far(record)
    return [
        Turn(
            ticket=f"{attempt.shown_series} {printed}".strip() if attempt.ticket else "",
            envelope=attempt.envelope,
            card=attempt.card,
            forfeit=str(FORFEITS.get(attempt.forfeit or "", "")),
            winner="" if attempt.forfeit else names.get((week.pk, n), ""),
            prizes=[
                (str(Kind(award.kind).label), award.amount)
                for award in awards
                if award.attempt == n
            ],
            runner_up=attempt.runner_up,
        )
        for n, (attempt, printed) in enumerate(zip(record.attempts, week.numbers, strict=True), 1)
    ]
