"""A journal's lines. They are the ledger's accounts, with sales kept apart from their split."""

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from lottery.ledger.models import Account

# In the ledger the split empties the takings, and an accountant would see no income.
SALES, SHARED_OUT = "sales", "shared_out"

HEADINGS: dict[str, str | Promise] = {
    SALES: _("Ticket sales"),
    SHARED_OUT: _("Sales shared out"),
    **{account.value: account.label for account in Account if account != Account.TAKINGS},
}

_INCOME, _COST, _ASSET = _("Usually income."), _("Usually an expense."), _("Usually an asset.")
_OWED = _("Usually a liability, or a restricted fund.")
_PRIZES = _("Usually one liability for all prizes, won or paid.")
_CAUSE = _("Usually one fund for the proceeds, and what is paid over from them.")
_ORGANISER = _("Usually one account for what the organiser owes the lottery.")

# What a treasurer might choose. It is no advice for any country's rules.
HINTS: dict[str, str | Promise] = {
    SALES: _INCOME,
    SHARED_OUT: _("Usually an expense. It is what moves to the prizes and the proceeds at a seal."),
    Account.CASH: _ASSET,
    Account.BANK: _(
        "Use a clearing account, and code the bank's own lines to it, or they count twice."
    ),
    Account.CLEARING: _ASSET,
    Account.RESERVE: _OWED,
    Account.RESERVE_CARRIED: _OWED,
    Account.REFUNDS_DUE: _OWED,
    Account.TAX_DUE: _OWED,
    Account.EXPENSES: _COST,
    **dict.fromkeys((Account.FUNDING, Account.FUNDS_PAID_IN, Account.ORGANISER_COST), _ORGANISER),
    **dict.fromkeys((Account.BENEFICIARY, Account.BENEFICIARY_PAID, Account.FORFEITS_DUE), _CAUSE),
    **dict.fromkeys((Account.WEEKLY_PRIZES, Account.OTHER_PRIZES, Account.JACKPOT), _PRIZES),
    **dict.fromkeys((Account.PRIZES_PAID, Account.PRIZES_LAPSED), _PRIZES),
}
