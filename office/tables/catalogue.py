from dataclasses import replace

from django.utils.translation import gettext as _

from lottery.accounts.actor import Reach
from lottery.errors import NotFound
from lottery.weeks.models import Lottery
from office.bank.accounts import is_out_of_reach, require_in_reach
from office.tables import bank, counts, draws, money, orders, paper, sales
from office.tables.exceptions import EXCEPTIONS
from office.tables.log import ACTIONS, LOG, Actions, own_actions, without_the_bank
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


_OF_THE_ACCOUNT = {
    table.name for table in (bank.BANK_LINES, bank.BANK_MATCHES, bank.BANK_RECONCILIATIONS)
}


def tables_for(lottery: Lottery, reach: Reach) -> list[Table]:
    """Limited staff get none of the organisation's log, nor a bank account that others share."""
    hidden = _OF_THE_ACCOUNT if is_out_of_reach(lottery, reach) else ()
    return [_narrowed(table, lottery, reach) for table in TABLES if table.name not in hidden]


def table_for(lottery: Lottery, reach: Reach, name: str) -> Table:
    if name in _OF_THE_ACCOUNT:
        require_in_reach(lottery, reach)
    return _narrowed(find_table(name), lottery, reach)


def _narrowed(table: Table, lottery: Lottery, reach: Reach) -> Table:
    if reach is None or not isinstance(table, Actions):
        return table
    return replace(table, rows=without_the_bank if is_out_of_reach(lottery, reach) else own_actions)


def find_table(name: str) -> Table:
    for table in TABLES:
        if table.name == name:
            return table
    raise NotFound(_("There is no such table. There are: %s.") % ", ".join(t.name for t in TABLES))
