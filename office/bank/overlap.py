"""Which of a file's lines an earlier statement already had.

Lines are counted by day and amount, so two true payments that look alike both count. A bank's own
id never decides alone: banks reuse them, and change them between downloads.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import date

from office.bank.files import File, Read
from office.bank.models import BankLine, Statement

Names = Callable[[str, str], Iterable[Hashable]]


def already_held(
    file: File, held: Sequence[BankLine], statements: Sequence[Statement]
) -> list[BankLine | None]:
    """For each of the file's lines. `held` and `statements` are those of the file's days."""
    found: list[BankLine | None] = [None] * len(file.lines)
    left = dict.fromkeys(held)

    def pair(names: Names, may: Callable[[Read, BankLine], bool] = lambda new, old: True) -> None:
        waiting: dict[Hashable, list[BankLine]] = defaultdict(list)
        for old in reversed(left):
            for name in names(old.description, old.mark):
                waiting[old.day, old.amount, name].append(old)
        for place, new in enumerate(file.lines):
            for name in () if found[place] else names(new.text, new.mark):
                alike = waiting[new.day, new.amount, name]
                while alike and alike[-1] not in left:
                    alike.pop()
                if alike and may(new, alike[-1]):
                    found[place] = alike.pop()
                    del left[found[place]]  # type: ignore[arg-type]
                    break

    seams = _seams(file, statements)

    def is_whole_day(new: Read, old: BankLine) -> bool:
        return new.day not in seams

    pair(lambda text, mark: [(text, mark)])
    pair(lambda text, mark: [text], is_whole_day)
    # Another format words a payment differently, but keeps a name or a reference.
    uses = Counter(word for line in file.lines for word in _words(line.text))
    pair(lambda text, mark: [word for word in _words(text) if uses[word] == 1], is_whole_day)
    pair(lambda text, mark: [""], is_whole_day)
    # An erased line has only its day, its amount and its mark.
    left = dict.fromkeys(line for line in left if not line.description)
    pair(lambda text, mark: [mark])
    return found


def _words(text: str) -> list[str]:
    return sorted(set(re.findall(r"\w{3,}", text.upper())))


def _seams(file: File, statements: Sequence[Statement]) -> set[date]:
    """Days that this file may share with another and yet carry on from, as "since last time"."""
    seams = set()
    for other in statements:
        for day, theirs, end, start in (
            (file.first_day, other.last_day, other.closing, file.opening),
            (file.last_day, other.first_day, file.closing, other.opening),
        ):
            has_balances = end is not None and start is not None
            if day == theirs and (end == start if has_balances else other.layout == file.layout):
                seams.add(day)
    return seams
