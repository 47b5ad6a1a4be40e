"""Whether a lottery takes orders, how much one buyer may order, and what spare money buys."""

from datetime import datetime, timedelta

from django.db.models import Sum
from django.utils.translation import gettext as _

from lottery import formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.clock import Clock
from lottery.errors import BadInput, Conflict
from lottery.lifecycle.next_game import this_and_earlier
from lottery.prepared import Query, given
from lottery.rules.house import Price
from lottery.weeks.lock import locked
from lottery.weeks.models import Lottery, Week
from tickets.buyers.contacts import contact_keys
from tickets.buyers.excluded import is_excluded
from tickets.members.finding import not_recognised, today_at
from tickets.orders.models import Order, OrderStatus, OrderTerms
from tickets.orders.own_limits import MONTH, check_own_limits
from tickets.orders.regions import read_regions
from tickets.sales.limits import Holding, Room
from tickets.sales.models import Buyer, Channel, Sale
from tickets.sales.pricing import MOST_BUNDLES, if_on_sale

_TERMS = Query(lambda: OrderTerms.objects.filter(lottery=given("lottery")))


def terms_of(lottery: Lottery) -> OrderTerms:
    return _TERMS.first(lottery=lottery.pk) or OrderTerms(lottery=lottery)


def set_terms(
    *, lottery: Lottery, by: Actor, takes_orders: bool | None = None, **changes: object
) -> OrderTerms:
    """`changes` are fields of `OrderTerms`. Orders already placed can still be paid."""
    by.require(Role.MANAGER, lottery)
    lottery.require_real()
    with locked(lottery):
        terms = terms_of(lottery)
        was_paid_to, was_sold_in = terms.transfer_to, terms.regions
        for name, value in changes.items():
            if name.endswith("_limit") and value == 0:
                raise BadInput(name, _("Give a limit above zero, or none."))
            if name == "regions" and isinstance(value, list):
                value = read_regions(value, lottery)
            setattr(terms, name, value)
        if takes_orders is not None:
            lottery.takes_orders = takes_orders
        if changes.get("by_card") and not lottery.organisation.card_accounts.serving(lottery):
            raise Conflict("cards_off", _("Connect a Stripe account first."), field="by_card")
        if lottery.takes_orders and not terms.ways:
            detail = _("Say where to send a transfer, or let buyers pay at the bar.")
            raise BadInput("transfer_to", detail)
        terms.save()
        lottery.save(update_fields=["takes_orders"])
        kind = "on" if lottery.takes_orders else "off"
        transfer_to = None if terms.transfer_to == was_paid_to else terms.transfer_to or "—"
        record(lottery, "order_terms", by=by, kind=kind, transfer_to=transfer_to)
        if terms.regions != was_sold_in:
            kind = "only" if terms.regions else "anywhere"
            record(lottery, "order_regions", by=by, kind=kind, regions=", ".join(terms.regions))
        return terms


def closes_online_at(week: Week) -> datetime | None:
    """Only where that is before the bar's sales close."""
    if not (week.draws_at and (minutes := week.rules.online_close_minutes)):
        return None
    closes = week.draws_at - timedelta(minutes=minutes)
    return None if week.is_past_deadline(closes) else closes


def if_on_sale_online(week: Week, now: datetime) -> Week:
    if_on_sale(week, now)
    if (closes := closes_online_at(week)) and closes <= now:
        detail = _("Online sales for week %d have closed. You can still buy in person.")
        raise Conflict("online_closed", detail % week.number)
    return week


def check_not_excluded(lottery: Lottery, keys: list[str]) -> None:
    if is_excluded(lottery, keys):
        # Anyone can type any address, so this doesn't say why.
        detail = _("We can't take an order from this address. Please contact the organiser.")
        raise Conflict("cannot_order", detail, field="email")


def check_may_hold(week: Week, buyer: Buyer, tickets: int) -> None:
    """Call it with the lottery locked, before an order begins to hold its tickets."""
    if week.rules.members_only and not (
        buyer.member and buyer.member.is_paid_up_on(today_at(week.lottery))
    ):
        raise not_recognised()
    if buyer.member:
        check_not_excluded(week.lottery, contact_keys(buyer.member.contact))
    Room(week).take(Holding(buyer, tickets))


def check_may_spend(
    week: Week, keys: list[str], amount: int, terms: OrderTerms | None = None
) -> None:
    """Call it with the lottery locked. Unpaid orders count, since any of them may yet be paid."""
    lottery = week.lottery
    check_not_excluded(lottery, keys)
    check_own_limits(week, keys, amount)
    terms, since = terms or terms_of(lottery), Clock() - MONTH
    if terms.week_limit is None and terms.month_limit is None:
        return
    # Fetched first, or PostgreSQL expects thousands and reads the week's sales instead.
    buyers = list(Buyer.objects.filter(keys__overlap=keys).values_list("pk", flat=True))
    unpaid = lottery.orders.filter(buyer__in=buyers, status=OrderStatus.WAITING)
    # A new game doesn't start the 30 days afresh.
    games = list(this_and_earlier(lottery)) if terms.month_limit else [lottery]
    bought = Sale.objects.sold().filter(lottery__in=games, buyer__in=buyers, channel=Channel.ONLINE)
    limits = [
        (terms.week_limit, bought.filter(week=week), _("The most for one person is %s a draw.")),
        (
            terms.month_limit,
            bought.filter(sold_at__gt=since),
            _("The most for one person is %s in 30 days."),
        ),
    ]
    for limit, sales, words in limits:
        if limit is None:
            continue
        so_far = sum(rows.aggregate(n=Sum("amount", default=0))["n"] for rows in (unpaid, sales))
        if so_far + amount > limit:
            detail = words % formats.money(limit, lottery)
            detail += " " + _("This order would pass that, counting any that are still unpaid.")
            raise Conflict("over_limit", detail, field="quantity")


def purchase(order: Order, week: Week) -> tuple[Price, int]:
    """What was ordered, if it was never issued. Otherwise the most tickets that the money buys."""
    week.lottery.require_not_ended()
    prices = [price for price in week.rules.prices_online if price.price]
    same = [price for price in prices if price.tickets == order.bundle]
    if same and order.status != OrderStatus.PAID:
        return same[0], order.quantity
    options = [(p, min(order.credit // p.price, MOST_BUNDLES)) for p in prices]
    if best := max(
        (o for o in options if o[1] > 0), key=lambda o: o[0].tickets * o[1], default=None
    ):
        return best
    raise Conflict("too_little", _("That is less than a ticket costs, so it can only be refunded."))
