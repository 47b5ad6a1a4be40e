"""Finding a sale by its tickets, check code, order, buyer or seller. Every search of sales does."""

import re
from collections.abc import Collection
from typing import Any

from django.db.models import Q, QuerySet

from lottery.accounts.models import User
from lottery.matching import PHONE, straightened
from lottery.rules.entries import APP_SERIES, LONGEST_NUMBER, series_name
from lottery.rules.typed_tickets import Wanted, read_tickets, receipt_tokens
from lottery.searching import Searchable, saying
from tickets.buyers.contacts import contact_keys
from tickets.sales.models import CODE_LENGTH, IN_PERSON, Buyer, SaleQuerySet, SaleStatus, read_code

# So many rows are fetched by their ids. More are found sooner by reading the newest.
FEW = 2000
MOST_RUNS = 20


def ways_to_a_sale(sales: SaleQuerySet, text: str) -> list[Q]:
    """For `tickets.paging`, which asks each on its own."""
    return _ways(sales, text, as_one=False) if text.strip() else []


def sales_matching(sales: SaleQuerySet, text: str) -> SaleQuerySet:
    """The same as one query."""
    ways = _ways(sales, text, as_one=True) if text.strip() else []
    return sales.filter(Q(*ways, _connector=Q.OR))


def ways_to_a_buyer(text: str, field: str = "buyer", *, as_one: bool = False) -> list[Q]:
    """By the words of their name and contact, or as another spelling of one mailbox."""
    by_words = Buyer.objects.filter(saying("words", text))
    ways = [among(field, by_words) if as_one else saying(f"{field}__words", text)]
    if mailboxes := [key for key in contact_keys(text) if "@" in key]:
        # PostgreSQL guesses that one buyer in 200 has any key, and under a limit reads them all.
        same = Buyer.objects.filter(keys__overlap=mailboxes).values_list("pk", flat=True)
        ways.append(Q((f"{field}__in", list(same))))
    return ways


def among(field: str, rows: QuerySet[Any]) -> Q:
    """Looked up first, so that PostgreSQL knows how few there are."""
    ids = rows.order_by().values_list("pk", flat=True)
    some = list(ids[: FEW + 1])
    return Q((f"{field}__in", some if len(some) <= FEW else ids))


def series_in(sales: SaleQuerySet) -> set[str]:
    paper = sales.exclude(series=APP_SERIES).order_by().values_list("series", flat=True)
    return {APP_SERIES, *paper.distinct()}


def tickets_in(search: str, known: Collection[str]) -> list[Wanted]:
    """The tickets that a search names, unless it is a name, an address or a phone number."""
    runs, plain = read_tickets(search, known), straightened(search).strip()
    if "@" in search or len(runs) > MOST_RUNS:
        return []
    if not any(run.series for run in runs) and PHONE.search(plain):
        # "4001-4020" has enough digits to be a phone, and "555-0142" could be a range.
        runs = [] if runs[1:] or re.search(r"(?<![0-9])[0-9]{3}-[0-9]{4}$", plain) else runs
    fit = all(
        run.last < 10**LONGEST_NUMBER and any(name.startswith(run.series) for name in known)
        for run in runs
    )
    return runs if fit else []


def _ways(sales: SaleQuerySet, text: str, *, as_one: bool) -> list[Q]:
    known, ways = series_in(sales), []
    tickets = tickets_in(text, known)
    for run in tickets:
        series = [name for name in known if name.startswith(run.series)]
        ways.append(among("pk", sales.holding(run.first, last=run.last).filter(series__in=series)))
    if len(code := read_code(text)) == CODE_LENGTH:
        ways.append(among("pk", sales.with_code(code)))
    if tokens := receipt_tokens(text):
        linked = sales.filter(token__in=tokens).exclude(status=SaleStatus.SUPERSEDED)
        ways.append(among("pk", linked))
    reference = re.sub(r"[\W_]", "", text.upper())
    ways.append(among("buyer", Buyer.objects.filter(order__reference=reference)))
    if series_name(text) in known:
        ways.append(Q(series=series_name(text)))
    if not any(run.series in known for run in tickets):
        sellers = User.objects.alias(words=Searchable("name")).filter(saying("words", text))
        ways += [among("seller", sellers) & IN_PERSON, *ways_to_a_buyer(text, as_one=as_one)]
    return ways
