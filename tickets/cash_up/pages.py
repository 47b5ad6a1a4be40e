from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lottery import formats
from lottery.accounts.models import Role
from lottery.web.doubts import is_sure
from lottery.web.forms import AmountField, DayField, LotteryForm, ReasonForm, form_page, posted
from lottery.web.pages import PageRequest, errors_on, page
from tickets.cash import cash_ups
from tickets.cash.deposits import (
    cash_in_hand,
    deposits_of,
    find_deposit,
    record_deposit,
    undo_deposit,
)
from tickets.cash.due import cash_due, holders
from tickets.cash_up.doubts import count_doubts, deposit_doubts
from tickets.cash_up.sellers import cash_up_seller, find_seller
from tickets.cash_up.unsettled import unsettled, with_declared
from tickets.rolls.issuing import issues_out

ROWS_A_PAGE = 25


class FiguresForm(LotteryForm):
    float_given = AmountField(
        label=gettext_lazy("Float"),
        required=False,
        help_text=gettext_lazy("The change that they started with."),
    )
    card = AmountField(label=gettext_lazy("Paper tickets paid for by card"), required=False)
    counted = AmountField(
        label=gettext_lazy("Cash counted"), help_text=gettext_lazy("All of it, with the float.")
    )


class CountForm(FiguresForm):
    takings = forms.IntegerField(widget=forms.HiddenInput)
    after = forms.IntegerField(widget=forms.HiddenInput, required=False)
    note = forms.CharField(label=gettext_lazy("Note"), max_length=500, required=False)


class RightCountForm(ReasonForm, FiguresForm):
    pass


class DepositForm(LotteryForm):
    amount = AmountField(label=gettext_lazy("Amount"))
    day = DayField(label=gettext_lazy("Day banked"))
    reference = forms.CharField(
        label=gettext_lazy("Deposit slip's number"), max_length=100, required=False
    )


@page(Role.SELLER)
def cash(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    counts = with_declared(cash_ups.visible_cash_ups(lottery, request.actor))
    context = {
        "holders": holders(lottery, request.actor),
        "waiting": counts.filter(signed_at=None),
        "signed": Paginator(counts.exclude(signed_at=None), ROWS_A_PAGE).get_page(
            request.GET.get("page")
        ),
    }
    return render(request, "tickets/cash/cash.html", context)


@page(Role.SELLER)
def count(request: PageRequest, user_id: int | None = None) -> HttpResponse:
    lottery, by = request.lottery, request.actor
    if by.role == Role.SELLER and user_id != by.user_id:
        by.require(Role.HOST, lottery)
    seller, due = find_seller(lottery, user_id), cash_due(lottery)[user_id]
    last = cash_ups.latest_count(lottery, user_id)
    form = CountForm(posted(request), lottery=lottery)
    if due.paper <= 0:
        del form.fields["card"]
    if form.is_valid():
        with errors_on(form):
            figures = {
                name: value for name, value in form.cleaned_data.items() if value is not None
            }
            # A refusal comes before a doubt. A page that doesn't redirect keeps nothing.
            counted = cash_up_seller(lottery=lottery, seller=user_id, by=by, **figures)
            if is_sure(form, count_doubts(counted)):
                return redirect("cash-up", lottery.slug, counted.pk)
    out = issues_out(lottery).filter(seller=user_id)
    context = {"form": form, "seller": seller, "due": due, "out": out, "last": last}
    context |= unsettled(lottery, user_id, after=last)
    return render(request, "tickets/cash/count.html", context)


@page(Role.SELLER)
def cash_up(request: PageRequest, cash_up_id: int) -> HttpResponse:
    lottery, by = request.lottery, request.actor
    shown = cash_ups.find_cash_up(lottery, cash_up_id, by)
    if "sign" in request.POST:
        cash_ups.sign_off(lottery=lottery, cash_up_id=cash_up_id, by=by)
        messages.success(request, _("Signed off."))
        return redirect(request.path)
    form = ReasonForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            cash_ups.undo_cash_up(
                lottery=lottery, cash_up_id=cash_up_id, by=by, **form.cleaned_data
            )
            messages.success(
                request, _("The cash-up is undone, so that cash needs counting again.")
            )
            return redirect("cash", lottery.slug)
    shown = with_declared(lottery.cash_ups.all()).get(pk=shown.pk)
    context = unsettled(lottery, shown.seller_id, after=shown.earlier().last(), count=shown)
    return render(request, "tickets/cash/cash_up.html", {"cash_up": shown, "form": form} | context)


@page(Role.SELLER)
def correct(request: PageRequest, cash_up_id: int) -> HttpResponse:
    lottery, by = request.lottery, request.actor
    shown = cash_ups.find_cash_up(lottery, cash_up_id, by)
    if shown.signed_at and not request.read_only:
        by.require(Role.MANAGER, lottery)
    form = RightCountForm(posted(request), lottery=lottery, initial=vars(shown))
    if form.is_valid():
        with errors_on(form):
            typed: dict[str, Any] = {name: value or 0 for name, value in form.cleaned_data.items()}
            right = cash_ups.correct_count(lottery=lottery, cash_up_id=cash_up_id, by=by, **typed)
            if is_sure(form, count_doubts(right)):
                return redirect("cash-up", lottery.slug, right.pk)
    context = {
        "form": form,
        "back": reverse("cash-up", args=[lottery.slug, cash_up_id]),
        "title": _("Correct the figures"),
        "intro": _("Give what was there at that count. A second person must then sign it off."),
        "button": _("Record the count"),
    }
    return render(request, "components/form_page.html", context)


@page(Role.SELLER)
def unsign(request: PageRequest, cash_up_id: int) -> HttpResponse:
    lottery, by = request.lottery, request.actor
    shown = cash_ups.find_cash_up(lottery, cash_up_id, by)
    if shown.signed_by_id not in (None, by.user_id) and not request.read_only:
        by.require(Role.MANAGER, lottery)
    return form_page(
        request,
        ReasonForm(posted(request)),
        partial(cash_ups.withdraw_sign_off, lottery=lottery, cash_up_id=cash_up_id, by=by),
        then=reverse("cash-up", args=[lottery.slug, cash_up_id]),
        done=_("The sign-off is withdrawn."),
        title=_("Withdraw the sign-off"),
        intro=_(
            "The count is kept. Any amount short or over is taken out of the books until someone"
            " signs the count again."
        ),
        button=_("Withdraw the sign-off"),
    )


@page(Role.HOST, write=Role.MANAGER)
def deposits(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    today = lottery.today()
    return form_page(
        request,
        DepositForm(posted(request), lottery=lottery, initial={"day": today}),
        partial(record_deposit, lottery=lottery, by=request.actor),
        then=request.path,
        done=_("The deposit is recorded."),
        doubts=partial(deposit_doubts, lottery),
        template="tickets/cash/deposits.html",
        in_hand=cash_in_hand(lottery),
        deposits=Paginator(deposits_of(lottery), ROWS_A_PAGE).get_page(request.GET.get("page")),
    )


@page(Role.MANAGER)
def unbank(request: PageRequest, deposit_id: int) -> HttpResponse:
    amount = formats.money(find_deposit(request.lottery, deposit_id).amount, request.lottery)
    return form_page(
        request,
        ReasonForm(posted(request)),
        partial(undo_deposit, lottery=request.lottery, deposit_id=deposit_id, by=request.actor),
        then=reverse("deposits", args=[request.lottery.slug]),
        done=_("The deposit is undone."),
        title=_("Undo the deposit of %s") % amount,
        intro=_(
            "%s goes back from the bank to cash in hand. The books will show the deposit, its"
            " reversal and your reason."
        )
        % amount,
        button=_("Undo the deposit"),
    )
