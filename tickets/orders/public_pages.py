"""What a buyer sees: the order form, and their own order."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from django.utils.translation import get_language

from lottery.accounts.actor import SYSTEM
from lottery.errors import Conflict
from lottery.web.forms import posted
from lottery.web.pages import PageRequest, errors_on, page
from tickets.orders.finding import own_order, sales_of
from tickets.orders.forms import OrderForm
from tickets.orders.issuing import move_order
from tickets.orders.placing import ORDERS, cancel_order, place_order, require_orders
from tickets.orders.terms import terms_of
from tickets.sales.models import SaleStatus
from tickets.sales.pricing import week_on_sale


@page("anyone", limit=ORDERS)
def order(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    try:
        require_orders(lottery)
        week = week_on_sale(lottery)
    except Conflict as refusal:
        return render(request, "tickets/orders/order.html", {"closed_because": refusal.detail})
    terms = terms_of(lottery)
    form = OrderForm(posted(request), week, terms)
    if form.is_valid():
        with errors_on(form):
            placed = place_order(lottery=lottery, language=get_language(), **form.order())
            return redirect(placed.path)
    return render(
        request, "tickets/orders/order.html", {"form": form, "week": week, "terms": terms}
    )


@page("anyone", limit=ORDERS)
def my_order(request: PageRequest, token: str) -> HttpResponse:
    lottery = request.lottery
    mine = own_order(lottery, token)
    if request.method == "POST":
        if "move" in request.POST:
            move_order(lottery=lottery, reference=mine.reference, consent=True, by=SYSTEM)
        elif "cancel" in request.POST:
            cancel_order(lottery=lottery, reference=mine.reference, by=SYSTEM)
        return redirect(mine.path)
    sales = [sale for sale in sales_of(mine) if sale.status != SaleStatus.SUPERSEDED]
    context = {"order": mine, "terms": terms_of(lottery), "sales": sales}
    response = render(request, "tickets/orders/my_order.html", context)
    add_never_cache_headers(response)
    response["X-Robots-Tag"] = "noindex, nofollow"
    return response
