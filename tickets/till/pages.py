"""The till. It is a plain form, which till.js sends again and again until it gets an answer."""

import re
from functools import partial

from django.http import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from lottery.accounts.models import Role
from lottery.errors import Conflict
from lottery.web.forms import form_page, posted
from lottery.web.pages import PageRequest, errors_on, page
from lottery.weeks.models import UNSEALED, Lottery
from tickets.sales.services import sell_tickets, week_on_sale
from tickets.sales.visible import visible_sale
from tickets.till.change import likely_change
from tickets.till.forms import SaleForm, SlipsForm
from tickets.till.slips import count_slips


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
        "is_free": week.rules.is_free,
        "closed_because": _closed_because(lottery),
        "takes_slips": week.rules.slips and week.state in UNSEALED,
        "abandoned": "abandoned" in request.GET,
    }
    if not form.is_bound and re.fullmatch("[0-9]{1,18}", request.GET.get("sale", "")):
        sale = visible_sale(lottery, request.actor, int(request.GET["sale"]))
        context |= {"sale": sale, "change": likely_change(sale.amount, lottery.minor_digits)}
    return render(request, "tickets/till/till.html", context)


@page(Role.SELLER)
def slips(request: PageRequest, number: int) -> HttpResponseBase:
    lottery = request.lottery
    return form_page(
        request,
        SlipsForm(posted(request)),
        partial(count_slips, lottery=lottery, number=number, by=request.actor),
        then=reverse("till", args=[lottery.slug]),
        done=_("The slips are in the draw."),
        title=_("Count the slips for week %d") % number,
        intro=_("Entries so far: %d. Add only slips that haven't been counted.")
        % lottery.week(number).tickets,
        button=_("Add them"),
    )


def _closed_because(lottery: Lottery) -> str:
    try:
        week_on_sale(lottery)
    except Conflict as refusal:
        return refusal.detail
    return ""
