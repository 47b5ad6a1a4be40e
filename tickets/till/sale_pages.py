"""The list of sales, and one sale with what can be done about it."""

from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from lottery.accounts.models import Role
from lottery.web.forms import ReasonForm, posted
from lottery.web.pages import PageRequest, errors_on, page
from lottery.weeks.models import UNSEALED
from tickets.paging import newest_page
from tickets.printing.pages import choices
from tickets.sales.models import SaleStatus
from tickets.sales.services import void_sale
from tickets.sales.visible import visible_sale, visible_sales
from tickets.till.flags import FLAGGED, flag_sale, keep_sale
from tickets.till.forms import SearchForm
from tickets.till.search import sales_and_ways


@page(Role.SELLER)
def sales(request: PageRequest) -> HttpResponseBase:
    lottery, form = request.lottery, SearchForm(request.GET)
    flagged = visible_sales(lottery, request.actor).filter(FLAGGED, week__state__in=UNSEALED)
    context = {"form": form, "flagged": flagged.count()}
    if form.is_valid():
        listed, ways = sales_and_ways(lottery, request.actor, **form.cleaned_data)
        context["sales"] = newest_page(listed.select_related("flag"), ways, request.GET.get("page"))
    return render(request, "tickets/till/sales.html", context)


@page(Role.SELLER)
def sale(request: PageRequest, sale_id: int) -> HttpResponseBase:
    lottery, by = request.lottery, request.actor
    shown, form = visible_sale(lottery, by, sale_id), ReasonForm(posted(request))
    if "keep" in request.POST:
        keep_sale(lottery=lottery, sale_id=sale_id, by=by)
        messages.success(request, _("The sale stands."))
        return redirect(request.path)
    if form.is_valid():
        act, done = (
            (void_sale, _("Voided. Give the buyer their money back."))
            if "void" in request.POST
            else (flag_sale, _("Flagged. Ask a manager to void it before the draw is sealed."))
        )
        with errors_on(form):
            act(lottery=lottery, sale_id=sale_id, by=by, **form.cleaned_data)
            messages.success(request, done)
            return redirect(request.path)
    is_flagged = lottery.sales.filter(FLAGGED, pk=sale_id).exists()
    if is_flagged:
        form.initial = {"reason": shown.flag.reason}
    context = {
        "sale": shown,
        "form": form,
        "is_flagged": is_flagged,
        "is_open": shown.status == SaleStatus.SOLD and shown.week.state in UNSEALED,
        "tally": shown.tallies.filter(undone=False).first(),
    }
    return render(request, "tickets/till/sale.html", context | choices(request))
