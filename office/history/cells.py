"""Numbers, tickets and cards as people write them."""

import re
from collections.abc import Collection
from contextlib import suppress

from lottery.cards import parse_card
from lottery.errors import BadInput
from lottery.phrases import gettext as _
from lottery.rules.entries import APP_SERIES, LONGEST_NUMBER, UNNAMED_SERIES, series_name
from office.sheets import dates
from office.sheets.amounts import wrong
from office.sheets.columns import folded
from office.sheets.sheet import Cell

_UNKNOWN = {"", "-", "–", "—", "?", "n/a", "na", "unknown", "none", "inconnu", "tbd", "tba"}
_NO_CARD = {"none", "no card", "no draw", "no winner", "unclaimed", "not claimed", "aucune"}
_NO_CARD |= {"cancelled", "canceled", "pas de tirage"}
_NICKNAMES = {"deuce": "2", "trey": "3", "knave": "J"}
_BETWEEN_PARTS = r" [-/] |[–—(),:;!]|(?:(?<=#[0-9])|(?<=#[0-9]{2}))[ -]"
_LABEL = (
    r"(?:week|wk|w|draw|semaine|sem|envelope|enveloppe|env|ticket|billet)?\.? ?(?:#|no\.?|n°)? ?"
)
_FRENCH = {"as": "A", "valet": "J", "dame": "Q", "reine": "Q", "roi": "K", "de": ""}
_FRENCH |= {"pique": "S", "coeur": "H", "carreau": "D", "trefle": "C"}


def is_unknown(cell: Cell) -> bool:
    return folded(cell) in _UNKNOWN


def read_whole(cell: Cell) -> int:
    found = re.fullmatch(rf"{_LABEL}([0-9]{{1,6}})(?:[.,]0*|st|nd|rd|th)?:?", _text(cell))
    if not found:
        raise wrong(_("isn't a whole number."))
    return int(found[1])


def read_week(cell: Cell) -> tuple[int, str]:
    """Its number, and its date if the cell has that too, as in "1 - 03/17/2015"."""
    found = re.fullmatch(rf"({_LABEL}[0-9]{{1,4}})[ :,]+[-–—(]? ?(.{{5,}}?)\)?", _text(cell))
    is_dated = found and (dates.readings(found[2]) or dates.lacks_year(found[2]))
    if found and is_dated and not dates.readings(cell):
        return read_whole(found[1]), found[2]
    if dates.readings(cell):
        raise wrong(_("isn't a whole number."))
    return read_whole(cell), ""


def read_count(cell: Cell) -> int:
    text = re.sub(r"(?<=[0-9])[ ,.'’](?=[0-9]{3}\b)", "", _text(cell))
    if not (found := re.fullmatch(r"([0-9]{1,9})(?:\.0)?(?: tickets?| billets?)?", text)):
        raise wrong(_("isn't a number of tickets."))
    return int(found[1])


def read_ticket(cell: Cell, series: Cell) -> tuple[str, str]:
    """Its series, and its digits as printed."""
    text = re.sub(r"[.,]0{1,2}$", "", _text(cell))
    text = re.sub(r"(?<=[0-9])[ ,-](?=[0-9])", "", text)
    name = r"([^\W\d_](?:[^\W\d_]| )*?)"
    found = re.fullmatch(rf"(?:{name}[ :.-]*)??[#° ]*([0-9]+)(?: \(?{name}\)?)?", text)
    if not found or len(found[2]) > LONGEST_NUMBER:
        raise wrong(_("isn't a ticket. Write its number, as 0042 or red 0042."))
    written = re.sub(r"\b(ticket|billet|no|n)$", "", found[1] or found[3] or "")
    chosen = series_name(str(series) or written)[:60] or UNNAMED_SERIES
    # The app numbers its own series from 1, and would issue this ticket again.
    return "paper-e" if chosen == APP_SERIES else chosen, found[2]


def read_card(cell: Cell, gone: Collection[str] = ()) -> str | None:
    """None where the sheet says that no card was turned."""
    return read_turn(cell, gone)[0]


def read_turn(cell: Cell, gone: Collection[str] = ()) -> tuple[str | None, int | None]:
    """The card, and the envelope if the cell has that too, as in "#12 – 9 of Hearts"."""
    text = folded(cell)
    with suppress(BadInput):
        return _card(text, gone), None
    cards, envelopes, is_plain = [], [], True
    for part in filter(None, map(str.strip, re.split(_BETWEEN_PARTS, text))):
        try:
            cards.append(_card(part, gone))
        except BadInput:
            if re.fullmatch(rf"{_LABEL}[0-9]{{1,2}}", part):
                envelopes.append(read_whole(part))
            else:
                # A remark, such as "new board", is passed over unless it may hide a card or number.
                is_plain &= not re.search(r"[0-9?♠♥♦♣]|\b(heart|spade|diamond|club|joker)", part)
    if len(cards) == 1 and len(envelopes) < 2 and is_plain:
        return cards[0], next(iter(envelopes), None)
    if len(cards) > 1:
        raise wrong(_("has several cards. Give each a row, with the same week and no sales."))
    lost = _(" If that was a suit's sign, save the file as UTF-8 or xlsx.") * ("?" in text)
    raise wrong(_("isn't a card. Write its rank and suit, such as 7H.%(lost)s") % {"lost": lost})


def with_suit(rank: Cell, suit: Cell) -> Cell:
    """Where the suit has a column of its own."""
    for joiner in ("of", "de") if suit != "" else ():
        with suppress(BadInput):
            return _card(folded(f"{rank} {joiner} {suit}"), ()) or rank
    return rank


def is_no_draw(cell: Cell) -> bool:
    return bool(re.match(r"no draw|cancell?ed|pas de tirage", folded(cell)))


def _card(text: str, gone: Collection[str]) -> str | None:
    if text in _NO_CARD:
        return None
    if text == "joker" and "X1" in gone:
        return "X2"
    text = re.sub(r"^([♠♤♥♡♦♢♣♧])\W*(\w+)$", r"\2\1", text)
    names = _FRENCH if " de " in text else _NICKNAMES
    return parse_card(" ".join(names.get(word, word) for word in text.split()))


def _text(cell: Cell) -> str:
    return str(cell).casefold()
