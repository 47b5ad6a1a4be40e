"""What a buyer sees: the order form, and their own order."""

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import get_language

from lottery import clock, formats
from lottery.accounts.actor import SYSTEM
from lottery.errors import Conflict
from lottery.web.doubts import is_sure
from lottery.web.forms import posted
from lottery.web.limits import visitor
from lottery.web.pages import PageRequest, errors_on, once, page, render_privately
from tickets.members.models import ClubMember
from tickets.orders.details import details_asked
from tickets.orders.doubts import LAST_ORDER, LAST_ORDER_KEPT, order_doubts
from tickets.orders.finding import own_order, sales_of
from tickets.orders.forms import OrderForm
from tickets.orders.issuing import move_order
from tickets.orders.models import PayBy
from tickets.orders.placing import (
    ORDERS,
    cancel_order,
    member_ordering,
    place_order,
    reinstate_order,
    require_orders,
)
from tickets.orders.regions import location_database, names_of
from tickets.orders.telling import told
from tickets.orders.terms import closes_online_at, if_on_sale_online, terms_of
from tickets.sales.models import SaleStatus


@page("anyone", limit=ORDERS, atomic=False)
def order(request: PageRequest) -> HttpResponseBase:
    if request.method != "POST":
        return _order(request, None)
    member = member_ordering(request.lottery, request.POST, visitor(request))
    return once(request, lambda: _order(request, member))


def _order(request: PageRequest, member: ClubMember | None) -> HttpResponse:
    lottery = request.lottery
    try:
        require_orders(lottery)
        week = if_on_sale_online(lottery.latest_week(), clock.now())
    except Conflict as refusal:
        return render(request, "tickets/orders/order.html", {"closed_because": refusal.detail})
    terms = terms_of(lottery)
    form = OrderForm(posted(request), week, terms, request.GET.get("bundle", ""))
    last = request.COOKIES.get(LAST_ORDER, "")
    if form.is_valid() and is_sure(form, order_doubts(lottery, last, form.cleaned_data["email"])):
        with errors_on(form):
            wanted = form.order() | {"member": member, "language": get_language()}
            wanted["via"] = request.GET.get("via", "")
            placed = place_order(lottery=lottery, ip_address=visitor(request), **wanted)
            response = redirect(placed.pay_path if placed.pay_by == PayBy.CARD else placed.path)
            response.set_cookie(
                LAST_ORDER,
                placed.token,
                LAST_ORDER_KEPT,
                path=request.path,
                secure=request.is_secure(),
                httponly=True,
                samesite="Lax",
            )
            return response
    context = {
        "form": form,
        "week": week,
        "terms": terms,
        "closes_at": closes_online_at(week),
        "regions": names_of(terms.regions),
        "asks_more": bool(details_asked(terms)),
        "locator": terms.regions and location_database(),
        "locale": formats.locale(lottery).replace("_", "-"),
    }
    return render(request, "tickets/orders/order.html", context)


@page("anyone", limit=ORDERS)
def my_order(request: PageRequest, token: str) -> HttpResponse:
    lottery = request.lottery
    mine = own_order(lottery, token)
    if request.method == "POST":
        if "move" in request.POST:
            move_order(lottery=lottery, reference=mine.reference, consent=True, by=SYSTEM)
        elif "cancel" in request.POST:
            cancel_order(lottery=lottery, reference=mine.reference, by=SYSTEM)
        elif "reinstate" in request.POST:
            require_orders(lottery)
            reinstate_order(lottery=lottery, reference=mine.reference, by=SYSTEM)
        return redirect(mine.path)
    sales = [sale for sale in sales_of(mine) if sale.status != SaleStatus.SUPERSEDED]
    terms, pay_by = terms_of(lottery), mine.pay_by
    if pay_by == PayBy.CARD:
        # Cards come first, unless they have been switched off since.
        pay_by = next(iter(terms.ways), "")
    context = {"order": mine, "told": told(mine), "terms": terms, "sales": sales, "pay_by": pay_by}
    return render_privately(request, "tickets/orders/my_order.html", context)
