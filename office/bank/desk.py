"""All that waits for the treasurer, on one snapshot."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from lottery.matching import folded
from office.bank.accounts import lotteries_of
from office.bank.items import TRANSFER, Found, Lotteries, open_items
from office.bank.models import BankAccount, BankLine
from office.bank.references import whole_words
from office.bank.suggestions import CHEQUE_DAYS, Suggestion, suggest
from office.bank.transfers import (
    MOST_AT_ONCE,
    READY,
    Transfer,
    Verdict,
    sort_transfers,
    waiting_lines,
)

SHOWN = 100
# The oldest lines, and the items nearest them, are what suggestions are made from.
MOST_LINES, MOST_ITEMS = 1_000, 10_000
_A_TRANSFER = r"\b(e-?transfer|e-?tfr|transfer|virement|zelle|osko|payid|fpi)\b"


@dataclass
class Desk:
    lotteries: Lotteries
    # Those that one press confirms, and those of the closing day, which need a word too.
    together: list[Transfer]
    apart: list[Transfer]
    suggestions: list[Suggestion]
    # What is left on each side.
    lines: list[BankLine]
    items: Found
    open_lines: int

    @property
    def verdicts(self) -> list[tuple[Verdict, int, int]]:
        counts, sums = Counter[Verdict](), Counter[Verdict]()
        for each in self.together:
            counts[each.verdict] += 1
            sums[each.verdict] += each.line.amount
        return [(verdict, counts[verdict], sums[verdict]) for verdict in Verdict if counts[verdict]]

    @property
    def through(self) -> int | None:
        return max((each.line.pk for each in self.together), default=None)


def desk_of(account: BankAccount) -> Desk:
    lotteries, unmatched = lotteries_of(account), account.lines.filter(match=None)
    transfers = sort_transfers(lotteries, list(waiting_lines(account)[:MOST_AT_ONCE]))
    together = [x for x in transfers if x.verdict in (*READY, Verdict.CLOSING_DAY)]
    lines = list(unmatched.filter(orders=[]).order_by("day", "pk")[:MOST_LINES])
    suggestions = []
    if lines:
        # An order that a line names isn't offered to another line.
        named = {name for each in transfers for name in each.line.orders}
        near = open_items(
            lotteries,
            MOST_ITEMS,
            since=lines[0].day - timedelta(CHEQUE_DAYS),
            order_by=f"kind = '{TRANSFER}', abs(day - DATE '{lines[0].day}')",
        )
        items = [x for x in near.items if x.kind != TRANSFER or x.reference not in named]
        suggestions = suggest(lines, sorted(items, key=lambda item: item.day))
    taken = {line for each in suggestions for line in each.lines}
    lines = [line for line in lines if line not in taken]
    unknown = dict.fromkeys(filter(_is_a_transfer, lines))
    apart = [x for x in transfers if x.verdict not in (*READY, Verdict.CLOSING_DAY)]
    apart += [Transfer(line, Verdict.UNKNOWN) for line in unknown]
    spoken_for = {item.id for each in suggestions for item in each.items}
    spoken_for |= {item.id for each in together for item in each.items}
    found = open_items(lotteries, SHOWN + len(spoken_for), order_by="day DESC")
    left = [item for item in found.items if item.id not in spoken_for][:SHOWN]
    return Desk(
        lotteries,
        together,
        apart,
        suggestions,
        [line for line in lines if line not in unknown],
        Found(left[::-1], found.number - len(spoken_for)),
        unmatched.count(),
    )


def _is_a_transfer(line: BankLine) -> bool:
    has_reference = any(not word.isdigit() for word in whole_words(line.description))
    return line.amount > 0 and bool(
        has_reference or re.search(_A_TRANSFER, folded(line.description))
    )
