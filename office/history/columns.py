"""Finding the table in a file, and what each of its columns holds."""

import re
import unicodedata
from dataclasses import dataclass

from office.history.sheet import MOST_ROWS, Cell, Row, Sheet, refuse

# The names after a bar count only where no column has one of the names before it.
_NAMES = {
    "week": "week, wk, draw week, semaine, sem | draw, round, tirage, game, night",
    "date": "date, draw date, date draw, date drawn, week ending, date tirage | day, jour, when,"
    " drawn on, draw night, draw day",
    "sales": "sales, ticket sales, gross sales, total sales, weekly sales, week sales, takings,"
    " sales amount, sales total, total ticket sales, gross ticket sales, ventes, vente,"
    " gross takings, total takings, ticket revenue, total revenue, ventes totales,"
    " ventes billets, recettes | gross, revenue, gross revenue, gross proceeds, receipts, income,"
    " amount, amount sold, total, sold, collected, montant",
    "ticket": "ticket, winning ticket, ticket drawn, drawn ticket, winning, stub, billet,"
    " billet gagnant, gagnant billet",
    "series": "series, serie, colour, color, ticket colour, ticket color, couleur | roll",
    "envelope": "envelope, env, envelope picked, envelope chosen, envelope selected,"
    " envelope opened, chosen envelope, enveloppe | slot, position, pick",
    "card": "card, card drawn, drawn card, card revealed, revealed card, card turned, card picked,"
    " card pulled, card chosen, card selected, playing card, carte, carte tiree, carte pigee,"
    " card found, card flipped, card opened | winning card, result, revealed",
    "weekly_prize": "weekly prize, weekly prizes, weekly pot, lot hebdomadaire, prix hebdomadaire",
    "jackpot": "jackpot, progressive jackpot, jackpot total, total jackpot, gros lot, cagnotte",
    "beneficiary": "beneficiary, charity, to charity, charity share, beneficiaire",
}
_FILLER = {"no", "n", "nr", "num", "number", "numero", "of", "the", "in", "de", "des", "du", "la"}
_FILLER |= {"cad", "usd", "aud", "nzd", "gbp", "eur", "dollars"}
_ROLES = {
    name.replace(" ", ""): (role, rank)
    for role, names in _NAMES.items()
    for rank, group in enumerate(names.split("|"))
    for name in group.split(",")
}


@dataclass(frozen=True)
class Table:
    header: Row
    # Each column's place, by what it holds.
    columns: dict[str, int]
    rows: list[Row]

    def cell(self, row: Row, role: str) -> Cell:
        place = self.columns.get(role, len(row.cells))
        return row.cells[place] if place < len(row.cells) else ""

    def title(self, role: str) -> str:
        return str(self.cell(self.header, role))

    @property
    def ignored(self) -> list[str]:
        used = self.columns.values()
        return [str(c) for place, c in enumerate(self.header.cells) if c and place not in used]


def folded(cell: Cell) -> str:
    """In lower case, with no accents."""
    text = unicodedata.normalize("NFKD", str(cell).casefold().replace("œ", "oe"))
    return "".join(c for c in text if not unicodedata.combining(c))


def find_table(sheets: list[Sheet], needed: tuple[str, ...]) -> Table:
    if not any(sheet.rows for sheet in sheets):
        raise refuse("The file is empty.")
    headers = [(sheet, _header(sheet, needed)) for sheet in sheets if sheet.rows]
    sheet, header = max(headers, key=lambda found: _fit(found[1], needed))
    if missing := [role for role in needed if role not in _roles(header)]:
        seen = ", ".join(str(cell)[:30] for cell in header.cells[:12] if cell != "")
        raise refuse(
            f"No column is headed {' or '.join(f'“{role.title()}”' for role in missing)}."
            f" Row {header.number} has: {seen}."
            " The table needs a row of headings, such as Week, Date, Sales, Ticket, Envelope, Card."
        )
    tables = [s.name for s, h in headers if _fit(h, needed)[0] == len(needed) and s.rows[-1] != h]
    if sheet.name and len(tables) > 1:
        raise refuse(
            f"More than one sheet has a table of weeks: {', '.join(tables[:10])}."
            " Hide the others, or save the right one as CSV."
        )
    if len(sheet.rows) > MOST_ROWS:
        raise refuse(f"The table has more than {MOST_ROWS:,} rows.")
    below = [row for row in sheet.rows if row.number > header.number]
    return Table(header, _columns(header), [row for row in below if row.cells != header.cells])


def _role(cell: Cell) -> tuple[str, int] | None:
    words = re.findall("[a-z]+", re.sub(r"[(\[].*?[)\]]", " ", folded(cell)))
    return _ROLES.get("".join(word for word in words if word not in _FILLER))


def _roles(row: Row) -> set[str]:
    return {found[0] for cell in row.cells if cell and (found := _role(cell))}


def _fit(row: Row, needed: tuple[str, ...]) -> tuple[int, int, int]:
    roles = _roles(row)
    return len(roles.intersection(needed)), len(roles), len(row.cells) * (not roles)


def _header(sheet: Sheet, needed: tuple[str, ...]) -> Row:
    """Titles and export details may come before it."""
    return max(sheet.rows[:50], key=lambda row: _fit(row, needed))


def _columns(header: Row) -> dict[str, int]:
    found = sorted((fit, place) for place, c in enumerate(header.cells) if (fit := _role(c)))
    best: dict[str, tuple[int, int]] = {}
    for (role, rank), place in found:
        first_rank, first = best.setdefault(role, (rank, place))
        if first_rank == rank and first != place:
            raise refuse(
                f"Row {header.number}: “{header.cells[first]}” and “{header.cells[place]}” could"
                f" both be the {role.replace('_', ' ')}. Rename or remove one."
            )
    return {role: place for role, (_rank, place) in best.items()}
