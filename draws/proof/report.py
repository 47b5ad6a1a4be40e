"""What the verifier found, for a person or a program."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

ALWAYS_ON_TRUST = (
    "Time: whoever first sees this file now can't tell that it wasn't rebuilt or cut short."
    " Check a seal or a head that somebody noted at the time, with --seal.",
    "Sales: that each week's sales are true, and that its list holds just the paid tickets."
    " Check that your own is there, with --ticket.",
    "The room: physical draws, the dice as typed, pre-chosen envelopes, and each forfeit.",
)
NOT_STAMPED = (
    "A timestamp shows that a seal existed by then. It doesn't show that no other was stamped too,"
    " that the sales are true, or when a drum, dice or the organiser's computer made its draw."
)


@dataclass(frozen=True, kw_only=True)
class WeekReport:
    week: int
    # settled, unfinished, unproved (it left its methods) or imported.
    status: str
    seal: str | None
    tickets: int
    sales: str
    # The money of its `settled` event, after any corrections. Empty until then.
    amounts: dict[str, Any]
    attempts: list[dict[str, Any]]
    story: list[str]
    on_trust: list[str]


@dataclass(frozen=True, kw_only=True)
class StampReport:
    event: int
    hash: str
    week: int | None
    round: int | None
    stamped_at: str | None
    # before_round, after_round, prompt, late, early or unstamped.
    verdict: str
    words: str


@dataclass(kw_only=True)
class Report:
    # False if the file isn't a proof at all.
    readable: bool = True
    # Whether the file itself passed, whatever the answer about a seal or a ticket.
    consistent: bool = False
    lottery: str | None = None
    # The hash of the last event that was accepted. In a proof that holds, the file's own `head`.
    head: str | None = None
    events: int = 0
    problems: list[str] = field(default_factory=list)
    # The answers about the seal and the ticket that were asked after.
    confirmed: list[str] = field(default_factory=list)
    # What the rules allow but a sceptic should know: withdrawn seals, corrections, forfeits…
    notices: list[str] = field(default_factory=list)
    weeks: list[WeekReport] = field(default_factory=list)
    # Each seal and pick, where timestamps were given, and how many of those failed.
    timestamps: list[StampReport] = field(default_factory=list)
    false_timestamps: int = 0
    # Each beacon step that the timestamps given don't show to have come before its round.
    unshown: list[str] = field(default_factory=list)

    @property
    def holds(self) -> bool:
        return not self.problems

    def as_json(self) -> dict[str, Any]:
        problems = [printable(problem) for problem in self.problems]
        return {"holds": self.holds} | asdict(self) | {"problems": problems}

    def as_text(self) -> str:
        return "\n".join(map(printable, self._lines()))

    def _lines(self) -> Iterator[str]:
        if not self.readable:
            yield from self.problems
            return
        if self.lottery is not None:
            yield from (f"Lottery “{self.lottery[:80]}”", "")
        elif self.holds:
            yield from ("The proof is empty: the rules haven't been frozen yet.", "")
        for week in self.weeks:
            on_trust = [f"On trust: {line}" for line in week.on_trust]
            yield from _section(f"Week {week.week} ({week.status})", week.story + on_trust)
        yield from _section("Worth knowing", self.notices)
        stamped = [stamp.words for stamp in self.timestamps]
        yield from _section("Outside timestamps", stamped and [*stamped, NOT_STAMPED])
        yield from _section("Only the organiser's clock vouches for these", self.unshown)
        yield from _section("What you asked about", self.confirmed)
        yield from _section("Problems", self.problems)
        if self.holds:
            yield from _section("What no proof can show", list(ALWAYS_ON_TRUST))
            yield f"The proof holds. It has {self.events} events, and its head is {self.head}."
            if self.unshown:
                yield "But the timestamps do NOT show that every beacon draw was fixed in time."
        elif self.false_timestamps:
            yield "The proof is consistent, but its timestamps do NOT hold."
        elif self.consistent:
            yield "The proof is consistent, but it does NOT hold the seal or ticket that you gave."
        else:
            yield "The proof does NOT hold."


def printable(text: str) -> str:
    """Spells out control characters, with which a file could redraw the reader's terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _section(title: str, lines: list[str]) -> list[str]:
    return [title, *(f"  {line}" for line in lines), ""] if lines else []
