"""A card is its rank and suit, as "AS" or "10H". The jokers are "X1" and "X2"."""

import re
import unicodedata

from lottery.errors import BadInput

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")
PACK = tuple(rank + suit for suit in SUITS for rank in RANKS)
JOKERS = ("X1", "X2")
ALL_CARDS = PACK + JOKERS

_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
RANK_NAMES = dict(zip(RANKS, _RANK_WORDS.split(), strict=True))
SUIT_NAMES = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
_SUIT_SIGNS = {"S": "♠♤", "H": "♥♡", "D": "♦♢", "C": "♣♧"}

_SPELLINGS = {
    rank_text + joiner + suit_text: rank + suit
    for rank, rank_name in RANK_NAMES.items()
    for suit, suit_name in SUIT_NAMES.items()
    for rank_text in (rank.lower(), rank_name, *(["t"] if rank == "10" else []))
    for joiner in ("", "of")
    for suit_text in (suit.lower(), suit_name, suit_name[:-1], *_SUIT_SIGNS[suit])
} | {
    **dict.fromkeys(("x1", "joker", "joker1", "firstjoker", "redjoker"), "X1"),
    **dict.fromkeys(("x2", "joker2", "secondjoker", "blackjoker"), "X2"),
}


def parse_card(text: str, field: str | None = "card") -> str:
    """Reads "7h", "7♥", "7 of Hearts" and "Seven of Hearts" alike."""
    # Normalising a long run of accents takes quadratic time.
    folded = unicodedata.normalize("NFKC", text if len(text) <= 100 else "").casefold().strip()
    if card := _SPELLINGS.get(re.sub(r"^the |[\s\ufe0e\ufe0f._#-]", "", folded)):
        return card
    raise BadInput(field, f"“{text[:40]}” is not a card. Write its rank and suit, such as 7H.")


def card_name(card: str) -> str:
    if card in JOKERS:
        return f"joker {card[1]}"
    return f"{RANK_NAMES[card[:-1]]} of {SUIT_NAMES[card[-1]]}"
