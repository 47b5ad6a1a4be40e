"""Which lines and items are probably the same money. A person confirms each."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import combinations

from lottery.matching import folded
from office.bank.items import TERMINAL, TRANSFER, Item
from office.bank.matches import USUAL_FEE_PERCENT, Rest, says_fee
from office.bank.models import BankLine

# How long after the books' day the bank may show it: a cheque is good for six months.
CHEQUE_DAYS, USUAL_DAYS, BATCH_DAYS = 190, 10, 5
# And how long before, where it was entered late.
LATE_DAYS = 35
LONGEST_RUN, MOST_PARTS, MOST_NEAR = 4, 4, 12

_INTEREST = r"\b(interest|int|interets?)\b"
_CHEQUE = r"(?:\b(?:cheque|check|chq|chk)\b\D{0,8}|#)0*([0-9]{1,8})\b"
_NOT_A_BATCH = r"\b(e-?transfer|e-?tfr|virement interac|zelle|stripe|cash|atm|abm|branch|especes)\b"


@dataclass(frozen=True)
class Suggestion:
    lines: list[BankLine]
    items: list[Item]
    rest: str = ""

    @property
    def difference(self) -> int:
        return sum(x.amount for x in self.lines) - sum(x.amount for x in self.items)

    @property
    def size(self) -> int:
        return abs(self.difference)


def suggest(lines: Sequence[BankLine], items: Sequence[Item]) -> list[Suggestion]:
    """The surest kinds take their lines and items first."""
    free_lines, free_items = dict.fromkeys(lines), dict.fromkeys(items)
    found = []
    for kind in (_by_reference, _by_amount, _several_items, _several_lines, _net, _by_words):
        for each in kind(list(free_lines), list(free_items)):
            if all(x in free_lines for x in each.lines) and all(
                x in free_items for x in each.items
            ):
                found.append(each)
                for line in each.lines:
                    del free_lines[line]
                for item in each.items:
                    del free_items[item]
    return sorted(found, key=lambda each: (each.lines[0].day, each.lines[0].pk))


def _words(text: str) -> set[str]:
    return {word.lstrip("0") for word in re.findall(r"[a-z]+|[0-9]+", folded(text))} - {""}


def _number(item: Item) -> str:
    found = re.fullmatch(r"\D*0*([0-9]+)", item.reference) if item.kind != TRANSFER else None
    return found[1] if found else ""


def _by_reference(lines: list[BankLine], items: list[Item]) -> Iterator[Suggestion]:
    numbered = {(item.amount, _number(item)): item for item in reversed(items) if _number(item)}
    for line in lines:
        for word in sorted(_words(line.description)):
            if item := numbered.get((line.amount, word)):
                yield Suggestion([line], [item])


def _by_amount(lines: list[BankLine], items: list[Item]) -> Iterator[Suggestion]:
    """The nearest days first. Each item is offered once, so that thousands alike stay quick."""
    waiting: dict[tuple[int, date], list[Item]] = defaultdict(list)
    for item in items:
        waiting[item.amount, item.day].append(item)
    amounts = {item.amount for item in items}
    left = [line for line in lines if line.amount in amounts]
    for days in (*range(USUAL_DAYS + 1), *range(-1, -LATE_DAYS, -1), *range(11, CHEQUE_DAYS)):
        for line in [line for line in left if days <= USUAL_DAYS or line.amount < 0]:
            alike = waiting.get((line.amount, line.day - timedelta(days)), [])
            if found := next((item for item in alike if _could_be(line, item)), None):
                alike.remove(found)
                left.remove(line)
                yield Suggestion([line], [found])


def _could_be(line: BankLine, item: Item) -> bool:
    if item.kind == TERMINAL:
        return _is_batch(line) and 0 <= (line.day - item.day).days <= USUAL_DAYS
    cheque = re.search(_CHEQUE, folded(line.description)) if line.amount < 0 else None
    return not (cheque and _number(item) and cheque[1] != _number(item))


def _is_batch(line: BankLine) -> bool:
    text = folded(line.description)
    return not (re.search(_NOT_A_BATCH, text) or re.search(_INTEREST, text))


def _batches(items: list[Item]) -> list[list[Item]]:
    """A terminal's day, or a few days running, for one lottery or for all that share it."""
    days: dict[object, dict[date, list[Item]]] = defaultdict(lambda: defaultdict(list))
    for item in sorted((x for x in items if x.kind == TERMINAL), key=lambda x: x.day):
        days[item.lottery.pk][item.day].append(item)
        days[None][item.day].append(item)
    runs: dict[tuple[Item, ...], None] = {}
    for size in range(1, LONGEST_RUN + 1):
        for by_day in days.values():
            each = list(by_day.values())
            for start in range(len(each) - size + 1):
                run = tuple(item for day in each[start : start + size] for item in day)
                if (run[-1].day - run[0].day).days <= BATCH_DAYS:
                    # A later void may be of a sale that was never charged. It is then no fee.
                    later = (run[-1].day + timedelta(n + 1) for n in range(USUAL_DAYS))
                    voids = [x for day in later for x in by_day.get(day, ()) if x.amount < 0]
                    runs |= dict.fromkeys([(*voids, *run), run])
    return list(map(list, runs))


def _several_items(lines: list[BankLine], items: list[Item]) -> Iterator[Suggestion]:
    """A weekend's batches, a payout that lotteries share, or one trip with several deposits."""
    together: dict[object, list[Item]] = defaultdict(list)
    for item in items:
        together[item.key].append(item)
        together[item.kind, item.day].append(item)
    by_total = defaultdict(list)
    for group in (*_batches(items), *together.values()):
        if 1 < len(group) <= 50:
            by_total[sum(item.amount for item in group)].append(group)
    for line in lines:
        for group in by_total[line.amount]:
            if -BATCH_DAYS <= (line.day - group[-1].day).days <= USUAL_DAYS:
                yield Suggestion([line], group)


def _several_lines(lines: list[BankLine], items: list[Item]) -> Iterator[Suggestion]:
    """A terminal pays each brand of card apart, and a bank may split notes from coins."""
    by_day = defaultdict(list)
    for line in lines:
        by_day[line.day].append(line)
    for item in (item for item in items if item.kind in (TERMINAL, "deposit")):
        near = [x for days in range(BATCH_DAYS + 1) for x in by_day[item.day + timedelta(days)]]
        near = [x for x in near if 0 < x.amount < item.amount and _could_be(x, item)][:MOST_NEAR]
        for size in range(2, MOST_PARTS + 1):
            for parts in combinations(near, size):
                if sum(part.amount for part in parts) == item.amount:
                    yield Suggestion(list(parts), [item])


def _net(lines: list[BankLine], items: list[Item]) -> Iterator[Suggestion]:
    by_day = defaultdict(list)
    for line in (line for line in lines if line.amount > 0 and _is_batch(line)):
        by_day[line.day].append(line)
    batches = [(batch, sum(item.amount for item in batch)) for batch in _batches(items)]
    for days in range(BATCH_DAYS + 1):
        for batch, gross in batches:
            for line in by_day[batch[-1].day + timedelta(days)]:
                if 0 < (gross - line.amount) * 100 <= gross * USUAL_FEE_PERCENT:
                    yield Suggestion([line], batch, Rest.FEE)


def _by_words(lines: list[BankLine], items: list[Item]) -> Iterator[Suggestion]:
    # One that the books may have already is left for a person, or it would count twice.
    booked = {item.amount for item in items}
    for line in (line for line in lines if line.amount not in booked):
        if line.amount < 0 and says_fee(line):
            yield Suggestion([line], [], Rest.FEE)
        elif line.amount > 0 and re.search(_INTEREST, folded(line.description)):
            yield Suggestion([line], [], Rest.INTEREST)
