"""The till. It is a plain form, which till.js sends again and again until it gets an answer."""

import re
from functools import partial

from django.http import HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from lottery import clock
from lottery.accounts.models import Role
from lottery.errors import Conflict
from lottery.web.forms import form_page, posted
from lottery.web.lanes import SELLING, in_lane
from lottery.web.pages import PageRequest, errors_on, form_key, once, page
from lottery.weeks.models import UNSEALED, Week
from tickets.sales.models import Sale
from tickets.sales.pricing import if_on_sale
from tickets.sales.selling import Repeat, SaleRequest, sell
from tickets.sales.visible import visible_sale
from tickets.till.change import likely_change
from tickets.till.forms import SaleForm, SlipsForm
from tickets.till.slips import count_slips


@in_lane(SELLING)
@page(Role.SELLER, atomic=False)
def till(request: PageRequest) -> HttpResponseBase:
    lottery = request.lottery
    if request.method == "POST" and "abandon" in request.GET:
        # This uses up the sale's key, so a copy that is still on its way can sell nothing. If the
        # sale has gone through, the key answers with its receipt instead.
        return once(request, lambda: redirect(f"{request.path}?abandoned"))
    form = SaleForm(request.POST or None)
    if form.is_valid():
        with errors_on(form, atomic=False):
            return _sell(request, form)
    week = lottery.latest_week()
    form.offer_envelopes(week)
    context = {
        "form": form,
        "week": week,
        "rules": week.rules,
        "is_free": week.rules.is_free,
        "closed_because": _closed_because(week),
        "takes_slips": week.rules.slips and week.state in UNSEALED,
        "abandoned": "abandoned" in request.GET,
    }
    if not form.is_bound and re.fullmatch("[0-9]{1,18}", request.GET.get("sale", "")):
        context |= _sold(visible_sale(lottery, request.actor, int(request.GET["sale"])))
    return render(request, "tickets/till/till.html", context)


def _sell(request: PageRequest, form: SaleForm) -> HttpResponseBase:
    def address(sale: Sale) -> str:
        return f"{request.path}?sale={sale.pk}"

    wanted = SaleRequest(by=request.actor, key=form_key(request), answer=address, **form.order())
    sale = sell(request.lottery, wanted)
    if isinstance(sale, Repeat):
        return HttpResponseRedirect(sale.answer)
    if "brief" not in request.GET:
        return HttpResponseRedirect(address(sale))
    # till.js has the rest of the page already.
    notice = render_to_string("tickets/till/sold.html", _sold(sale))
    return HttpResponse(notice, headers={"Content-Location": address(sale)})


def _sold(sale: Sale) -> dict[str, object]:
    change = likely_change(sale.amount, sale.lottery.minor_digits)
    return {"sale": sale, "lottery": sale.lottery, "change": change}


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


def _closed_because(week: Week) -> str:
    try:
        if_on_sale(week, clock.now())
    except Conflict as refusal:
        return refusal.detail
    return ""
