"""Amounts, numbers, tickets and cards as people write them."""

import re
from collections.abc import Collection, Iterable
from decimal import Decimal

from babel.numbers import list_currencies

from lottery.cards import parse_card
from lottery.errors import BadInput
from lottery.money import Currency
from lottery.rules.entries import APP_SERIES, LONGEST_NUMBER, series_name
from office.history.columns import folded
from office.history.sheet import Cell

_UNKNOWN = {"", "-", "–", "—", "?", "n/a", "na", "unknown", "none", "inconnu"}
_NO_CARD = {"none", "no card", "no draw", "no winner", "unclaimed", "not claimed", "aucune"}
_SIGN = rf"(?:(?:[A-Z]{{1,3}} ?)?[$£€¥](?: ?[A-Z]{{2,3}})?|{'|'.join(list_currencies())})"
_LABEL = (
    r"(?:week|wk|w|draw|semaine|sem|envelope|enveloppe|env|ticket|billet)?\.? ?(?:#|no\.?|n°)? ?"
)
_FRENCH = {"as": "A", "valet": "J", "dame": "Q", "reine": "Q", "roi": "K", "de": ""}
_FRENCH |= {"pique": "S", "coeur": "H", "carreau": "D", "trefle": "C"}


def wrong(detail: str) -> BadInput:
    return BadInput(None, detail)


def is_unknown(cell: Cell) -> bool:
    return folded(cell) in _UNKNOWN


def decimal_mark(cells: Iterable[Cell]) -> str | None:
    """The mark that a file's amounts plainly use for decimals, if they agree."""
    ends = (re.search(r"([.,])[0-9]{1,2}(?![0-9.,])", c) for c in cells if isinstance(c, str))
    marks = {end[1] for end in ends if end}
    return marks.pop() if len(marks) == 1 else None


def read_amount(cell: Cell, mark: str | None, currency: Currency) -> Decimal:
    """In minor units, with any fraction of one kept."""
    amount = cell if isinstance(cell, Decimal) else _typed_amount(str(cell), mark, currency)
    if not amount.is_finite() or not 0 <= amount < 10**12:
        raise wrong("isn't an amount from zero to a million million.")
    return amount.scaleb(currency.digits)


def _typed_amount(text: str, mark: str | None, currency: Currency) -> Decimal:
    text = re.sub(rf"^{_SIGN} ?(?=[-0-9.,])|(?<=[-0-9]) ?{_SIGN}$", "", text)
    # Accountants write a dash for no cents, and for nothing at all.
    text = re.sub(r"(^|[.,])[-–]$", r"\g<1>0", text)
    if re.fullmatch(r"[0-9]([.,][0-9]+)?[eE][-+]?[0-9]{1,2}", text):
        return Decimal(text.replace(",", "."))
    if found := re.fullmatch(r"[1-9][0-9]{0,2}([.,])[0-9]{3}", text):
        # 1,465 or 1.465: thousands, or three decimals?
        if currency.digits >= 3 and found[1] == (mark or "."):
            return Decimal(text.replace(",", "."))
        if found[1] == (mark or ".") or (currency.digits >= 3 and not mark):
            thousands = text.replace(found[1], "")
            raise wrong(f"could be thousands or decimals. If it is {thousands}, write it so.")
    grouped = r"[1-9][0-9]{0,2}(?P<gap>[ ,.'’])[0-9]{3}(?:(?P=gap)[0-9]{3})*"
    found = re.fullmatch(rf"({grouped}|[0-9]*)(?:(?!(?P=gap))[.,](?P<part>[0-9]+))?", text)
    if not text or not found:
        raise wrong("isn't an amount. Write it as 1465.00.")
    return Decimal(f"0{re.sub('[^0-9]', '', found[1])}.{found['part'] or 0}")


def read_whole(cell: Cell) -> int:
    found = re.fullmatch(rf"{_LABEL}([0-9]{{1,6}})(?:[.,]0*|st|nd|rd|th)?", _text(cell))
    if not found:
        raise wrong("isn't a whole number.")
    return int(found[1])


def read_ticket(cell: Cell, series: Cell) -> tuple[str, str]:
    """Its series, and its digits as printed."""
    text = re.sub(r"[.,]0{1,2}$", "", _text(cell))
    text = re.sub(r"(?<=[0-9])[ ,-](?=[0-9])", "", text)
    name = r"([^\W\d_](?:[^\W\d_]| )*?)"
    found = re.fullmatch(rf"(?:{name}[ :.-]*)??[#° ]*([0-9]+)(?: \(?{name}\)?)?", text)
    if not found or len(found[2]) > LONGEST_NUMBER:
        raise wrong("isn't a ticket. Write its number, as 0042 or red 0042.")
    written = re.sub(r"\b(ticket|billet|no|n)$", "", found[1] or found[3] or "")
    chosen = series_name(str(series) or written)[:60] or "paper"
    # The app numbers its own series from 1, and would issue this ticket again.
    return "paper-e" if chosen == APP_SERIES else chosen, found[2]


def read_card(cell: Cell, gone: Collection[str] = ()) -> str | None:
    """None where the sheet says that no card was turned."""
    if (text := folded(cell)) in _NO_CARD:
        return None
    if text == "joker" and "X1" in gone:
        return "X2"
    text = re.sub(r"^([♠♤♥♡♦♢♣♧])\W*(\w+)$", r"\2\1", text)
    if " de " in text:
        text = " ".join(_FRENCH.get(word, word) for word in text.split())
    try:
        return parse_card(text)
    except BadInput:
        lost = " If that was a suit's sign, save the file as UTF-8 or xlsx." * ("?" in text)
        raise wrong(f"isn't a card. Write its rank and suit, such as 7H.{lost}") from None


def _text(cell: Cell) -> str:
    return str(cell).casefold()
