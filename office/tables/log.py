"""One log of who did what and when: the recorded actions, with the sales among them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from json import loads
from typing import Any

from django.db.models import (
    BigIntegerField,
    CharField,
    Q,
    QuerySet,
    TextField,
    Value,
)
from django.db.models.functions import Cast, Concat
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from lottery.activity.models import Activity
from lottery.rules.typed_tickets import Wanted
from lottery.weeks.models import Lottery
from lottery.wording.reading import worded
from lottery.wording.search import saying
from office.files.sheet import Kind, Sheet
from office.tables.sales import SOLD_BY, TicketRun, find_sales
from office.tables.table import Column, Filters, Table, person_columns, week_column
from tickets.sales.finding import series_in, tickets_in

_NOTHING = Cast(Value(None), BigIntegerField())


def _actions(lottery: Lottery, filters: Filters) -> QuerySet[Activity]:
    """With the organisation's own, such as a change of role."""
    own = Q(lottery=lottery) | Q(lottery=None)
    return Activity.objects.filter(own, organisation=lottery.organisation_id)


def own_actions(lottery: Lottery, filters: Filters) -> QuerySet[Activity]:
    return Activity.objects.filter(lottery=lottery)


def without_the_bank(lottery: Lottery, filters: Filters) -> QuerySet[Activity]:
    """These give sums that may be other lotteries'."""
    sums = ("bank_matched", "bank_unmatched", "bank_started", "bank_reconciled")
    return own_actions(lottery, filters).exclude(action__in=sums)


def _tickets(lottery: Lottery, search: str) -> list[Wanted]:
    rolls = lottery.rolls.values_list("series", flat=True)
    return tickets_in(search, series_in(lottery.sales.all()).union(rolls))


# It follows a table's own columns until the row is worded. A sale has none.
_FACTS = Column("facts", "", source=Cast("facts", TextField()))


@dataclass(frozen=True, kw_only=True)
class Actions(Table):
    """Each row is worded as it arrives, so that a long log needs no more memory than a short."""

    def select(self, lottery: Lottery, filters: Filters, newest: int | None = None) -> Any:
        rows = self.unworded(lottery, filters, newest)
        return list(self._worded(rows, lottery)) if newest else rows

    @contextmanager
    def sheet(self, lottery: Lottery, filters: Filters, typed: bool = True) -> Iterator[Sheet]:
        with super().sheet(lottery, filters, typed) as sheet:
            yield sheet._replace(rows=self._worded(sheet.rows, lottery))

    def unworded(self, lottery: Lottery, filters: Filters, newest: int | None) -> Any:
        rows = self.matching(lottery, {name: to for name, to in filters.items() if name != "q"})
        assert not isinstance(rows, list)
        if search := filters.get("q"):
            found = islice(saying(rows, search, lottery, _tickets(lottery, search)), newest)
            rows = Activity.objects.filter(pk__in=[pk for pk, _sentence in found])
        table = replace(self, rows=lambda *_: rows, columns=[*self.columns, _FACTS])
        return Table.select(table, lottery, {}, newest)

    def _worded(self, rows: Iterable[Sequence[Any]], lottery: Lottery) -> Iterator[Sequence[Any]]:
        week, action, summary = map(self.keys.index, ("week", "action", "summary"))
        for *row, facts in rows:
            if not row[summary]:
                row[summary] = worded(row[action], row[week], loads(facts or "{}"), lottery)
            yield row


ACTIONS = Actions(
    name="actions",
    title=_("Actions"),
    about=_("The log without its sales."),
    rows=_actions,
    columns=[
        Column("at", _("When"), Kind.TIME),
        *person_columns(),
        week_column(),
        Column("action", _("Action"), on_page=False),
        Column("summary", _("What happened")),
    ],
    filters={"week": "week", "person": "user"},
    search=("summary", "action", "person"),
    dated_by="at",
)

_AMOUNT = Column("amount", _("Amount"), Kind.MONEY, _NOTHING, if_used=True)
_SALE = Column(
    "sale", _("Sale"), Kind.NUMBER, _NOTHING, link="tables/sales/?id={sale}", if_used=True
)


def _sales_as_actions() -> Table:
    sold = Concat(Value(gettext("Sold") + " "), TicketRun(), output_field=TextField())
    sources = {"at": "sold_at", **SOLD_BY}
    sources |= {"week": "week__number", "amount": "amount", "sale": "id"}
    spoken = {"action": Value("sold", CharField()), "summary": sold}
    spoken |= {"facts": Cast(Value(None), TextField())}
    columns = [replace(c, source=(sources | spoken)[c.key]) for c in [*LOG.columns, _FACTS]]
    filters = {"week": None, "person": "seller"}
    return Table(
        name="",
        title="",
        about="",
        rows=find_sales,
        columns=columns,
        filters=filters,
        dated_by="at",
    )


@dataclass(frozen=True, kw_only=True)
class Log(Actions):
    def unworded(self, lottery: Lottery, filters: Filters, newest: int | None) -> Any:
        actions = super().unworded(lottery, filters, newest)
        sales = _sales_as_actions().select(lottery, filters, newest)
        if newest:
            return sorted([*actions, *sales], key=lambda row: row[0], reverse=True)[:newest]
        both = actions.order_by().union(sales.order_by(), all=True)
        return both.order_by(next(iter(actions.query.annotation_select)))


LOG = Log(
    name="log",
    title=_("Log"),
    about=_("Who did what and when. Search for words, a person or a ticket's number."),
    rows=_actions,
    columns=[*ACTIONS.columns, _AMOUNT, _SALE],
    filters=ACTIONS.filters,
    search=ACTIONS.search,
    dated_by="at",
)
