"""Finding a sale by its ticket, its buyer or its seller."""

from django.db.models import Q

from lottery.rules.entries import series_name
from tickets.rolls.numbers import ticket_in
from tickets.sales.models import SaleQuerySet, SaleStatus
from tickets.till.flags import FLAGGED

SHOWS = {"flagged": FLAGGED, "void": Q(status=SaleStatus.VOID)}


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
    if ticket := ticket_in(text):
        series, number = ticket
        match |= Q(first__lte=number, last__gte=number) & (Q(series=series) if series else Q())
    return match
