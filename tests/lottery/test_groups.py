from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from lottery.groups import Groups
from tests.support.server import wait_for


def test_those_who_arrive_during_one_group_make_the_next_and_other_keys_do_not_wait():
    groups, calls, may_finish = Groups(), [], Event()

    def double(numbers):
        calls.append(sorted(numbers))
        assert numbers != (1,) or may_finish.wait(60)
        return [2 * n for n in numbers]

    with ThreadPoolExecutor(4) as pool:
        first = pool.submit(groups.join, "here", 1, double)
        wait_for(lambda: calls)
        later = [pool.submit(groups.join, "here", n, double) for n in (2, 3, 4)]
        wait_for(lambda: len(groups._waiting.get("here", ())) == 3)
        assert groups.join("there", 5, double) == 10
        may_finish.set()
        assert [each.result() for each in (first, *later)] == [2, 4, 6, 8]
    assert calls == [[1], [5], [2, 3, 4]]


def test_work_that_fails_does_not_block_the_next_group():
    groups = Groups()
    with pytest.raises(ZeroDivisionError):
        groups.join("here", 0, lambda numbers: [1 / n for n in numbers])
    assert groups.join("here", 2, lambda numbers: [1 / n for n in numbers]) == 0.5
