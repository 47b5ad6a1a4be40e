"""A page of a table, spelt for people or for the API."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from lottery import formats
from lottery.chain import timestamp
from lottery.weeks.models import Lottery
from office.files.sheet import Heading, Kind
from office.tables.filters import LAST_PAGE
from office.tables.table import Column, Filters, Row, Table

PAGE_SIZE = 100
NUMERIC = (Kind.COUNT, Kind.MONEY)


class Cell(NamedTuple):
    label: str
    text: str
    is_number: bool = False
    href: str = ""
    is_date: bool = False


def spell(heading: Heading, value: Any, lottery: Lottery) -> str:
    if value is None:
        return ""
    match heading.kind:
        case Kind.MONEY:
            return formats.money(value, lottery)
        case Kind.COUNT:
            return formats.count(value, lottery)
        case Kind.DAY:
            return formats.day(value, lottery)
        case Kind.TIME:
            return f"{formats.day(value, lottery)}, {formats.time(value, lottery)}"
    return str(heading.choices.get(value, value))


def as_json(kind: Kind, value: Any, lottery: Lottery) -> Any:
    if value is None or kind not in (Kind.MONEY, Kind.TIME):
        return value
    return lottery.currency.text(value) if kind == Kind.MONEY else timestamp(value)


@dataclass
class TablePage:
    table: Table
    lottery: Lottery
    number: int
    rows: list[Row]
    has_next: bool
    sums: dict[str, int]

    def __post_init__(self) -> None:
        self.base = reverse("books", args=[self.lottery.slug])
        self.shown = [
            (column, column.heading)
            for column in self.table.columns
            if column.on_page and (not column.if_used or any(row[column.key] for row in self.rows))
        ]

    def headings(self) -> list[Cell]:
        return [Cell("", heading.label, heading.kind in NUMERIC) for _column, heading in self.shown]

    def cells(self) -> list[list[Cell]]:
        return [[self._cell(*each, row) for each in self.shown] for row in self.rows]

    def total_cells(self) -> list[Cell]:
        cells = [
            Cell(heading.label, spell(heading, self.sums.get(column.key), self.lottery), True)
            for column, heading in self.shown
        ]
        return [Cell("", _("Total")), *cells[1:]] if self.sums else []

    def _cell(self, column: Column, heading: Heading, row: Row) -> Cell:
        text = spell(heading, row[column.key], self.lottery)
        link = column.link(row) if callable(column.link) else column.link
        href = ""
        if link and text:
            href = self.base + link.format_map({key: value or "" for key, value in row.items()})
        is_date = heading.kind in (Kind.DAY, Kind.TIME)
        return Cell(heading.label, text, heading.kind in NUMERIC, href, is_date)


def table_page(
    table: Table, lottery: Lottery, filters: Filters, number: int = 1, size: int = PAGE_SIZE
) -> TablePage:
    """Newest first. It never counts the rows, which would mean reading them all."""
    start = (number - 1) * size
    found = list(table.select(lottery, filters, newest=start + size + 1)[start:])
    rows = [dict(zip(table.keys, values, strict=True)) for values in found[:size]]
    has_next = len(found) > size and number < LAST_PAGE
    return TablePage(table, lottery, number, rows, has_next, table.sums(lottery, filters))
