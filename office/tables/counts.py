"""The tables behind the charts of how it is going, and the closed months' journals."""

from django.utils.translation import gettext_lazy as _

from lottery.weeks.models import Lottery
from office.accounts.headings import HEADINGS
from office.counts.buyers import Census
from office.counts.slices import Way, counted, slices
from office.files.sheet import Kind
from office.tables.table import Column, Filters, Row, Table, Words, week_column


def _sliced(way: Way, label: Words, about: Words) -> Table:
    def rows(lottery: Lottery, filters: Filters) -> list[Row]:
        found = slices(lottery, counted(lottery, filters.get("week")), way)
        return [vars(each) for each in reversed(found)]

    return Table(
        name=way.table,
        title=way.label,
        about=about,
        rows=rows,
        columns=[
            Column("name", label),
            Column("sales", _("Sales"), Kind.COUNT),
            Column("tickets", _("Tickets"), Kind.COUNT),
            Column("amount", _("Amount"), Kind.MONEY),
        ],
        filters={"week": None},
        totals=("sales", "tickets", "amount"),
    )


SLICED = [
    _sliced(Way.CHANNEL, _("Sold at"), _("What the till, paper rolls and online orders sold.")),
    _sliced(Way.BUNDLE, _("Bundle"), _("What each bundle of tickets brought in.")),
    _sliced(Way.OUTLET, _("Outlet"), _("What the sellers at each outlet sold.")),
    _sliced(Way.LINK, _("Link"), _("Paid online orders, by the link that brought the buyer.")),
]

BUYERS = Table(
    name="buyers",
    title=_("New and returning buyers"),
    about=_("In each sealed week, among buyers who gave an email address or a phone number."),
    rows=lambda lottery, filters: [each._asdict() for each in Census(lottery).shown()],
    columns=[
        week_column(),
        Column("new", _("New buyers"), Kind.COUNT),
        Column("returning", _("Returning buyers"), Kind.COUNT),
    ],
    filters={"week": "week"},
)


def _journals(lottery: Lottery, filters: Filters) -> list[Row]:
    return [
        {"day": month.last_day, "account": line.heading}
        | {"debit": line.debit or None, "credit": line.credit or None}
        for month in lottery.months.all()
        for line in month.lines
    ]


JOURNALS = Table(
    name="journals",
    title=_("Monthly journals"),
    about=_("Each closed month's summary for the organisation's accounts."),
    rows=_journals,
    columns=[
        Column("day", _("Day"), Kind.DAY),
        Column("account", _("Account"), choices=list(HEADINGS.items())),
        Column("debit", _("Debit"), Kind.MONEY),
        Column("credit", _("Credit"), Kind.MONEY),
    ],
    filters={"account": "account"},
    dated_by="day",
    totals=("debit", "credit"),
)
