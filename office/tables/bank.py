"""The bank account's tables. Lotteries that share an account share these."""

from typing import Any

from django.db.models import Case, QuerySet, Value, When
from django.utils.translation import gettext_lazy as _

from lottery.weeks.models import Lottery
from office.bank.models import (
    ITS_STATEMENT_IS_UNDONE,
    BankLine,
    BankReconciliation,
    Match,
    MatchKind,
)
from office.files.sheet import Kind
from office.tables.table import Column, Filters, Table, person_columns, yes_or_blank


def _lines(lottery: Lottery, filters: Filters) -> QuerySet[Any]:
    status = Case(When(match=None, then=Value("open")), default=Value("matched"))
    return BankLine.objects.filter(account__bankings__lottery=lottery).annotate(status=status)


BANK_LINES = Table(
    name="bank-lines",
    title=_("Bank statement"),
    about=_("Every line of the statements that were brought in."),
    rows=_lines,
    order=("day", "pk"),
    columns=[
        Column("id", _("Line"), Kind.NUMBER, link="bank/match/?line={id}"),
        Column("day", _("Day"), Kind.DAY),
        Column("description", _("Description")),
        Column("amount", _("Amount"), Kind.MONEY),
        Column("status", _("Status"), choices=[("open", _("No match")), ("matched", _("Matched"))]),
        Column("match", _("Match"), Kind.NUMBER, link="bank/matches/{match}/"),
    ],
    filters={"status": "status"},
    search=("description",),
    dated_by="day",
    totals=("amount",),
)

BANK_MATCHES = Table(
    name="bank-matches",
    title=_("Matches with the bank"),
    about=_("Each joins lines of the statement to the books. Open one to undo it."),
    rows=lambda lottery, filters: Match.objects.filter(account__bankings__lottery=lottery),
    columns=[
        Column("id", _("Match"), Kind.NUMBER, link="bank/matches/{id}/"),
        Column("day", _("Day"), Kind.DAY, "last_day"),
        Column("kind", _("Kind"), choices=MatchKind.choices),
        Column("amount", _("Amount"), Kind.MONEY),
        Column("aside", _("Not the lottery's money"), Kind.MONEY, if_used=True),
        *person_columns(),
        Column("at", _("Recorded"), Kind.TIME, on_page=False),
    ],
    filters={"kind": "kind"},
    dated_by="day",
)

BANK_RECONCILIATIONS = Table(
    name="bank-reconciliations",
    title=_("Bank reconciliations"),
    about=_("The statement's balance against the books, as each was kept."),
    rows=lambda lottery, filters: BankReconciliation.objects.filter(
        account__bankings__lottery=lottery
    ),
    columns=[
        Column("day", _("Day"), Kind.DAY),
        Column("balance", _("Balance on the statement"), Kind.MONEY),
        Column("outstanding", _("Adjustments"), Kind.MONEY),
        Column("books", _("Balance in the books"), Kind.MONEY),
        Column("difference", _("Difference"), Kind.MONEY),
        yes_or_blank("undone", _("Undone"), ITS_STATEMENT_IS_UNDONE),
        *person_columns(),
        Column("at", _("Recorded"), Kind.TIME),
    ],
    dated_by="day",
)
