from benchmarks.history import build
from lottery.journal.books import books
from tests.support.books import audit_lottery


def test_the_benchmarks_history_is_one_that_the_audit_accepts(db):
    lottery = build(weeks=2, sales_per_week=20, tickets_per_sale=5)
    assert (books(lottery).sales, lottery.next_ticket) == (40_000, 201)
    assert (lottery.latest_week().number, audit_lottery(lottery)) == (3, [])
