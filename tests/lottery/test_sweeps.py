from lottery.sweeps import alone_at, carrying_on
from tests.support.races import at_once


def test_one_rows_fault_is_logged_and_holds_up_no_other(caplog):
    done = []
    for pk in (1, 0, 2):
        with carrying_on("Halving row", pk):
            done.append(2 // pk)
    assert done == [2, 1]
    assert caplog.messages == ["Halving row 0 failed"]


def test_a_job_is_one_workers_until_it_ends(transactional_db):
    def another_worker(job="backups"):
        with alone_at(job) as alone:
            return alone

    with alone_at("backups") as first:
        assert first
        assert at_once(another_worker, lambda: another_worker("audits")) == [False, True]
    assert at_once(another_worker) == [True]
