"""What a week's tickets play for and have won, and when the room sees its card."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from lottery.journal.state import Step, WeekRecord
from lottery.journal.store import record_of, shares_of
from lottery.rules.board import Board
from lottery.rules.forecast import chance_within
from lottery.rules.prizes import Taker
from lottery.rules.shares import Award, Play, Shares, every_runner_up, if_won, pot_parts, settle
from lottery.weeks.models import Week

# How long screens keep a card face down. It is public once recorded, so this is only a show.
SUSPENSE = timedelta(seconds=6)


class PotMoves(NamedTuple):
    """What a settled night took from the jackpot, and what the organiser added to it."""

    prizes: int = 0
    beneficiary: int = 0
    reserve: int = 0
    # The week's own share, which goes to the reserve too.
    lagging: int = 0
    top_up: int = 0


def pot_moves(record: WeekRecord) -> PotMoves:
    before, after = record.split, record.shares
    if not (record.settled and record.won) or record.opening is not None:
        return PotMoves(after.from_pot)
    parts = pot_parts(record.rules, before.pot - after.from_pot, record.plays[-1].absent)
    kept = after.reserve - before.reserve - before.lagging
    moves = PotMoves(after.from_pot, parts[Taker.BENEFICIARY], kept, before.lagging)
    return moves._replace(top_up=after.jackpot - before.jackpot + sum(moves))


def jackpot_prize(week: Week, *, absent: bool = False) -> int:
    """What the target pays in this week: with the guarantee, and only the winner's share."""
    if (record := record_of(week)) is None:
        return if_won(week.rules, shares_of(week), absent=absent).jackpot
    if not record.won:
        return if_won(record.rules, record.split, record.plays, absent=absent).jackpot
    *missed, winner = record.plays
    return _with_runners_up(record, [*missed, winner._replace(absent=absent)]).jackpot


def jackpot_odds(week: Week, board: Board, *, must_go: bool) -> int:
    """One in how many tickets wins it, from the cards that the night has still to turn."""
    record, tickets = record_of(week), max(week.tickets, 1)
    if must_go or board.is_won:
        return tickets
    cards = min(week.rules.cards_in(week.number), tickets) - (len(record.plays) if record else 0)
    return round(tickets / chance_within(board, max(cards, 1)))


def awards_so_far(record: WeekRecord) -> Sequence[Award]:
    """On a night that goes on, only those that no further ticket would lessen."""
    if record.settled or not record.plays:
        return record.shares.awards
    drawn = len(record.attempts)
    if not record.needs_a_card:
        return [a for a in _with_runners_up(record, record.plays).awards if a.attempt <= drawn]
    return _whichever(record, [], [Play(drawn + 1, "")])


def awards_before_the_card(record: WeekRecord) -> Sequence[Award]:
    """With what the ticket in play wins whatever it turns."""
    miss = Play(len(record.attempts), "", record.attempts[-1].absent)
    endings = [[miss], [miss._replace(card=record.rules.target)]]
    if record.must_go or len(record.plays) + 1 < record.rules.cards_in(record.number):
        endings.append([miss, Play(miss.attempt + 1, "")])
    return _whichever(record, *endings)


def _whichever(record: WeekRecord, *endings: list[Play]) -> list[Award]:
    """The awards that are the same however the night's cards end."""
    first, *others = (
        settle(record.rules, record.split, [*record.plays, *ending]).awards for ending in endings
    )
    sure = set(first).intersection(*others)
    return [award for award in first if award in sure]


def _with_runners_up(record: WeekRecord, plays: Sequence[Play]) -> Shares:
    """Those still to come are supposed to claim, since the pot may be what pays them."""
    placed = list(record.tally.runners_up)
    if record.imported or not record.settled:
        done = len(record.attempts) - (record.step == Step.PLACE)
        placed += every_runner_up(record.rules, after=done)
    return settle(record.rules, record.split, plays, placed)


def turns_at(record: WeekRecord | None) -> datetime | None:
    """When the TV turns the week's latest card."""
    turns = record.attempts if record and not record.imported else ()
    return max((turn.revealed_at + SUSPENSE for turn in turns if turn.revealed_at), default=None)


def is_face_down(record: WeekRecord | None, now: datetime) -> bool:
    moment = turns_at(record)
    return moment is not None and now < moment
