"""A week from before the lottery came to this app."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from lottery.chain import Fields
from lottery.journal.changes import imported_week
from lottery.journal.state import State
from lottery.rules.entries import UNNAMED_SERIES


@dataclass(frozen=True, kw_only=True)
class PastTurn:
    card: str
    envelope: int | None = None
    series: str = UNNAMED_SERIES
    # Digits as printed, or empty if nobody wrote the ticket down.
    ticket: str = ""

    def as_json(self) -> dict[str, Any]:
        ticket = {"series": self.series, "number": int(self.ticket)} if self.ticket else {}
        envelope = {} if self.envelope is None else {"envelope": self.envelope}
        return {"card": self.card} | ticket | envelope


@dataclass(frozen=True, kw_only=True)
class PastWeek:
    number: int
    turns: tuple[PastTurn, ...] = ()
    sales: int = 0
    day: date | None = None
    # Instead of sales: the jackpot after this week, which then stands for all the weeks so far.
    opening: int | None = None

    def event_fields(self, state: State) -> dict[str, Any]:
        """The fields of its `imported` event, with the money that the rules give."""
        fields = self.facts(state)
        return fields | imported_week(state, Fields(fields)).amounts(state.currency)

    def facts(self, state: State) -> dict[str, Any]:
        text = state.currency.text
        fields = {"week": self.number, "turns": [turn.as_json() for turn in self.turns]}
        fields |= (
            {"sales": text(self.sales)} if self.opening is None else {"opening": text(self.opening)}
        )
        return fields | ({"day": self.day.isoformat()} if self.day else {})
