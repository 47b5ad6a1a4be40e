"""What the holder of a drawn ticket has won, and how long they have."""

from dataclasses import dataclass
from datetime import date, datetime

from draws.prizes.models import Kind, PrizeStatus
from draws.prizes.services import held_until
from draws.results.tonight import awards_before_the_card, awards_so_far, jackpot_prize
from lottery.journal.store import sealed_record
from lottery.weeks.models import Week, WeekState


@dataclass(frozen=True, kw_only=True)
class Winnings:
    prizes: list[tuple[Kind, int]]
    card: str | None
    # What the target would pay this ticket, until its card is turned.
    plays_for: int | None
    claim_by: datetime | None
    collect_by: date | None
    is_paid: bool
    has_lapsed: bool
    is_final: bool
    runner_up: bool = False
    is_clock_stopped: bool = False

    @property
    def total(self) -> int:
        return sum(amount for _kind, amount in self.prizes)


def winnings(week: Week, attempt: int) -> Winnings:
    sealed = sealed_record(week)
    turn = sealed.attempts[attempt - 1]
    in_play = not (turn.card or turn.runner_up or turn.forfeit or sealed.settled)
    awards = awards_before_the_card(sealed) if in_play else awards_so_far(sealed)
    prizes = [(Kind(a.kind), a.amount) for a in awards if a.attempt == attempt]
    rows = list(week.prizes.filter(attempt=attempt, amount__gt=0))
    owed = [prize for prize in rows if prize.owed]
    is_called = week.state == WeekState.DRAWN and attempt == len(sealed.attempts)
    return Winnings(
        prizes=prizes,
        card=turn.card,
        plays_for=jackpot_prize(week, absent=turn.absent) if in_play else None,
        claim_by=week.running_claim_by if is_called else None,
        collect_by=held_until(owed[0]) if owed else None,
        is_paid=sealed.imported or (bool(rows) and all(p.status == PrizeStatus.PAID for p in rows)),
        has_lapsed=any(prize.status == PrizeStatus.FORFEITED for prize in rows),
        is_final=sealed.settled,
        runner_up=turn.runner_up,
        is_clock_stopped=is_called and week.claim_by != week.running_claim_by,
    )
