"""Finding words in sentences that the database doesn't hold."""

import re
from collections.abc import Iterator
from typing import Any

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from lottery import formats
from lottery.activity.models import Activity
from lottery.formats import Venue
from lottery.wording.actions import WORDINGS
from lottery.wording.reading import fields, said, texts

AT_ONCE = 1000
_READ = ("id", "action", "facts", "summary", "week", "user__name")


def saying(rows: QuerySet[Activity], search: str, venue: Venue) -> Iterator[tuple[int, str]]:
    """Newest first, the id and sentence of each row with every word in it, its action or person."""
    words = search.casefold().split()
    likely: Any = rows.alias(raw=Cast("facts", TextField())).filter(_might_say(search, venue))
    likely = likely.values_list(*_READ, named=True).order_by("-pk")
    some = list(likely[:AT_ONCE])
    while some:
        for row in some:
            sentence = said(row, venue)
            text = f"{sentence} {row.action} {row.user__name or ''}".casefold()
            if all(word in text for word in words):
                yield row.id, sentence
        some = list(likely.filter(pk__lt=row.id)[:AT_ONCE]) if len(some) == AT_ONCE else []


def _might_say(search: str, venue: Venue) -> Q:
    """Spares the wording of most rows: each run of letters or digits must come from somewhere."""
    likely = Q()
    for run in re.findall(r"[^\W\d_]+|[1-9][0-9]*", search):
        actions = [
            action
            for action, wording in WORDINGS.items()
            if run.casefold() in " ".join([*texts(wording), formats.money(0, venue)]).casefold()
            or any(style not in ("", "money") for _, style in fields(wording))
        ]
        anywhere = Q(action__in=actions) | Q(facts__has_key="currency")
        for column in ("summary", "raw", "action", "user__name", "week"):
            anywhere |= Q(**{f"{column}__icontains": run})
        likely &= anywhere
    return likely
