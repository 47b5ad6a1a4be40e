"""What a journal's events have established. Boards and money are derived from these facts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from functools import cached_property
from typing import Any, Self

from lottery.chain import NO_HASH
from lottery.journal import sampler
from lottery.money import Currency
from lottery.phrases import gettext_noop
from lottery.rules import shares
from lottery.rules.board import Board
from lottery.rules.entries import UNNAMED_SERIES, Entered, Entries, Ticket
from lottery.rules.house import Method, Rules
from lottery.rules.shares import Play, Shares

DAWN = datetime.min.replace(tzinfo=UTC)


class Step(StrEnum):
    """What a sealed week waits for."""

    DRAW = gettext_noop("a ticket to be drawn")
    PICK = gettext_noop("an envelope to be picked")
    PLACE = gettext_noop("a runner-up to be claimed")
    REVEAL = gettext_noop("its card to be turned")
    SETTLE = gettext_noop("its money to be settled")
    NOTHING = gettext_noop("nothing, as it is settled")


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """One ticket's turn. An imported one may have no ticket or envelope."""

    ticket: Ticket | None = None
    ticket_method: Method = Method.DRUM
    drawn_at: datetime | None = None
    # Drawn after its week departed, so `drawn_at` may be only when it was entered.
    on_paper: bool = False
    # How many of the sampler's picks it took to reach this ticket.
    picks_used: int = 0
    # It was drawn for a prize, and turns no card. It is placed once its holder has claimed.
    runner_up: bool = False
    placed: bool = False
    forfeit: str | None = None
    envelope: int | None = None
    absent: bool = False
    seal: str | None = None
    round: int | None = None
    card: str | None = None
    card_method: Method = Method.ENVELOPES
    entropy: str | None = None
    revealed_at: datetime | None = None

    @property
    def shown_series(self) -> str:
        """Empty for an imported ticket that had none, since nobody wrote that word on it."""
        series = self.ticket.series if self.ticket else ""
        return "" if series == UNNAMED_SERIES and not self.drawn_at else series


@dataclass(frozen=True)
class Tally:
    """What a week's attempts come to."""

    board: Board
    drawn: frozenset[Ticket | None] = frozenset()
    plays: tuple[Play, ...] = ()
    runners_up: tuple[Play, ...] = ()
    # Of the tickets drawn for a card, and of those drawn as runners-up.
    forfeits: tuple[int, int] = (0, 0)

    def after(self, attempts: Sequence[Attempt], *, first: int) -> "Tally":
        board, plays, placed, forfeits = self.board, [], [], list(self.forfeits)
        for number, turn in enumerate(attempts, first):
            if turn.card:
                board = board.turn(turn.card, turn.envelope)
                plays.append(Play(number, turn.card, turn.absent))
            if turn.placed:
                placed.append(Play(number, "", turn.absent))
            forfeits[turn.runner_up] += bool(turn.forfeit)
        drawn = self.drawn.union(turn.ticket for turn in attempts)
        runners_up = (*self.runners_up, *placed)
        return Tally(board, drawn, (*self.plays, *plays), runners_up, (forfeits[0], forfeits[1]))


@dataclass(frozen=True, kw_only=True)
class WeekRecord:
    """A week that has been sealed or imported."""

    number: int
    rules: Rules
    board_before: Board
    carried: int
    entered_before: Entered = field(default_factory=Entered, compare=False, repr=False)
    sales: int = 0
    entries: Entries = field(default_factory=Entries)
    seal: str | None = None
    sealed_at: datetime | None = None
    round: int | None = None
    entropy: str | None = None
    must_go: bool = False
    attempts: tuple[Attempt, ...] = ()
    settled: bool = False
    departed: bool = False
    imported: bool = False
    day: str | None = None
    # Set where one import stands for all the weeks so far: the jackpot that they had reached.
    opening: int | None = None
    # Of all but the last attempt, where known: a long night isn't gone through at each event.
    earlier: Tally | None = field(default=None, compare=False, repr=False)

    @property
    def ticket_method(self) -> Method:
        return Method.DRUM if self.departed or self.imported else self.rules.ticket_method

    @property
    def card_method(self) -> Method:
        return Method.ENVELOPES if self.departed or self.imported else self.rules.card_method

    @property
    def tickets(self) -> int:
        return self.entries.total

    @cached_property
    def entered(self) -> Entered:
        """The tickets of this week and of all before it."""
        return self.entered_before.plus(self.entries)

    @cached_property
    def tally(self) -> Tally:
        if self.earlier:
            return self.earlier.after(self.attempts[-1:], first=len(self.attempts))
        return Tally(self.board_before).after(self.attempts, first=1)

    @property
    def plays(self) -> tuple[Play, ...]:
        return self.tally.plays

    @property
    def won(self) -> bool:
        return bool(self.plays) and self.plays[-1].card in self.rules.targets

    @cached_property
    def boards(self) -> list[Board]:
        """The board before each attempt, and then after the last."""
        boards = [self.board_before]
        for turn in self.attempts:
            boards.append(boards[-1].turn(turn.card, turn.envelope) if turn.card else boards[-1])
        return boards

    @property
    def board(self) -> Board:
        return self.tally.board

    @cached_property
    def split(self) -> Shares:
        if self.opening is not None:
            return Shares(funded=self.opening, jackpot=self.opening)
        return shares.split(self.rules, week=self.number, sales=self.sales, carried=self.carried)

    @cached_property
    def shares(self) -> Shares:
        if not self.settled or self.opening is not None:
            return self.split
        # Earlier records name no runners-up, but their prizes were paid.
        supposed = shares.every_runner_up(self.rules, after=len(self.attempts))
        runners_up = supposed if self.imported else self.tally.runners_up
        return shares.settle(self.rules, self.split, self.plays, runners_up)

    @property
    def step(self) -> Step:
        if self.settled:
            return Step.NOTHING
        last = self.attempts[-1] if self.attempts else None
        if last and not (last.forfeit or last.card or last.placed):
            if last.runner_up:
                return Step.PLACE
            return Step.REVEAL if last.envelope else Step.PICK
        return Step.DRAW if self.needs_another_ticket else Step.SETTLE

    @property
    def needs_another_ticket(self) -> bool:
        return len(self.attempts) < self.tickets and (self.needs_a_card or self.needs_a_runner_up)

    @property
    def needs_a_card(self) -> bool:
        too_few = len(self.plays) < self.rules.cards_in(self.number)
        return not self.won and (self.must_go or (too_few and self._may_redraw(runner_up=False)))

    @property
    def needs_a_runner_up(self) -> bool:
        """They follow the night's cards. A week that rolls over has none."""
        too_few = len(self.tally.runners_up) < len(self.rules.runner_up_lines)
        return too_few and bool(self.plays) and self._may_redraw(runner_up=True)

    def _may_redraw(self, *, runner_up: bool) -> bool:
        limit = self.rules.max_redraws
        return limit is None or self.tally.forfeits[runner_up] <= limit

    def next_ticket(self, entropy: str) -> tuple[Ticket, int]:
        used = self.attempts[-1].picks_used if self.attempts else 0
        return sampler.next_ticket(f"{self.seal}:{entropy}", self.entries, self.tally.drawn, used)

    def next_card(self, entropy: str) -> str:
        return sampler.card_from(f"{self.attempts[-1].seal}:{entropy}", self.board.cards)

    def as_settled(self) -> Self:
        return replace(self, settled=True)

    def with_draw(self, turn: Attempt, entropy: str | None) -> Self:
        return replace(self, attempts=(*self.attempts, turn), entropy=entropy, earlier=self.tally)

    def with_attempt(self, number: int, **changes: Any) -> Self:
        attempts = list(self.attempts)
        attempts[number - 1] = replace(attempts[number - 1], **changes)
        earlier = self.earlier if number == len(attempts) else None
        return replace(self, attempts=tuple(attempts), earlier=earlier)

    def following(self, before: "WeekRecord") -> Self:
        """This week, starting from where that one left off."""
        return replace(
            self,
            board_before=replace(before.board, rules=self.rules),
            carried=before.shares.jackpot,
            entered_before=before.entered,
            earlier=None,
        )

    def amounts(self, currency: Currency) -> dict[str, Any]:
        """The money fields of `settled`. Those of other money models appear only when used."""
        money, text = self.shares, currency.text
        prizes = [
            {"attempt": award.attempt, "kind": award.kind.value, "amount": text(award.amount)}
            for award in money.other_awards
        ]
        return (
            {
                name: text(getattr(money, name))
                for name in ("weekly_prize", "beneficiary", "jackpot")
            }
            | {name: text(n) for name in ("funded", "reserve") if (n := getattr(money, name))}
            | ({"prizes": prizes} if prizes else {})
            | {"won": self.won}
        )


@dataclass(frozen=True, kw_only=True)
class State:
    n: int = 0
    head: str = NO_HASH
    at: datetime = DAWN
    lottery: str = ""
    currency: Currency = field(default_factory=lambda: Currency(""))
    # Each with the week that it applies from, in the order of their events.
    rule_sets: tuple[tuple[int, Rules], ...] = ()
    weeks: tuple[WeekRecord, ...] = ()
    last_round: int = 0
    has_sealed: bool = False
    corrections: int = 0
    # The week that was last marked as departing from its methods, sealed or not.
    departed_week: int | None = None
    # Where the jackpot went, if the lottery was cancelled.
    cancelled_to: str | None = None

    @property
    def latest(self) -> WeekRecord | None:
        return self.weeks[-1] if self.weeks else None

    @property
    def live_week(self) -> int:
        """The week that is on sale or being drawn."""
        return self.latest.number + self.latest.settled if self.latest else 1

    @property
    def won(self) -> bool:
        return bool(self.latest and self.latest.settled and self.latest.won)

    @property
    def jackpot(self) -> int:
        """Without the share of a week that isn't sealed."""
        return self.latest.shares.jackpot if self.latest else 0

    @property
    def board(self) -> Board:
        return self.latest.board if self.latest else Board(self.rules_for(1))

    def rules_for(self, week: int) -> Rules:
        return next(rules for since, rules in reversed(self.rule_sets) if since <= week)

    def week(self, number: int) -> WeekRecord | None:
        index = number - self.weeks[0].number if self.weeks else -1
        return self.weeks[index] if 0 <= index < len(self.weeks) else None

    def start_week(self, number: int, **facts: Any) -> WeekRecord:
        rules = self.rules_for(number)
        week = WeekRecord(number=number, rules=rules, board_before=Board(rules), carried=0, **facts)
        return week.following(self.latest) if self.latest else week

    def with_latest(self, week: WeekRecord) -> Self:
        earlier = self.weeks[:-1] if self.week(week.number) else self.weeks
        return replace(self, weeks=(*earlier, week))
