import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db import transaction
from django.utils import translation

from lottery.batches import once_for_all, run_batch, together
from lottery.web.queues import LARGEST_BATCH, Queues


@pytest.fixture
def halve():
    def work(numbers):
        work.calls.append(list(numbers))
        return [ValueError(n) if n % 2 else n // 2 for n in numbers]

    work.calls = []
    return work


def test_alone_the_work_is_simply_done(halve):
    assert together(halve, 8) == 4
    with pytest.raises(ValueError, match="7"):
        together(halve, 7)
    assert halve.calls == [[8], [7]]


def test_each_step_is_done_once_for_all_who_reach_it(halve):
    def quarter(number):
        return together(halve, together(halve, number))

    two, error, three = run_batch([partial(quarter, n) for n in (8, 7, 12)])

    assert (two, error.args, three) == (2, (7,), 3)
    assert halve.calls == [[8, 7, 12], [4, 6]]


def test_only_the_same_question_shares_an_answer():
    asked = []

    def look_up(name):
        asked.append(name)
        return name.upper()

    assert run_batch([partial(once_for_all, look_up, name) for name in "aba"]) == ["A", "B", "A"]
    assert asked == ["a", "b"]


def test_work_that_fails_fails_everyone_who_waited_for_it_and_nobody_else():
    def fail():
        raise KeyError

    outcomes = run_batch([partial(once_for_all, fail), lambda: "fine", partial(once_for_all, fail)])
    assert list(map(type, outcomes)) == [KeyError, str, KeyError]


def test_members_start_from_the_callers_context_and_keep_their_changes_to_themselves():
    def speak(language):
        before = translation.get_language()
        translation.activate(language)
        once_for_all(str)
        return before, translation.get_language()

    with translation.override("de"):
        assert run_batch([partial(speak, "fr"), partial(speak, "es")]) == [
            ("de", "fr"),
            ("de", "es"),
        ]
        assert translation.get_language() == "de"


def test_nobody_is_let_into_a_members_own_transaction(db, halve):
    inside = transaction.atomic(partial(together, halve, 2))
    assert run_batch([partial(together, halve, 4), inside, partial(together, halve, 6)]) == [
        2,
        1,
        3,
    ]
    assert halve.calls == [[2], [4, 6]]


def test_a_queue_serves_bounded_batches_and_outlasts_those_who_fail_or_leave(halve):
    async def crowd():
        queues, numbers = Queues(), [1, *range(2, 4 * LARGEST_BATCH, 2)]
        with ThreadPoolExecutor(2) as pool:
            odd, gone, *rest = [
                queues.join("here", pool, partial(together, halve, n)) for n in numbers
            ]
            gone.cancel()
            with pytest.raises(ValueError, match="1"):
                await odd
            return await asyncio.gather(*rest)

    # Playwright may have left a loop running in this thread.
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, crowd()).result() == list(range(2, 2 * LARGEST_BATCH))
    assert list(map(len, halve.calls)) == [LARGEST_BATCH, LARGEST_BATCH]
