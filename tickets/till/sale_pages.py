"""The list of sales, and one sale with what can be done about it."""

from functools import partial

from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from lottery import formats
from lottery.accounts.models import Role
from lottery.ledger.models import PaidBy
from lottery.web.forms import ReasonForm, form_page, posted
from lottery.web.pages import PageRequest, errors_on, page
from lottery.weeks.models import UNSEALED
from tickets.cash.restating import count_of, was_refunded
from tickets.paging import newest_page
from tickets.printing.pages import choices
from tickets.sales.models import IN_PERSON, SaleStatus
from tickets.sales.resending import can_resend, resend_tickets
from tickets.sales.visible import visible_sale, visible_sales
from tickets.till.flags import FLAGGED, flag_sale, keep_sale
from tickets.till.forms import ChangeRefundForm, CountedVoidForm, SearchForm
from tickets.till.mistakes import change_payment, change_refund, how_to_refund, void_sale
from tickets.till.search import sales_and_ways


@page(Role.SELLER)
def sales(request: PageRequest) -> HttpResponseBase:
    lottery, form = request.lottery, SearchForm(request.GET)
    flagged = visible_sales(lottery, request.actor).filter(FLAGGED, week__state__in=UNSEALED)
    context = {"form": form, "flagged": flagged.count()}
    if form.is_valid():
        listed, ways = sales_and_ways(lottery, request.actor, **form.cleaned_data)
        if request.actor.role == Role.SELLER:
            # What they confirmed is under Online orders, and no sale of theirs.
            listed = listed.filter(IN_PERSON)
        context["sales"] = newest_page(listed.select_related("flag"), ways, request.GET.get("page"))
    return render(request, "tickets/till/sales.html", context)


@page(Role.SELLER)
def sale(request: PageRequest, sale_id: int) -> HttpResponseBase:
    lottery, by = request.lottery, request.actor
    shown, form = visible_sale(lottery, by, sale_id), ReasonForm(posted(request))
    count = count_of(shown) if by.can(Role.MANAGER) and shown.paid_by == PaidBy.CASH else None
    if count and "flag" not in request.POST:
        # The count gives the answer only if it is exact, with this sale or without it.
        evident = {0: "yes", -shown.amount: "no"}.get(count.difference)
        form = CountedVoidForm(posted(request), initial={"refunded": evident})
        form.fields["refunded"].required = not evident
    if "resend" in request.POST:
        address = resend_tickets(lottery=lottery, sales=[shown], by=by)
        messages.success(request, _("The tickets are on their way to %s.") % address)
        return redirect(request.path)
    if "keep" in request.POST:
        keep_sale(lottery=lottery, sale_id=sale_id, by=by)
        messages.success(request, _("The sale stands."))
        return redirect(request.path)
    if form.is_valid():
        act, done = (
            (void_sale, _("Voided."))
            if "void" in request.POST
            else (flag_sale, _("Flagged. Ask a manager to void it before the draw is sealed."))
        )
        with errors_on(form):
            act(lottery=lottery, sale_id=sale_id, by=by, **form.cleaned_data)
            messages.success(request, done)
            return redirect(request.path)
    is_flagged = lottery.sales.filter(FLAGGED, pk=sale_id).exists()
    if is_flagged:
        form.initial["reason"] = shown.flag.reason
    context = {
        "sale": shown,
        "form": form,
        "is_flagged": is_flagged,
        "can_resend": can_resend(shown),
        "to_refund": shown.status == SaleStatus.VOID and how_to_refund(shown),
        "was_refunded": was_refunded(shown),
        "is_open": shown.status == SaleStatus.SOLD and shown.week.state in UNSEALED,
        "tally": shown.tallies.filter(undone=False).first(),
    }
    return render(request, "tickets/till/sale.html", context | choices(request))


@page(Role.MANAGER)
def paid_by(request: PageRequest, sale_id: int) -> HttpResponseBase:
    lottery, by = request.lottery, request.actor
    shown = visible_sale(lottery, by, sale_id)
    if shown.paid_by == PaidBy.CASH:
        other, title = PaidBy.CARD, _("%s was paid by card")
        intro = _("%s moves from the seller's cash to the bank. The tickets stay as they are.")
    else:
        other, title = PaidBy.CASH, _("%s was paid in cash")
        intro = _("%s moves from the bank to the seller's cash. The tickets stay as they are.")
    return form_page(
        request,
        ReasonForm(posted(request)),
        partial(change_payment, lottery=lottery, sale_id=sale_id, paid_by=other, by=by),
        then=reverse("sales", args=[lottery.slug]),
        done=_("The sale is changed, and so is any count of its cash."),
        title=title % shown,
        intro=intro % formats.money(shown.amount, lottery),
        button=_("Change it"),
    )


@page(Role.MANAGER)
def refunded(request: PageRequest, sale_id: int) -> HttpResponseBase:
    lottery, by = request.lottery, request.actor
    shown = visible_sale(lottery, by, sale_id)
    if was := was_refunded(shown):
        title, intro = _("It was never in the count"), _("The count will expect %s less.")
    else:
        title, intro = _("It was refunded from the cash box"), _("The count will expect %s more.")
    form = ChangeRefundForm(posted(request), initial={"refunded": not was})
    return form_page(
        request,
        form,
        partial(change_refund, lottery=lottery, sale_id=sale_id, by=by),
        then=reverse("sale", args=[lottery.slug, sale_id]),
        done=_("The sale is changed, and so is any count of its cash."),
        title=title,
        intro=intro % formats.money(shown.amount, lottery),
        button=_("Change it"),
    )
