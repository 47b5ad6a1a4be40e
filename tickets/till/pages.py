"""The till. It is a plain form, which till.js sends again and again until it gets an answer."""

import re

from django.http import HttpResponseBase
from django.shortcuts import redirect, render

from lottery.accounts.models import Role
from lottery.errors import Conflict
from lottery.web.pages import PageRequest, errors_on, page
from lottery.weeks.models import Lottery
from tickets.sales.services import sell_tickets, week_on_sale
from tickets.till.change import likely_change
from tickets.till.forms import SaleForm
from tickets.till.visible import visible_sale


@page(Role.SELLER)
def till(request: PageRequest) -> HttpResponseBase:
    lottery = request.lottery
    if request.method == "POST" and "abandon" in request.GET:
        # This uses up the sale's key, so a copy that is still on its way can sell nothing. Had the
        # sale gone through, the key would have answered with its receipt before we got here.
        return redirect(f"{request.path}?abandoned")
    week = lottery.latest_week()
    form = SaleForm(request.POST or None, week)
    if form.is_valid():
        with errors_on(form):
            sale = sell_tickets(lottery=lottery, by=request.actor, **form.order())
            return redirect(f"{request.path}?sale={sale.pk}")
    context = {
        "form": form,
        "week": week,
        "rules": week.rules,
        "is_free": not any(price.price for price in week.rules.prices),
        "closed_because": _closed_because(lottery),
        "abandoned": "abandoned" in request.GET,
    }
    if not form.is_bound and re.fullmatch("[0-9]{1,18}", request.GET.get("sale", "")):
        sale = visible_sale(lottery, request.actor, int(request.GET["sale"]))
        context |= {"sale": sale, "change": likely_change(sale.amount, lottery.minor_digits)}
    return render(request, "tickets/till/till.html", context)


def _closed_because(lottery: Lottery) -> str:
    try:
        week_on_sale(lottery)
    except Conflict as refusal:
        return refusal.detail
    return ""
