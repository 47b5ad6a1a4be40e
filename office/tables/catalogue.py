from django.utils.translation import gettext as _

from lottery.errors import NotFound
from office.tables import bank, counts, draws, money, orders, paper, sales
from office.tables.exceptions import EXCEPTIONS
from office.tables.log import ACTIONS, LOG
from office.tables.table import Table

TABLES = [
    draws.WEEKS,
    draws.JACKPOT,
    sales.SALES,
    sales.SELLERS,
    *counts.SLICED,
    counts.BUYERS,
    money.LEDGER,
    LOG,
    ACTIONS,
    EXCEPTIONS,
    draws.CARDS,
    draws.PRIZES,
    draws.PAYOUTS,
    money.ENTRIES,
    money.RECONCILIATIONS,
    bank.BANK_LINES,
    bank.BANK_MATCHES,
    bank.BANK_RECONCILIATIONS,
    money.REPORTS,
    counts.JOURNALS,
    paper.CASH_UPS,
    paper.DEPOSITS,
    paper.ROLLS,
    paper.ISSUES,
    paper.TALLIES,
    paper.WRITE_OFFS,
    orders.ORDERS,
    orders.PAYMENTS,
    orders.REFUNDS,
    draws.DECK,
]


def find_table(name: str) -> Table:
    for table in TABLES:
        if table.name == name:
            return table
    raise NotFound(_("There is no such table. There are: %s.") % ", ".join(t.name for t in TABLES))
