"""Finding a sale by its ticket, its buyer or its seller."""

import re

from django.db.models import Q

from lottery.rules.entries import LONGEST_NUMBER, series_name
from tickets.sales.models import SaleQuerySet, SaleStatus
from tickets.till.flags import FLAGGED

SHOWS = {"flagged": FLAGGED, "void": Q(status=SaleStatus.VOID)}

_TICKET = re.compile(rf"(.*?)[\s#-]*([0-9]{{1,{LONGEST_NUMBER}}})")


def search_sales(
    sales: SaleQuerySet, *, q: str = "", week: int | None = None, show: str = ""
) -> SaleQuerySet:
    if week:
        sales = sales.filter(week__number=week)
    if q:
        named = Q(buyer__name__icontains=q) | Q(buyer__contact__icontains=q)
        sales = sales.filter(named | Q(seller__name__icontains=q) | _holding(q))
    return sales.filter(SHOWS.get(show, Q())).order_by("-pk")


def _holding(text: str) -> Q:
    match = Q(series=series_name(text))
    if ticket := _TICKET.fullmatch(text):
        series, number = series_name(ticket[1]), int(ticket[2])
        match |= Q(first__lte=number, last__gte=number) & (Q(series=series) if series else Q())
    return match
