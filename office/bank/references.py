"""Finding orders' references in what payers typed."""

import re
from collections.abc import Sequence
from datetime import timedelta

from lottery.weeks.models import Lottery
from office.bank.files import Read
from office.books.reading import fetch
from tickets.orders.finding import ALPHABET, LENGTH, squeezed

_ONE = f"[{ALPHABET}]{{{LENGTH}}}"
_ORDERS = """
    SELECT reference, o.amount, placed_at
    FROM tickets_order o JOIN lottery_lottery lottery ON lottery.id = o.lottery_id
    WHERE reference = ANY(%(references)s) AND organisation_id = %(organisation)s
"""


def whole_words(text: str) -> list[str]:
    words = re.findall("[0-9A-Z]+", text.upper())
    return list(dict.fromkeys(word for word in words if re.fullmatch(_ONE, word)))


def orders_named(lottery: Lottery, lines: Sequence[Read]) -> list[list[str]]:
    """One that is run into other text, or split, could be chance, so its amount must agree too."""
    inside = [
        re.findall(f"(?=({_ONE}))", squeezed(line.text)) if line.amount > 0 else []
        for line in lines
    ]
    wanted = list({each for found in inside for each in found})
    rows = fetch(_ORDERS, references=wanted, organisation=lottery.organisation_id)
    amounts = {reference: amount for reference, amount, _at in rows}
    # The bank's day may be a day behind the venue's.
    placed = {reference: lottery.day_of(at) - timedelta(1) for reference, _amount, at in rows}
    named = []
    for line, found in zip(lines, inside, strict=True):
        known = [each for each in dict.fromkeys(found) if each in placed]
        known = [each for each in known if placed[each] <= line.day]
        whole = [each for each in known if each in whole_words(line.text)]
        named.append(whole or [each for each in known if amounts[each] == line.amount][:1])
    return named
