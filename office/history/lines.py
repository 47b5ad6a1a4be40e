"""Sorting a table's rows into weeks, totals and remarks, and reading each one's cells."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import partial
from typing import TypeVar

from lottery.errors import BadInput
from lottery.money import Currency
from office.history import cells, dates
from office.history.columns import Table, folded
from office.history.sheet import SEPARATORS, UNCLOSED, Cell, Row, refuse

T = TypeVar("T")

MONEY = ("sales", "weekly_prize", "beneficiary", "jackpot")
PROBLEMS_SHOWN = 10


@dataclass(kw_only=True)
class Line:
    """A row that stands for a week. Its card is read later, against the board."""

    row: int
    week: int | None
    dates: dates.Readings
    day: date | None = None
    money: dict[str, Decimal]
    ticket: tuple[str, str] | None
    envelope: int | None
    card: Cell


@dataclass
class Reader:
    table: Table
    currency: Currency
    lines: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def read(self) -> None:
        """Refuses with all that is wrong, so that one round of edits can put it right."""
        mark = cells.decimal_mark(self.table.cell(r, m) for r in self.table.rows for m in MONEY)
        self._amount = partial(cells.read_amount, mark=mark, currency=self.currency)
        since_total = 0
        for row in self.table.rows:
            if row.cells == [UNCLOSED]:
                self.problems.append(f"Row {row.number}: A quote is opened and never closed.")
            elif self._overflows(row):
                self.problems.append(
                    f"Row {row.number} has more cells than there are headings. Put quotes round"
                    " any value that holds a comma."
                )
            elif self._is_total(row):
                self._check_total(row, self.lines[since_total:])
                since_total = len(self.lines)
            elif self._is_remark(row):
                text = " ".join(str(cell) for cell in row.cells if cell != "")
                self.notes.append(f"Row {row.number} isn't a week, and was left out: {text[:60]}")
            else:
                self.lines.append(self._line(row))
        if self.problems:
            more = len(self.problems) - PROBLEMS_SHOWN
            rest = [f"There are {more} more."] if more > 0 else []
            raise refuse("\n".join(self.problems[:PROBLEMS_SHOWN] + rest))

    def _overflows(self, row: Row) -> bool:
        header = self.table.header.cells
        named = max(place for place, cell in enumerate(header, 1) if cell != "")
        return len(row.cells) > len(header) and any(row.cells[named:])

    def _has(self, row: Row, role: str, read: Callable[[Cell], object]) -> bool:
        try:
            return bool(read(self.table.cell(row, role)))
        except BadInput:
            return False

    def _is_dated(self, row: Row) -> bool:
        return self._has(row, "week", cells.read_whole) or self._has(row, "date", dates.readings)

    def _is_total(self, row: Row) -> bool:
        if self._has(row, "card", cells.read_card) or self._is_dated(row):
            return False
        if any(re.search(r"\b((sub)?totals?|totaux|sum)\b", folded(cell)) for cell in row.cells):
            return True
        # A bare sum under the column.
        filled = {role for role in self.table.columns if self.table.cell(row, role) != ""}
        unlabelled = len(filled) == sum(cell != "" for cell in row.cells)
        apart = row is self.table.rows[-1] or bool({"week", "date"} & self.table.columns.keys())
        return unlabelled and apart and "sales" in filled and filled <= set(MONEY)

    def _is_remark(self, row: Row) -> bool:
        """Units under the headings, a signature, or a figure with a label of its own."""
        if self._has(row, "card", cells.read_card) or self._is_dated(row):
            return False
        texts = [str(cell) for cell in row.cells if cell != ""]
        if not any(re.search("[0-9]", text) for text in texts):
            return not self.lines or self.table.cell(row, "card") == "" or len(texts) == 1
        split_otherwise = any(texts[0].count(separator) > 2 for separator in SEPARATORS)
        drawn = any(self.table.cell(row, role) != "" for role in ("ticket", "envelope", "card"))
        label = re.search(r"[^\W\d_]{3}", texts[0])
        return bool(label) and not split_otherwise and (len(texts) == 1 or not drawn)

    def _take(self, row: Row, role: str, read: Callable[[Cell], T]) -> T | None:
        if (cell := self.table.cell(row, role)) == "":
            return None
        try:
            return read(cell)
        except BadInput as error:
            if role == "sales" or not cells.is_unknown(cell):
                where = f"Row {row.number}, {self.table.title(role)}"
                self.problems.append(f"{where}: “{str(cell)[:40]}” {error.detail}")
            return None

    def _money(self, row: Row) -> dict[str, Decimal]:
        found = {role: self._take(row, role, self._amount) for role in MONEY}
        return {role: amount for role, amount in found.items() if amount is not None}

    def _line(self, row: Row) -> Line:
        self._take(row, "card", cells.read_card)
        card, series = self.table.cell(row, "card"), self.table.cell(row, "series")
        return Line(
            row=row.number,
            week=self._take(row, "week", cells.read_whole),
            dates=self._take(row, "date", _dates) or {},
            money=self._money(row),
            ticket=self._take(row, "ticket", partial(cells.read_ticket, series=series)),
            envelope=self._take(row, "envelope", cells.read_whole),
            card=card,
        )

    def _check_total(self, row: Row, since_last: list[Line]) -> None:
        """Of the rows since the last total, or of all above it, or of all if it comes first."""
        if self.problems:
            return
        for role, stated in self._money(row).items():
            if self.lines:
                parts = [[line.money.get(role, 0) for line in p] for p in (since_last, self.lines)]
            else:
                below = (r for r in self.table.rows if self._is_dated(r))
                parts = [[self._money(r).get(role, 0) for r in below]]
            sums = [round(sum(part)) for part in parts]
            # A jackpot column is often a running total, whose sum means nothing.
            if role != "jackpot" and round(stated) not in sums:
                said, added = self.currency.text(round(stated)), self.currency.text(sums[-1])
                self.problems.append(
                    f"Row {row.number}, {self.table.title(role)}: the total is {said},"
                    f" but the weeks add up to {added}."
                )


def _dates(cell: Cell) -> dates.Readings:
    if found := dates.readings(cell):
        return found
    raise cells.wrong("isn't a date with a day, a month and a year. Write it as 2024-01-18.")
