"""Makes a logged action's sentence, in the reader's language and the venue's conventions."""

from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime
from string import Formatter
from types import SimpleNamespace
from typing import Any

from django.utils.translation import get_language, gettext

from lottery import formats
from lottery.accounts.models import Role
from lottery.activity.models import Activity
from lottery.cards import JOKERS, card_name
from lottery.formats import Venue
from lottery.look.cards import spoken_name
from lottery.money import Currency
from lottery.rules.shares import PrizeKind
from lottery.wording.actions import WORDINGS

_STYLES: dict[str, Callable[[Any, Venue], object]] = {
    "": lambda value, venue: value,
    "money": formats.money,
    "day": lambda day, venue: formats.day(date.fromisoformat(day), venue),
    "when": lambda moment, venue: formats.when(datetime.fromisoformat(moment), venue),
    "card": lambda card, venue: (
        card_name(card) if get_language() == "en" and card not in JOKERS else spoken_name(card)
    ),
    "role": lambda role, venue: Role(role).label,
    "prize": lambda kind, venue: gettext(PrizeKind(kind).label),
    "code": lambda code, venue: code.replace("_", " "),
    "details": lambda changed, venue: "; ".join(
        f"{name.replace('_', ' ')}: {new}" for name, new in changed.items()
    ),
}


def said(row: Activity, venue: Venue) -> str:
    """`row` needs only its `summary`, `action`, `facts` and `week`."""
    return row.summary or worded(row.action, row.week, row.facts, venue)


def worded(action: str, week: int | None, facts: Any, venue: Venue) -> str:
    try:
        return sentence(action, {"week": week, **(facts or {})}, venue)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        # A damaged row is for `audit` to name. It mustn't hide the rest of the log.
        return f"{action} {facts}"


def sentence(action: str, facts: Mapping[str, Any], venue: Venue) -> str:
    wording = WORDINGS[action]
    if isinstance(wording, dict):
        wording = wording[facts["kind"]]
    if "currency" in facts:
        currency = Currency(*facts["currency"])
        venue = SimpleNamespace(currency=currency, locale=venue.locale, zone=venue.zone)
    if isinstance(wording, tuple):
        stated = [p for p in wording if all(facts[name] is not None for name, _ in fields(p))]
        wording = " ".join(map(str, stated))
    words = ""
    for text, name, style, _ in Formatter().parse(str(wording)):
        words += text + (_written(facts[name], style or "", venue) if name else "")
    return words.strip()


def fields(wording: Any) -> list[tuple[str, str]]:
    """Each fact that a wording uses, and its style."""
    parsed = Formatter().parse(" ".join(texts(wording)))
    return [(name, style or "") for _, name, style, _ in parsed if name]


def texts(wording: Any) -> Iterator[str]:
    if isinstance(wording, dict | tuple):
        for part in wording.values() if isinstance(wording, dict) else wording:
            yield from texts(part)
    else:
        yield str(wording)


def _written(value: Any, style: str, venue: Venue) -> str:
    if isinstance(value, list):
        return (", " if style else " ").join(_written(each, style, venue) for each in value)
    return "—" if value is None else str(_STYLES[style](value, venue))
