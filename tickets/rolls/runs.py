"""Arithmetic on runs of numbers, each a first and a last."""

from collections.abc import Iterable, Iterator

Run = tuple[int, int]


def size(runs: Iterable[Run]) -> int:
    return sum(last - first + 1 for first, last in runs)


def joined(runs: Iterable[Run]) -> list[Run]:
    """In order, with those that touch or overlap made one."""
    result: list[Run] = []
    for first, last in sorted(runs):
        if result and first <= result[-1][1] + 1:
            result[-1] = result[-1][0], max(last, result[-1][1])
        else:
            result.append((first, last))
    return result


def without(runs: Iterable[Run], holes: Iterable[Run]) -> list[Run]:
    holes = joined(holes)
    return [piece for run in joined(runs) for piece in _pieces(run, holes)]


def common(runs: Iterable[Run], others: Iterable[Run]) -> list[Run]:
    runs = list(runs)
    return without(runs, without(runs, others))


def _pieces(run: Run, holes: list[Run]) -> Iterator[Run]:
    first, last = run
    for start, end in holes:
        if start <= last and end >= first:
            if start > first:
                yield first, start - 1
            first = end + 1
    if first <= last:
        yield first, last
