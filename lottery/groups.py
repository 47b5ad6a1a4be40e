"""Threads that want the same kind of work at once have it done for them all by one of them."""

from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from threading import Condition
from typing import Generic, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class Groups(Generic[Item, Outcome]):
    """One group runs at a time for each key, and those who arrive meanwhile make the next.

    So whoever arrives alone waits for nothing, and nobody gets work that began before they came.
    """

    def __init__(self) -> None:
        self._changed = Condition()
        self._waiting: dict[Hashable, list[tuple[Item, Future[Outcome]]]] = {}
        self._running: set[Hashable] = set()

    def join(
        self, key: Hashable, item: Item, work: Callable[[Sequence[Item]], Sequence[Outcome]]
    ) -> Outcome:
        """`work` gives an outcome for each item. If it raises, the whole group does."""
        mine: Future[Outcome] = Future()
        with self._changed:
            self._waiting.setdefault(key, []).append((item, mine))
            self._changed.wait_for(lambda: mine.done() or key not in self._running)
            if mine.done():
                return mine.result()
            self._running.add(key)
            items, futures = zip(*self._waiting.pop(key), strict=True)
        try:
            for future, outcome in zip(futures, list(work(items)), strict=True):
                future.set_result(outcome)
        except BaseException as error:
            for future in futures:
                future.set_exception(error)
        finally:
            with self._changed:
                self._running.remove(key)
                self._changed.notify_all()
        return mine.result()
