"""A statement's table, read into lines. One bad row refuses the file."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal

from django.utils.translation import gettext as _

from lottery.errors import BadInput
from office.bank.columns import (
    COMES_IN,
    GOES_OUT,
    MONEY,
    WORDS,
    currency_in,
    days_of,
    layout_of,
)
from office.bank.files import (
    LONGEST_TEXT,
    Choices,
    File,
    Read,
    check_currency,
    check_lines,
    last_digits,
    one_account,
    signed_amount,
)
from office.sheets.amounts import decimal_mark, wrong
from office.sheets.columns import Table, folded, question
from office.sheets.dates import ORDERS
from office.sheets.sheet import UNCLOSED, Cell, Row, refuse

_A_BALANCE = (
    r"((opening|closing|beginning|ending|starting|previous) balance|(ancien|nouveau) solde"
    r"|(balance )?(brought|carried) forward|balance (forward|[bc]/f)"
    r"|solde (au|initial|final|precedent|reporte|d.ouverture|de (cloture|fermeture)))\b.*"
)
_A_TOTAL = r"((grand |sub.?)?totals?|totaux|sum|balance|solde)\b.*"
_NOT_BOOKED = (
    "pending.*|processing|authori[sz]ed|(on )?hold|scheduled|en attente|en cours|a venir"
    "|declined|rejected|reverted|failed|cancell?ed|(refuse|rejete|annule)e?"
)
# Some banks have no column for it, and start the description so.
_SAYS_PENDING = r"(pending|en attente) ?[-–:].*"
_NOTHING = ("", "-", "–", "—")


def read_table(table: Table, choices: Choices) -> File:
    if asked := question(table, WORDS):
        raise asked
    if not all(set(need) & table.columns.keys() for need in WORDS.needed):
        raise refuse(_("Say which columns hold the date and the amount."))
    if "amount" in table.columns and table.columns.keys() & {"in", "out"}:
        raise refuse(_("Choose one column for the amount, or columns for money in and out."))
    reader, lines, problems = _Reader(table, choices), list[Read](), []
    for row in reader.rows:
        try:
            reader.read(row, lines)
        except BadInput as problem:
            problems.append(_("Row %d:") % row.number + f" {problem.detail}")
    check_lines(lines, problems)
    closing = _closing(lines, choices)
    lines.sort(key=lambda line: line.day)
    file = File(lines, lines[0].day, lines[-1].day, layout_of(table), closing, reader.number)
    file.date_order = reader.order * reader.order_matters
    if reader.unbooked:
        file.notes.append(_("Lines left out as pending or declined: %d.") % reader.unbooked)
    if reader.balances:
        numbers = ", ".join(map(str, reader.balances[:10]))
        file.notes.append(_("These rows state a balance, and were left out: %s.") % numbers)
    return file


class _Reader:
    def __init__(self, table: Table, choices: Choices) -> None:
        self.table, self.currency, self.unbooked = table, choices.currency, 0
        # Rows with an amount that were taken for a balance, and not a payment.
        self.balances: list[int] = []
        self.places = {
            meaning: [column.place for column in table.every_column if column.meaning == meaning]
            for meaning in WORDS.meanings
        }
        for column in (column for column in table.every_column if column.meaning in MONEY):
            check_currency(currency_in(column.heading), self.currency)
        dated = [row for row in table.rows if days_of(table.cell(row, "date"))]
        self.number = one_account({self._number(row) for row in dated} - {""}, choices)
        others = {row.number for row in dated if self._number(row) not in ("", self.number)}
        self.rows = [row for row in table.rows if row.number not in others]
        self.mark = decimal_mark(c for row in dated for c in self._cells(row, *MONEY, "balance"))
        # Most banks write money out with no sign. Some give every one a minus.
        outs = [str(c) for row in dated for c in self._cells(row, "out")]
        minus = [bool(re.search("[-−–(]|DR", c)) for c in outs if re.search("[1-9]", c)]
        self.out_sign = 1 if sum(minus) * 2 > len(minus) else -1
        self.order, self.order_matters = self._order(dated, choices)

    def _number(self, row: Row) -> str:
        return last_digits(self.table.cell(row, "account"))

    def _cells(self, row: Row, *meanings: str) -> Iterator[Cell]:
        places = sorted(place for meaning in meanings for place in self.places[meaning])
        return (c for place in places for c in row.cells[place : place + 1] if c not in _NOTHING)

    def _order(self, dated: list[Row], choices: Choices) -> tuple[str, bool]:
        column = [days_of(self.table.cell(row, "date")) for row in dated]
        matters = any(len(days) < len(ORDERS) or len(set(days.values())) > 1 for days in column)
        if choices.date_order or not matters:
            return choices.date_order or ORDERS[0], matters
        # If none fits every row, the best one names the rows that differ.
        fits = {order: sum(order in days for days in column) for order in ORDERS}
        best = [order for order in ORDERS if fits[order] == max(fits.values())]
        soon = choices.today + timedelta(days=7)
        best = [o for o in best if all(days.get(o, soon) <= soon for days in column)] or best
        if choices.usual_order in best:
            return choices.usual_order, True
        if len({tuple(days.get(order) for days in column) for order in best}) > 1:
            detail = _("“%s” doesn't show whether the day or the month comes first. Choose.")
            raise BadInput("dates", detail % self.table.cell(dated[0], "date"))
        return best[0], len(best) == 1

    def read(self, row: Row, lines: list[Read]) -> None:
        if row.cells == [UNCLOSED]:
            raise wrong(_("A quotation mark is never closed."))
        when, money = self.table.cell(row, "date"), list(self._cells(row, *MONEY))
        days, text = days_of(when), " ".join(map(_text, self._cells(row, "text")))
        said = [folded(text), folded(next(cell for cell in row.cells if cell != ""))]
        status = folded(self.table.cell(row, "status") or when)
        if re.fullmatch(_NOT_BOOKED, status) or re.fullmatch(_SAYS_PENDING, said[0]):
            self.unbooked += 1
            return
        if any(re.fullmatch(_A_BALANCE, words) for words in said):
            self.balances += [row.number] * bool(money)
            return
        if not days:
            self._undated(row, when, money, text, said, lines)
            return
        if self.order not in days:
            raise wrong(_("“%s” has its day and month the other way round.") % when)
        text = " ".join(filter(None, [text, self._overflow(row)]))
        check_currency(str(self.table.cell(row, "currency")).upper(), self.currency)
        for cell in money:
            check_currency(currency_in(str(cell)), self.currency)
        balance = next(map(self._amount, self._cells(row, "balance")), None)
        if not money:
            raise wrong(_("It has no amount."))
        if cheque := _text(self.table.cell(row, "cheque")).lstrip("0"):
            text = f"{text} #{cheque}".strip()
        if amount := self._net(row):
            lines.append(Read(row.number, days[self.order], amount, text[:LONGEST_TEXT], balance))

    def _undated(
        self, row: Row, when: Cell, money: list[Cell], text: str, said: list[str], lines: list[Read]
    ) -> None:
        """A title, a total, or the rest of the description above. Anything else is a fault."""
        is_title = when != "" and not (lines or self.table.header.number)
        if (is_title and not re.search("[0-9]", str(when))) or re.fullmatch(_A_TOTAL, said[1]):
            return
        if any(re.search("[0-9]", str(cell)) for cell in money):
            if when == "":
                raise wrong(_("It has no date."))
            raise wrong(_("“%s” isn't a date. Write it as 2025-12-31.") % when)
        if re.match(r"[0-9]{1,4}[-/.][0-9]", str(when)):
            raise wrong(_("Its cells don't line up with the other rows."))
        if lines and when == "" and text and lines[-1].row == row.number - 1:
            lines[-1].text = f"{lines[-1].text} {text}"[:LONGEST_TEXT]

    def _overflow(self, row: Row) -> str:
        """Some banks put no quotes round a comma in the last column."""
        width = len(self.table.header.cells)
        if not (extra := [cell for cell in row.cells[width:] if cell != ""]):
            return ""
        after = [row.cells[place + 1] for m in (*MONEY, "balance") for place in self.places[m]]
        is_split = any(re.fullmatch(r"[0-9]{1,3}(\.[0-9]+)?", str(cell)) for cell in after)
        if is_split or width - 1 not in self.places["text"]:
            raise wrong(_("It has more cells than there are headings. Put quotes round any comma."))
        return " ".join(map(_text, extra))

    def _amount(self, cell: Cell) -> int:
        try:
            return signed_amount(cell, self.mark, self.currency)
        except BadInput as problem:
            raise wrong(f"“{cell}” {problem.detail}") from None

    def _net(self, row: Row) -> int:
        amount, into, out = (sum(map(self._amount, self._cells(row, m))) for m in MONEY)
        if into and out:
            raise wrong(_("It has both money in and money out."))
        if amount > 0 and "direction" in self.table.columns:
            way = self.table.cell(row, "direction")
            if re.fullmatch(GOES_OUT, folded(way)):
                return -amount
            if not re.fullmatch(COMES_IN, folded(way)):
                raise wrong(_("“%s” doesn't say whether it is a debit or a credit.") % way)
        return amount + into + out * self.out_sign


def _text(cell: Cell) -> str:
    return f"{cell:f}" if isinstance(cell, Decimal) else str(cell)


def _closing(lines: list[Read], choices: Choices) -> int | None:
    """It puts the lines oldest first. Their balances must follow from their amounts."""
    if lines[0].day > lines[-1].day:
        lines.reverse()
    closing, odd = _run(lines)
    if odd and lines[0].day == lines[-1].day and not _run(lines[::-1])[1]:
        lines.reverse()
        closing, odd = _run(lines)
    if not odd:
        return closing
    # In any order, each balance but the last is what some other line started from.
    after = Counter(line.balance for line in lines)
    before = Counter(None if x.balance is None else x.balance - x.amount for x in lines)
    if None not in after and (left := after - before).total() == 1:
        last = max(line.day for line in lines)
        if any(line.day == last and line.balance in left for line in lines):
            return next(iter(left))
    detail = _(
        "The balance should be %s. A row is missing or mistyped, or money in and out are swapped."
        " If the file is only part of the statement, leave its balance column out."
    )
    raise refuse(_("Row %d:") % odd.row + " " + detail % choices.currency.text(closing or 0))


def _run(lines: list[Read]) -> tuple[int | None, Read | None]:
    """The running balance, up to the first line that differs. Some banks give only a day's last."""
    running = None
    for line in lines:
        running = line.balance if running is None else running + line.amount
        if line.balance not in (None, running):
            return running, line
    return running, None
