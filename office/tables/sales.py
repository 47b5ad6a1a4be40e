"""The tables of sales, and of the people who made them."""

from collections import Counter
from dataclasses import replace
from typing import Any

from django.db.models import Case, CharField, Count, F, Func, Q, QuerySet, When
from django.utils.translation import gettext_lazy as _

from lottery.ledger.models import EVERY_WAY
from lottery.weeks.models import Lottery
from office.counts.sales import BAR, ONLINE
from office.counts.slices import Slice, Way, counted, seller_names, slices
from office.files.sheet import Kind
from office.tables.table import Column, Filters, Row, Table, person_columns, week_column
from tickets.sales.finding import sales_matching
from tickets.sales.models import IN_PERSON, Channel, Sale, SaleStatus, Withdrawal

COUNT = F("last") - F("first") + 1
SOLD_BY = {
    "person": Case(When(IN_PERSON, then="seller__name")),
    "person_id": Case(When(IN_PERSON, then="seller")),
}


class Printed(Func):
    """A ticket number with its leading zeros. `lpad` alone would cut a longer one short."""

    output_field = CharField()

    def as_sql(self, compiler: Any, *arguments: Any, **options: Any) -> Any:
        number, digits = (compiler.compile(each)[0] for each in self.get_source_expressions())
        return f"repeat('0', {digits} - length({number}::text)) || {number}::text", []


class TicketRun(Func):
    """Such as "red 004001–004100", which no spreadsheet takes for a number."""

    output_field = CharField()

    def __init__(self, of: str = "", series: str = "series", digits: str = "digits") -> None:
        ends = [Printed(of + end, of + digits) for end in ("first", "last")]
        super().__init__(of + series, *ends, F(f"{of}last") - F(f"{of}first"))

    def as_sql(self, compiler: Any, *arguments: Any, **options: Any) -> Any:
        series, first, last, more = (compiler.compile(e)[0] for e in self.get_source_expressions())
        rest = f"CASE WHEN {more} > 0 THEN '–' || {last} ELSE '' END"
        return f"({series} || ' ' || {first} || {rest})", []


def run_columns(series: str = "series", digits: str = "digits") -> list[Column]:
    return [
        Column("numbers", _("Numbers"), source=TicketRun("", series, digits)),
        Column("series", _("Series"), source=series, on_page=False),
        Column("first", _("First"), source=Printed("first", digits), on_page=False),
        Column("last", _("Last"), source=Printed("last", digits), on_page=False),
        Column("tickets", _("Tickets"), Kind.COUNT, COUNT),
    ]


def find_sales(lottery: Lottery, filters: Filters) -> QuerySet[Sale]:
    sales = lottery.sales.all()
    if "week" in filters:
        week = lottery.weeks.filter(number=filters["week"]).first()
        sales = sales.filter(week=week.pk if week else 0)
    if "person" in filters:
        sales = sales.filter(IN_PERSON)
    if "posting" in filters:
        undone = Withdrawal.objects.filter(posting=filters["posting"]).values_list("sale")
        sales = sales.filter(Q(posting=filters["posting"]) | Q(pk__in=[pk for (pk,) in undone]))
    return sales_matching(sales, filters.get("q", ""))


SALES = Table(
    name="sales",
    title=_("Sales"),
    about=_("Every sale, void ones too. Search by a ticket's number, a seller or a buyer."),
    rows=find_sales,
    columns=[
        Column("id", _("Sale"), Kind.NUMBER),
        Column("at", _("When"), Kind.TIME, "sold_at"),
        week_column("week__number"),
        *run_columns(),
        Column("amount", _("Amount"), Kind.MONEY),
        Column("paid_by", _("Paid by"), choices=EVERY_WAY),
        Column("channel", _("Sold at"), choices=Channel.choices, on_page=False),
        *(replace(c, source=SOLD_BY[c.key]) for c in person_columns("seller", _("Seller"))),
        Column("buyer", _("Buyer"), source="buyer__name", if_used=True),
        Column("envelope", _("Envelope"), Kind.NUMBER, on_page=False),
        Column(
            "status",
            _("Status"),
            choices=SaleStatus.choices,
            link=lambda row: "" if row["status"] == "sold" else "tables/exceptions/?week={week}",
        ),
        Column("posting", _("Posting"), Kind.NUMBER, link="tables/ledger/?posting={posting}"),
    ],
    filters={"q": None, "week": None, "posting": None}
    | {"id": "pk", "person": "seller", "status": "status"},
    dated_by="at",
    totals=("tickets", "amount"),
    adds_up=lambda filters: {"week", "status"} <= filters.keys(),
)


def _sellers(lottery: Lottery, filters: Filters) -> list[Row]:
    void = find_sales(lottery, filters).filter(status=SaleStatus.VOID)
    voids: Counter[str] = Counter()
    for seller, channel, count in void.values_list("seller", "channel").annotate(Count("pk")):
        voids[ONLINE if channel == Channel.ONLINE else str(seller or BAR)] += count
    found = slices(lottery, counted(lottery, filters.get("week")), Way.SELLER)
    only_voids = sorted(voids.keys() - {each.key for each in found})
    names = seller_names(only_voids)
    found += [Slice(key, names[key], 0, 0, 0) for key in only_voids]
    return [
        {
            "person": each.name,
            "person_id": int(each.key) if each.key.isdigit() else None,
            "week": filters.get("week"),
            "sales": each.sales,
            "tickets": each.tickets,
            "taken": each.amount,
            "voids": voids[each.key],
        }
        for each in reversed(found)
    ]


def _of_seller(path: str) -> Any:
    return lambda row: path if row["person_id"] else ""


SELLERS = Table(
    name="sellers",
    title=_("Sellers"),
    about=_("What each person sold, and how many of their sales were voided."),
    rows=_sellers,
    columns=[
        Column("person", _("Seller"), link=_of_seller("tables/log/?person={person_id}")),
        Column("person_id", _("Person's number"), Kind.NUMBER, on_page=False),
        Column("week", _("Week"), Kind.NUMBER, on_page=False),
        Column("sales", _("Sales"), Kind.COUNT),
        Column("tickets", _("Tickets"), Kind.COUNT),
        Column(
            "taken",
            _("Amount"),
            Kind.MONEY,
            link=_of_seller("tables/sales/?status=sold&person={person_id}&week={week}"),
        ),
        Column(
            "voids",
            _("Voids"),
            Kind.COUNT,
            link=_of_seller("tables/sales/?status=void&person={person_id}&week={week}"),
            if_used=True,
        ),
    ],
    filters={"week": None},
    totals=("sales", "tickets", "taken", "voids"),
)
