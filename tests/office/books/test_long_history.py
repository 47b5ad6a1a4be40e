"""Work under the lottery's lock, the bank and the trends read a few rows of any history."""

from django.db import connection

from benchmarks.history import build
from lottery.accounts.actor import Actor
from lottery.journal.books import books
from lottery.lifecycle.next_game import reserve_left
from office.bank.accounts import choose_account
from office.bank.desk import desk_of
from office.bank.items import collect_all
from office.bank.reconciling import reckon
from office.bank.statements import import_statement, open_file
from office.books.entries import record_entry
from office.books.position import reconcile
from office.books.reading import fetch
from office.reports.filing import file_report
from office.trends.summary import summarise
from tickets.cash.cash_ups import undo_cash_up
from tickets.cash.deposits import record_deposit
from tickets.cash_up.sellers import cash_up_seller
from tickets.orders.refunds import pay_refund, refunds_due

ROWS_READ = """
    SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables
    WHERE relname IN ('tickets_sale', 'tickets_payment', 'lottery_posting', 'lottery_line')
"""


def test_no_work_on_the_money_adds_up_the_history(db):
    lottery = build(weeks=2, sales_per_week=800)
    manager, *_, never_counted = lottery.organisation.memberships.order_by("pk")
    on = {"lottery": lottery, "by": Actor.of(manager)}

    def cash_up():
        count = cash_up_seller(seller=never_counted.user_id, counted=0, **on)
        undo_cash_up(cash_up_id=count.pk, reason="Miscounted", **on)

    def refund():
        pay_refund(order=refunds_due(lottery).orders[0].reference, paid_by="cash", **on)

    def trends():
        summary = summarise(lottery)
        assert sum(each.amount for each in summary.sales_by["seller"]) == summary.books.sales

    def bank():
        assert reckon(lottery, account) == uncollected
        desk_of(account)

    account = choose_account(**on)
    statement = f"Date,Description,Amount,Balance\n{lottery.today()},Fee,-1,5"
    import_statement(upload=open_file(lottery, statement.encode()), **on)
    uncollected = reckon(lottery, account)
    collect_all()
    connection.cursor().execute("ANALYZE lottery_line, lottery_posting")
    works = {
        "trends": trends,
        "bank": bank,
        "cash-up": cash_up,
        "refund": refund,
        "deposit": lambda: record_deposit(amount=100, **on),
        "entry": lambda: record_entry(kind="from_organiser", amount=1, paid_by="cash", **on),
        "reconciliation": lambda: reconcile(bank=0, cash=0, **on),
        "report": lambda: file_report(**on),
        "books": lambda: books(lottery),
        "next game": lambda: reserve_left(lottery),
    }
    for name, work in works.items():
        # Tables this small would be read whole, even where an index serves.
        connection.cursor().execute("SET LOCAL enable_seqscan = off")
        ((before,),) = fetch(ROWS_READ)
        work()
        assert fetch(ROWS_READ)[0][0] - before < 50, name
