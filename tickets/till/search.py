"""Finding a sale by its ticket, its buyer or its seller."""

from django.db.models import Q

from lottery.accounts.actor import Actor
from lottery.accounts.models import User
from lottery.rules.entries import series_name
from lottery.weeks.models import Lottery
from tickets.buyers.matching import buyer_matches
from tickets.rolls.numbers import ticket_in
from tickets.sales.models import SaleQuerySet, SaleStatus
from tickets.sales.visible import visible_sales
from tickets.till.flags import FLAGGED

SHOWS = {"flagged": FLAGGED, "void": Q(status=SaleStatus.VOID)}


def search_sales(
    sales: SaleQuerySet, *, q: str = "", week: int | None = None, show: str = ""
) -> SaleQuerySet:
    """As one query, in which `q` reads every sale. Long lists use `sales_and_ways`."""
    if week:
        sales = sales.filter(week__number=week)
    found = Q(*_ways(sales, q), _connector=Q.OR)
    return sales.filter(found, SHOWS.get(show, Q())).order_by("-pk")


def sales_and_ways(
    lottery: Lottery, to: Actor, *, q: str = "", week: int | None = None, show: str = ""
) -> tuple[SaleQuerySet, list[Q]]:
    """For `tickets.paging`. A sale is indexed by its week's id, and not by its lottery's."""
    weeks = lottery.weeks.filter(Q(number=week) if week else Q()).values_list("pk", flat=True)
    sales = search_sales(visible_sales(lottery, to).filter(week__in=list(weeks)), show=show)
    return sales, _ways(sales, q)


def _ways(sales: SaleQuerySet, text: str) -> list[Q]:
    """Sellers and tickets are looked up first, so that PostgreSQL knows how few there are."""
    if not text:
        return []
    sellers = User.objects.filter(name__icontains=text).values_list("pk", flat=True)
    ways = [buyer_matches(text), Q(seller__in=list(sellers)), Q(series=series_name(text))]
    if ticket := ticket_in(text):
        holding = sales.holding(ticket.number, ticket.series).order_by()
        ways.append(Q(pk__in=list(holding.values_list("pk", flat=True))))
    return ways
