"""What a statement's file says, whatever its format."""

import re
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from django.utils.translation import gettext as _

from lottery.errors import BadInput
from lottery.money import Currency
from office.sheets.amounts import read_amount, wrong
from office.sheets.sheet import Cell, refuse

MOST_LINES = 10_000
MOST_PROBLEMS = 20
LONGEST_TEXT = 300


@dataclass
class Read:
    """One line. Money that came in is positive."""

    row: int
    day: date
    amount: int
    text: str
    balance: int | None = None
    # The bank's own name for it.
    name: str = ""

    @property
    def mark(self) -> str:
        """What tells it from a line with the same day, amount and text."""
        return self.name or ("" if self.balance is None else str(self.balance))


@dataclass
class File:
    # Oldest first.
    lines: list[Read]
    first_day: date
    last_day: date
    # Files of one layout word a payment alike.
    layout: str
    closing: int | None = None
    # The last digits of the account's number.
    number: str = ""
    date_order: str = ""
    notes: list[str] = field(default_factory=list)

    @property
    def opening(self) -> int | None:
        return None if self.closing is None else self.closing - sum(x.amount for x in self.lines)


@dataclass(frozen=True, kw_only=True)
class Choices:
    """What a person says now, and what the account remembers, which a file may overrule."""

    currency: Currency
    today: date
    date_order: str = ""
    usual_order: str = ""
    number: str = ""
    usual_number: str = ""


def signed_amount(cell: Cell, mark: str | None, currency: Currency) -> int:
    """Money out may have a minus on either side, brackets or DR."""
    sign, bare = (-1 if cell < 0 else 1, abs(cell)) if isinstance(cell, Decimal) else _sign(cell)
    amount = read_amount(bare, mark, currency)
    # A spreadsheet's arithmetic leaves noise far below a cent.
    if abs(amount - round(amount)) > Decimal("0.0001"):
        raise wrong(_("has more than %d decimal places.") % currency.digits)
    return sign * round(amount)


def _sign(cell: Cell) -> tuple[int, Cell]:
    text = re.sub("[−–—]", "-", str(cell))
    for sign, pattern in (
        (-1, r"([^0-9(]*)\((.+)\)([^0-9]*)"),
        (-1, r"([^0-9-]*)- ?([^-]*[0-9].*)()"),
        (-1, r"(.*[0-9]) ?(?:-|(?i:dr?|db|od)\.?)()( ?[$£€]?)"),
        (1, r"([^0-9+]*)\+ ?(.+)()"),
        (1, r"(.*[0-9]) ?(?:\+|(?i:cr?)\.?)()( ?[$£€]?)"),
    ):
        if found := re.fullmatch(pattern, text):
            return sign, "".join(found.groups()).strip()
    return 1, text


def last_digits(number: Cell) -> str:
    return re.sub("[^0-9]", "", str(number))[-4:]


def one_account(numbers: set[str], choices: Choices) -> str:
    """Some banks put all of a customer's accounts in one file."""
    if choices.number in numbers - {""}:
        return choices.number
    if len(numbers) <= 1:
        return next(iter(numbers), "")
    if choices.usual_number in numbers - {""} and not choices.number:
        return choices.usual_number
    detail = _("The file has several accounts, which end in %s. Say which is the lottery's.")
    raise BadInput("number", detail % ", ".join(sorted(numbers - {""})[:10]))


def check_currency(code: str, currency: Currency) -> None:
    if re.fullmatch("[A-Z]{3}", code) and code != currency.code:
        detail = _("The statement is in %(theirs)s, and the lottery is in %(ours)s.")
        raise refuse(detail % {"theirs": code, "ours": currency.code})


def check_lines(lines: list[Read], problems: list[str]) -> None:
    if problems:
        raise refuse("\n".join(problems[:MOST_PROBLEMS]))
    if not lines:
        raise refuse(_("The file has no payments in it. Check the days that you asked for."))
    if len(lines) > MOST_LINES:
        raise too_many_lines()


def too_many_lines() -> BadInput:
    return refuse(_("The statement has more than 10,000 lines. Download fewer days at a time."))
