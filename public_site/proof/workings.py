"""How one draw follows from its seal, as figures and as shell commands that redo it."""

from dataclasses import dataclass
from itertools import accumulate

from lottery.journal.sampler import pick
from lottery.journal.state import WeekRecord
from lottery.rules.entries import Range

# Long division a byte at a time, since a shell's numbers can't hold a whole digest.
PICK = """pick() {
  n=0
  for byte in $(printf '%s,%s' "$1" "$2" | sha256sum | cut -c1-64 | fold -w2)
  do n=$(( (n * 256 + 0x$byte) % $3 )); done
  echo $((n + 1))
}"""


@dataclass(frozen=True)
class Step:
    """A command, and what it prints. Both hold only digits, hex and cards from the journal."""

    command: str
    output: str


def placed_ranges(week: WeekRecord) -> list[tuple[Range, int, int]]:
    """Each range, with the positions of its first and last tickets."""
    runs = week.entries.ranges
    ends = accumulate(run.size for run in runs)
    return [(run, end - run.size + 1, end) for run, end in zip(runs, ends, strict=True)]


def ticket_positions(week: WeekRecord) -> list[int]:
    """Of the attempts that were drawn in software, which come before any others."""
    seed = f"{week.seal}:{week.entropy}"
    return [pick(seed, turn.picks_used, week.tickets) for turn in week.attempts if turn.picks_used]


def redo_seal(seal: str, event_number: int) -> Step:
    """The app serves one event to a line, each exactly as it was hashed."""
    line = f"sed -n '{event_number + 1}{{s/,$//;p;}}' proof.json"
    return Step(f"{line} | tr -d '\\n' | sha256sum | cut -c1-64", seal)


def redo_tickets(week: WeekRecord) -> Step:
    used = max(turn.picks_used for turn in week.attempts)
    return Step(
        f"seed={week.seal}:{week.entropy}\n"
        f"for i in $(seq {used}); do pick $seed $i {week.tickets}; done | awk '!seen[$0]++'",
        "\n".join(map(str, ticket_positions(week))),
    )


def redo_card(week: WeekRecord, attempt: int) -> Step:
    turn, cards = week.attempts[attempt - 1], week.boards[attempt - 1].cards
    return Step(
        f"seed={turn.seal}:{turn.entropy}\n"
        f"echo {' '.join(cards)} | cut -d' ' -f$(pick $seed 1 {len(cards)})",
        turn.card or "",
    )
