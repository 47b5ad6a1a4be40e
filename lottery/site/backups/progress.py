"""Keeps a long job from looking as if it has hung."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Say = Callable[[str], None]
LONGEST_SILENCE = 5.0


def silently(words: str) -> None:
    pass


@contextmanager
def reporting(say: Say) -> Iterator[Say]:
    """Gives a `say` that drops repeats, and fills each silence with the time so far."""
    began = spoke = time.monotonic()
    last, over = "", threading.Event()

    def step(words: str) -> None:
        nonlocal last, spoke
        if words != last:
            last, spoke = words, time.monotonic()
            say(words)

    def fill() -> None:
        nonlocal spoke
        while not over.wait(spoke + LONGEST_SILENCE - time.monotonic()):
            if time.monotonic() >= spoke + LONGEST_SILENCE:
                spoke = time.monotonic()
                say(f"  Still working, after {spoke - began:.0f} s.")

    (thread := threading.Thread(target=fill)).start()
    try:
        yield step
    finally:
        over.set()
        thread.join()
