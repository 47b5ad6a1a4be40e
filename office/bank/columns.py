"""Finding a statement's table, with or without headings, and what each column holds."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from itertools import permutations

from django.utils.translation import gettext as _

from lottery.errors import BadInput
from lottery.money import Currency
from lottery.phrases import gettext_noop
from office.bank.files import MOST_LINES, signed_amount, too_many_lines
from office.sheets.amounts import decimal_mark
from office.sheets.columns import IGNORE, Column, Table, Vocabulary, folded
from office.sheets.dates import readings
from office.sheets.sheet import UNCLOSED, Cell, Row, Sheet, refuse

MONEY = ("amount", "in", "out")
# Several columns may hold each of these.
REPEATABLE = ("text", "in", "out")
GOES_OUT = "d|dr|db|debit|withdrawal|out|retrait|check|cheque"
COMES_IN = "c|cr|credit|deposit|in|depot|dslip"
SAMPLE = 60
# Loosely, to tell what a column is. Each amount is read strictly later.
_NUMBER = re.compile(
    r"[-+−–( ]{0,2}[A-Z]{0,3} ?[$£€¥]?[-+−( ]{0,3}[0-9.,][0-9.,'’ ]{0,30}"
    r"([eE][-+]?[0-9]+)?[-+)$£€¥A-Za-z. ]{0,6}"
)
_CODES = {"cad", "usd", "gbp", "eur", "aud", "nzd"}
_SIGNS = {"€": "eur", "euro": "eur", "euros": "eur", "£": "gbp", "us$": "usd"}

WORDS = Vocabulary(
    rows=gettext_noop("payments"),
    most_rows=MOST_LINES + 100,
    meanings={
        "date": gettext_noop("the date"),
        "text": gettext_noop("the description"),
        "amount": gettext_noop("the amount, with a minus for money out"),
        "in": gettext_noop("money in"),
        "out": gettext_noop("money out"),
        "balance": gettext_noop("the balance"),
        "direction": gettext_noop("whether it is a debit or a credit"),
        "cheque": gettext_noop("the cheque's number"),
        "status": gettext_noop("whether it is pending"),
        "account": gettext_noop("the account's number"),
        "currency": gettext_noop("the currency"),
    },
    plain={
        "(post(ed|ing)?|completed|booking|processed|cleared) date": ("date",),
        "date (posted|completed|comptable|comptabilisation|inscription)": ("date",),
        "(net )?(amount|montant)( net)?|value|(cad|usd|gbp|eur|aud|nzd)": ("amount",),
        "(amount |montant )?(credits?|deposits?|depots?)( amount)?|lodge?ments?": ("in",),
        "((money|paid|funds|amount) )?in|receipts?|recettes?": ("in",),
        "(amount |montant )?(debits?|withdrawals?|retraits?)( amount)?": ("out",),
        "((money|paid|funds|amount) )?out|payments|depenses?": ("out",),
        "((running|ledger|account|closing) )?bal(ance)?|solde": ("balance",),
        "(cheque|check|chq)( or slip)?#?|serial#?": ("cheque",),
        "status|state|statut|etat": ("status",),
        "(bank |posted )?account#|(bank|posted) account|compte#": ("account",),
        "(posted )?currency|devise": ("currency",),
        "debit credit|credit debit|dr cr|cr dr|d c|sens|type|details": ("direction",),
        "(sub )?description|narrative|narration|memo|payee|particulars|notes?": ("text",),
        "libelle.*|name|nom|counter ?party|message|label|detail|communication": ("text",),
        ".*ref(erence)?#?|(original|full|extended) description|motif|informations.*": ("text",),
    },
    vague={
        "(trans |effective |entry )?date( time)?|date ?op|day|jour|posted": ("date",),
        "value date|date ?val(eur)?|started date": ("date",),
    },
    filler={
        *("transaction", "transactions", "operation", "of", "de", "du", "la", "l", "en"),
        *("euro", "euros", "dollars"),
    },
    needed=[{"date"}, MONEY],
    allowed=lambda column, meanings, table: meanings,
)

days_of = lru_cache(maxsize=4096)(readings)


def find_table(sheets: list[Sheet]) -> Table:
    """With no headings, the header is a row of blanks, numbered 0."""
    tables = [(_fit(sheet), sheet) for sheet in sheets if sheet.rows]
    if not tables:
        raise refuse(_("The file is empty."))
    (is_headed, _cells, header), sheet = max(tables, key=lambda each: each[0][:2])
    if sheet.name and len(named := [s.name for fit, s in tables if fit[1]]) > 1:
        detail = _("More than one sheet has payments: %s. Save the right one as CSV.")
        raise refuse(detail % ", ".join(named[:10]))
    if len(sheet.rows) > WORDS.most_rows:
        raise too_many_lines()
    payments = [row for row in sheet.rows[:SAMPLE] if _is_payment(row)]
    if not (is_headed or payments):
        for row in (row for row in sheet.rows if row.cells == [UNCLOSED]):
            raise refuse(_("Row %d:") % row.number + " " + _("A quotation mark is never closed."))
        raise refuse(_("No row has a date and an amount. Download the statement as CSV or OFX."))
    if not is_headed:
        header = _unknown_headings(sheet, payments)
    rows = [row for row in sheet.rows if row.number > header.number and row.cells != header.cells]
    # Titles and totals say nothing of what a column holds.
    usual = [row for row in rows if _is_payment(row)] or rows
    if not is_headed:
        ((first, _rows),) = Counter(map(_dated_at, usual)).most_common(1)
        usual = [row for row in usual if _dated_at(row) == first]
    every = []
    for place, heading in enumerate(header.cells):
        values = [cell for row in usual for cell in row.cells[place : place + 1] if cell != ""]
        if values or heading != "":
            every.append(Column(place, str(heading), values, *_suggests(heading)))
    return Table(header, {}, rows, every)


def layout_of(table: Table) -> str:
    """The name under which its columns are remembered."""
    shape = [folded(cell) for cell in table.header.cells]
    dates = [] if table.header.number else [c.place for c in table.every_column if _has_dates(c)]
    return hashlib.sha256(ascii([shape, dates]).encode()).hexdigest()[:16]


def settle(
    table: Table, currency: Currency, remembered: Mapping[str, str], chosen: Mapping[str, str]
) -> None:
    """A person's word comes first, then the last file's, then the headings or the values."""
    _by_headings(table, currency)
    if not all(any(c.meaning in need for c in table.every_column) for need in WORDS.needed):
        _by_values(table, currency)
    known = {column.name for column in table.every_column}
    _give(table, {name: meaning for name, meaning in remembered.items() if name in known})
    _give(table, chosen)
    for column in table.every_column:
        rivals = [other for other in table.every_column if other.meaning == column.meaning]
        if column.meaning != IGNORE and not column.options:
            table.columns.setdefault(column.meaning, column.place)
        if rivals[1:] and column.meaning not in (IGNORE, *REPEATABLE):
            column.options = (column.meaning,)


def _give(table: Table, meanings: Mapping[str, str]) -> None:
    given = []
    for heading, meaning in meanings.items():
        found = [c for c in table.every_column if folded(heading) in (folded(c.heading), c.name)]
        if not found:
            listed = ", ".join(c.heading[:30] or c.name for c in table.every_column[:20])
            detail = _("No column is headed “%(heading)s”. The headings are: %(listed)s.")
            raise refuse(detail % {"heading": heading[:40], "listed": listed})
        for column in found:
            column.meaning, column.options = meaning, ()
        given += found
    taken = {column.meaning for column in given} - {*REPEATABLE}
    for column in table.every_column:
        if column not in given and column.meaning in taken:
            column.meaning = IGNORE


def _suggests(heading: Cell) -> tuple[tuple[str, ...], bool]:
    bare = re.sub(rf"\b({'|'.join(_CODES)})\b", "", folded(heading))
    return WORDS.suggests(bare if re.search("[a-z]", bare) else heading)


def currency_in(text: str) -> str:
    """Of a heading or an amount. A bare dollar sign could be anyone's."""
    words = (_SIGNS.get(word, word) for word in re.findall(r"us\$|[a-z]+|[€£]", folded(text)))
    return next((word.upper() for word in words if word in _CODES), "")


def _is_number(cell: Cell) -> bool:
    return isinstance(cell, Decimal) or (
        isinstance(cell, str) and bool(_NUMBER.fullmatch(cell) and re.search("[0-9]", cell))
    )


def _is_date(cell: Cell) -> bool:
    """A spreadsheet's serial number for a day could as well be an amount, unless it is whole."""
    return len(text := str(cell)) < 50 and bool(
        re.search("[0-9]", text) and not re.fullmatch(r"[0-9]+[.,][0-9]+", text) and days_of(cell)
    )


def _dated_at(row: Row) -> int | None:
    places = [place for place, cell in enumerate(row.cells) if _is_date(cell)]
    return min(places, key=lambda place: len(str(row.cells[place])) == 5, default=None)


def _is_payment(row: Row) -> bool:
    place = _dated_at(row)
    return place is not None and any(map(_is_number, row.cells[:place] + row.cells[place + 1 :]))


def _has_dates(column: Column) -> bool:
    return sum(map(_is_date, column.values[:SAMPLE])) * 2 > len(column.values[:SAMPLE])


def _fit(sheet: Sheet) -> tuple[bool, int, Row]:
    """Whether it has headings, and how many cells its payments are split into."""
    cells = sum(len(row.cells) for row in sheet.rows[:SAMPLE] if _is_payment(row))
    for row in sheet.rows[:SAMPLE]:
        if len(row.cells) > 1 and not _is_payment(row):
            known = {meaning for cell in row.cells for meaning in _suggests(cell)[0]}
            if all(known.intersection(need) for need in WORDS.needed):
                return True, cells, row
    return False, cells, sheet.rows[0]


def _unknown_headings(sheet: Sheet, payments: list[Row]) -> Row:
    ((width, _rows),) = Counter(len(row.cells) for row in payments).most_common(1)
    for row in [row for row in sheet.rows if row.number < payments[0].number][-1:]:
        filled = [cell for cell in row.cells if cell != ""]
        if len(filled) >= max(width - 1, 2) and not any(
            re.search("[0-9]{2}", str(c)) for c in filled
        ):
            return row
    return Row(0, [""] * width)


def _by_headings(table: Table, currency: Currency) -> None:
    for column in table.every_column:
        column.meaning = next(iter(column.suggested), IGNORE)

    def keep_one(meaning: str, *ranks: Mapping[Column, bool]) -> None:
        rivals = [column for column in table.every_column if column.meaning == meaning]
        for column in sorted(rivals, key=lambda c: [not rank[c] for rank in ranks])[1:]:
            column.meaning = IGNORE

    every = table.every_column
    # The day on which the bank booked it, before the day of the payment, before the value date.
    is_not_value = {c: "val" not in folded(c.heading) for c in every}
    keep_one(
        "date", {c: bool(c.values) for c in every}, {c: c.is_plain for c in every}, is_not_value
    )
    ours = [c for c in every if c.meaning in MONEY and currency_in(c.heading) == currency.code]
    has_sides = {"in", "out"} <= {column.meaning for column in every}
    is_signed = any(
        re.search(r"[-−–(]|DR", str(v)) for c in every if c.meaning == "amount" for v in c.values
    )
    for column in every:
        if column.meaning in MONEY and ours and currency_in(column.heading) != currency.code:
            column.meaning = IGNORE if currency_in(column.heading) else column.meaning
        if column.meaning == "amount" and has_sides:
            column.meaning = IGNORE
        if column.meaning == "direction":
            words = {folded(value) for value in column.values}
            says = [bool(re.fullmatch(f"{GOES_OUT}|{COMES_IN}", word)) for word in words]
            is_needed = not (is_signed or has_sides) and any(
                re.fullmatch(GOES_OUT, word) for word in words
            )
            column.meaning = "direction" if is_needed else IGNORE if all(says) else "text"
    for meaning in ("direction", "cheque", "status", "account", "currency", "balance"):
        keep_one(meaning)
    if not any(column.meaning == "text" for column in every):
        _find_text(table)


def _find_text(table: Table) -> None:
    for column in table.every_column:
        is_free = column.meaning == IGNORE and not (column.suggested or column.options)
        # One that never changes is the name of the branch or the account.
        is_fixed = len(column.values) > 2 and len(set(column.values)) == 1
        words = (v for v in column.values if re.search(r"[^\W\d]{2}", str(v)) and not _is_number(v))
        if is_free and not is_fixed and not _has_dates(column) and any(words):
            column.meaning = "text"


def _by_values(table: Table, currency: Currency) -> None:
    every = table.every_column
    for column in every:
        column.meaning = IGNORE if column.meaning in ("date", *MONEY) else column.meaning
    dated = [column for column in every if _has_dates(column)]
    if not dated:
        return
    when = min(dated, key=lambda column: len(str(column.values[0])) == 5)
    when.meaning = "date"
    numeric = [
        column
        for column in every
        if column is not when and sum(map(_is_number, column.values)) * 2 > len(column.values)
        if column not in dated or len(str(column.values[0])) == 5
    ]
    # Whole numbers beside these are cheques, branches or the bank's own counting.
    money = [c for c in numeric if any(re.search("[-+.,$£€(]", str(v)) for v in c.values)]
    rows = [row for row in table.rows if _dated_at(row) == when.place][:SAMPLE]
    found = _by_the_balance(rows, numeric[-6:], currency)
    money = money or numeric
    if not found and len(money) == 1 and any(re.search("[-−–(+]", str(v)) for v in money[0].values):
        found = {money[0]: "amount"}
    for column in numeric:
        column.meaning = found.get(column, IGNORE)
        is_some = len(column.values) < len(when.values) and column not in money
        if column in money and not found:
            column.options = (*MONEY, "balance")[: 3 + (len(money) > 1)]
        elif is_some and column not in found and "cheque" not in {c.meaning for c in every}:
            column.meaning = "cheque"
    _find_text(table)


def _by_the_balance(
    rows: list[Row], numeric: list[Column], currency: Currency
) -> dict[Column, str]:
    """A running balance proves which columns are the money, and which way each goes."""
    mark = decimal_mark(value for column in numeric for value in column.values)
    sums: dict[Column, list[int]] = {}
    for column in numeric:
        cells = [next(iter(row.cells[column.place :]), "") for row in rows]
        with suppress(BadInput):
            sums[column] = [signed_amount(c, mark, currency) if c != "" else 0 for c in cells]
    proofs = []
    for balance, one in permutations(sums, 2):
        if _follows(sums[balance], sums[one]):
            proofs.append({balance: "balance", one: "amount" if min(sums[one]) < 0 else "in"})
        elif min(sums[one]) >= 0 and _follows(sums[balance], [-n for n in sums[one]]):
            proofs.append({balance: "balance", one: "out"})
    for balance, into, out in permutations(sums, 3):
        moves = [a - abs(b) for a, b in zip(sums[into], sums[out], strict=True)]
        if any(sums[into]) and any(sums[out]) and _follows(sums[balance], moves):
            proofs.append({balance: "balance", into: "in", out: "out"})
    best = [proof for proof in proofs if len(proof) == max(map(len, proofs))]
    # Two rows can fit by chance.
    return best[0] if len(best) == 1 and len(rows) > 2 else {}


def _follows(balances: Sequence[int], moves: Sequence[int]) -> bool:
    steps = list(zip(balances, moves, strict=True))
    return all(moves) and any(
        all(run[n][0] == run[n - 1][0] + run[n][1] for n in range(1, len(run)))
        for run in (steps, steps[::-1])
    )
