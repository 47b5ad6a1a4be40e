"""The one way in which typed words and names are compared. `lottery.searching` has it as SQL."""

import re
import unicodedata
from collections.abc import Iterator

# A number keeps these digits whether or not it is written with its country's code.
PHONE_DIGITS = 9
PHONE = re.compile(r"[0-9](?:[ ().-]{0,3}[0-9]){6,}")
MOST_WORDS = 12

_APOSTROPHES, _DASHES = "‘’ʻʼ`´", "‐‑‒–—―−"
_STRAIGHT = str.maketrans(_APOSTROPHES + _DASHES, "'" * len(_APOSTROPHES) + "-" * len(_DASHES))
# Letters that Unicode doesn't spell as another with an accent.
_LETTERS = str.maketrans(
    {"ß": "ss", "æ": "ae", "œ": "oe"} | dict(zip("øłđıς", "oldiσ", strict=True))
)
_UNSEEN = re.compile("['\u00ad\u0300-\u036f\u200b-\u200f\u202a-\u202e\ufeff]")


def straightened(text: str) -> str:
    """With the plain apostrophe and hyphen, where a phone's keyboard has put its own."""
    return text.translate(_STRAIGHT)


def folded(text: str) -> str:
    """Without case, accents or apostrophes. PostgreSQL's `lottery_searchable` must agree."""
    letters = unicodedata.normalize("NFKD", straightened(text))
    return _UNSEEN.sub("", letters).lower().translate(_LETTERS)


def name_words(name: str) -> frozenset[str]:
    """A name without its case, accents, punctuation or order."""
    return frozenset(re.findall(r"\w+", folded(name)))


def same_name(one: str, other: str) -> bool:
    """Spacing counts for nothing either: "O Hara" is "O'Hara"."""
    ours, theirs = (re.findall(r"\w+", folded(name)) for name in (one, other))
    return bool(ours) and (set(ours) == set(theirs) or "".join(ours) == "".join(theirs))


def may_be_same_name(one: str, other: str) -> bool:
    """For a warning, which a middle name on either side mustn't hide."""
    shorter, longer = sorted(map(name_words, (one, other)), key=len)
    return same_name(one, other) or (len(shorter) > 1 and shorter <= longer)


def searchable(text: str) -> str:
    """What a search looks in. The digits come again, so that a phone's punctuation is no matter."""
    return f"{folded(text)} #{re.sub('[^0-9]', '', text)}"


def search_words(search: str) -> list[str]:
    """Each must be found, in any order. A search of mere punctuation is taken as it is."""
    text = folded(search)
    return list(dict.fromkeys(_words(text)))[:MOST_WORDS] or search.split()[:MOST_WORDS]


def _words(text: str) -> Iterator[str]:
    for address in re.findall(r"[\w.+%-]*@[\w.-]*", text[:1000]):
        yield address.rstrip(".")
        text = text.replace(address, ";")
    for phone in PHONE.findall(text):
        yield re.sub("[^0-9]", "", phone)[-PHONE_DIGITS:]
    # An amount, a time or a range stays whole.
    yield from re.findall(r"(?:\w|(?<=[0-9])[.,:-](?=[0-9]))+", PHONE.sub(";", text))


def short_word_pattern(word: str, words: list[str], edge: str = r"\b") -> str:
    """Nearly every text has an "e" and a "9". Beside other words, such a one must stand out."""
    if len(word) > 2 or len(words) == 1 or not (word.isascii() and word.isalnum()):
        return ""
    return f"{edge}0*{word}{edge}" if word.isdigit() else edge + word


def says(text: str, search: str) -> bool:
    within, words = searchable(text), search_words(search)
    return all(
        word in within and re.search(short_word_pattern(word, words), within) for word in words
    )


def names_are_alike(one: str, other: str) -> bool:
    """One of them may be only a first name."""
    shorter, longer = sorted(map(name_words, (one, other)), key=len)
    return bool(shorter) and shorter <= longer
