"""What the checks share: the journal folded from scratch, and the sales added up afresh."""

import hashlib
import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from django.db.models import Model
from django.utils.translation import gettext as _

from lottery import formats
from lottery.errors import Refusal
from lottery.journal.apply import apply
from lottery.journal.models import JournalEntry
from lottery.journal.state import State
from lottery.rules.entries import Range
from lottery.weeks.models import Lottery, Week
from office.books.reading import fetch

# One fault in a million rows is named. A million faults needn't be.
MOST_NAMED = 20

# Neighbouring sales have the same difference between their last number and the tickets so far.
_RUNS = """
    SELECT week_id, status, series, min(first), max(last), sum(amount)::bigint, min(id), max(id)
    FROM (
        SELECT id, week_id, status, series COLLATE "C", first, last, amount,
            last - sum((last - first + 1)::float8) OVER (
                PARTITION BY week_id, status COLLATE "C", series COLLATE "C"
                ORDER BY first ROWS UNBOUNDED PRECEDING
            )::bigint AS run
        FROM tickets_sale WHERE lottery_id = %(lottery)s
    ) sales
    GROUP BY week_id, status, series, run
"""


class Run(NamedTuple):
    """Sales of one week and status whose numbers follow each other."""

    week_id: int
    status: str
    series: str
    first: int
    last: int
    amount: int
    first_sale: int
    last_sale: int

    @property
    def tickets(self) -> Range:
        return Range(self.series, self.first, self.last)


def row(model: type[Model] | Model, pk: object = None) -> str:
    """A row as someone with psql would look for it."""
    pk = model.pk if isinstance(model, Model) else pk
    return _("%(table)s row %(id)s") % {"table": model._meta.db_table, "id": pk}


@dataclass
class Evidence:
    lottery: Lottery
    state: State = field(default_factory=State)
    # How many events of each type each week has.
    events: Counter[tuple[str, int]] = field(default_factory=Counter)

    def fold_journal(self) -> str | None:
        """The first fault, after which nothing in the journal can be relied on."""
        for entry in self.lottery.journal.order_by("n").iterator(chunk_size=20):
            if fault := self._follow(entry):
                where = {"n": entry.n, "row": row(entry), "fault": fault}
                return _("Journal event %(n)d (%(row)s) can't be accepted. %(fault)s") % where
        if self.lottery.events > self.state.n and self.lottery.head != self.state.head:
            return self._missing(self.lottery.events)
        return None

    def _follow(self, entry: JournalEntry) -> str | None:
        if entry.n > self.state.n + 1:
            return self._missing(entry.n - 1)
        if entry.n != self.state.n + 1:
            return _("It is out of order.")
        if hashlib.sha256(entry.body.encode()).hexdigest() != entry.hash:
            return _("Its text no longer matches its hash.")
        try:
            event = json.loads(entry.body)
            self.state = apply(self.state, event)
        except (ValueError, RecursionError):
            return _("It isn't valid JSON.")
        except Refusal as refusal:
            return refusal.detail
        self.events[event["type"], event.get("week", 0)] += 1
        return None if self.state.head == entry.hash else _("It isn't in its canonical form.")

    def _missing(self, last: int) -> str:
        first = self.state.n + 1
        return _("Journal event %(n)s is missing from %(table)s.") % {
            "n": first if first == last else f"{first}–{last}",
            "table": JournalEntry._meta.db_table,
        }

    @cached_property
    def weeks(self) -> list[Week]:
        return list(self.lottery.weeks.order_by("number"))

    @cached_property
    def runs(self) -> list[Run]:
        return [Run(*found) for found in fetch(_RUNS, lottery=self.lottery.pk)]

    def runs_in(self, week: Week, status: str) -> list[Run]:
        return self._runs_by_week[week.pk, status]

    @cached_property
    def _runs_by_week(self) -> dict[tuple[int, str], list[Run]]:
        grouped = defaultdict(list)
        for run in self.runs:
            grouped[run.week_id, run.status].append(run)
        return grouped

    def money(self, minor: int) -> str:
        return formats.money(minor, self.lottery)
