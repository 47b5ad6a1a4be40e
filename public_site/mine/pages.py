"""A buyer's own pages. Mail scanners open every link, so only a button changes anything."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from lottery.errors import BadInput, Conflict, NotFound
from lottery.lifecycle.next_game import later_games
from lottery.web.fields import LARGEST_NUMBER
from lottery.web.forms import AmountField, LotteryForm, posted
from lottery.web.limits import visitor
from lottery.web.pages import PageRequest, errors_on, page, render_privately
from public_site.mine import links
from public_site.mine.purchases import Mailbox
from tickets.buyers.contacts import email_in
from tickets.buyers.models import Period
from tickets.orders.again import find_earlier_sale, same_again
from tickets.orders.models import PayBy
from tickets.orders.own_limits import spent_online
from tickets.orders.placing import ORDERS
from tickets.orders.regions import names_of
from tickets.orders.setting_limits import set_own_limits
from tickets.orders.terms import terms_of


class AskForm(forms.Form):
    email = forms.EmailField(
        label=_("Your email"), max_length=200, widget=forms.EmailInput({"autocomplete": "email"})
    )


class LimitsForm(LotteryForm):
    draw = AmountField(label=_("My most for one draw"), required=False)
    month = AmountField(label=_("My most in 30 days"), required=False)


class AgainForm(forms.Form):
    """What the page showed."""

    week = forms.IntegerField(min_value=1, max_value=LARGEST_NUMBER)
    amount = forms.IntegerField(min_value=1)


def private(request: PageRequest, name: str, status: int = 200, **context: Any) -> HttpResponse:
    return render_privately(request, f"public_site/mine/{name}.html", context, status=status)


@page("anyone", limit=links.REQUESTS)
def ask(request: PageRequest) -> HttpResponse:
    try:
        links.require_mail(request.lottery)
    except Conflict as refusal:
        return private(request, "ask", closed_because=refusal.detail)
    form = AskForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            language = get_language() or "en"
            links.send_link(lottery=request.lottery, language=language, **form.cleaned_data)
            return redirect(f"{request.path}?sent")
    return private(request, "ask", form=form, is_sent="sent" in request.GET)


@page("anyone", limit=links.REQUESTS)
def my_tickets(request: PageRequest, secret: str) -> HttpResponse:
    lottery = request.lottery
    try:
        mine = Mailbox(lottery, links.owner_of(lottery, secret))
    except NotFound as refusal:
        return private(request, "ask", 404, form=AskForm(), lapsed=refusal.detail)
    wanted = {each.period.value: each.wanted for each in mine.allowances}
    form = LimitsForm(posted(request), lottery=lottery, initial=wanted)
    if form.is_valid():
        with errors_on(form):
            ended = set_own_limits(lottery=lottery, email=mine.email, **form.cleaned_data)
            news = gettext("Saved. A lower limit holds from now, and a higher one in seven days.")
            messages.success(request, " ".join([news, *ended]))
            return redirect(request.path)
    listed, purchases = mine.purchases(request.GET.get("page"))
    return private(request, "tickets", mine=mine, form=form, listed=listed, purchases=purchases)


@page("anyone", limit=ORDERS)
def again(request: PageRequest, secret: str) -> HttpResponse:
    """Its link may have been forwarded, so it shows no name and charges no saved card."""
    sale = find_earlier_sale(request.lottery, secret)
    try:
        offer = same_again(sale)
    except Conflict:
        # The order page says why it is closed, or asks for what is missing.
        return redirect("order", [sale.lottery, *later_games(sale.lottery)][-1].slug)
    request.lottery, refused = offer.week.lottery, ""
    if (form := AgainForm(posted(request))).is_valid():
        try:
            order = offer.place(
                of_age=True,
                language=get_language(),
                ip_address=visitor(request),
                **form.cleaned_data,
            )
            return redirect(order.pay_path if order.pay_by == PayBy.CARD else order.path)
        except (BadInput, Conflict) as refusal:
            refused = refusal.detail
    name, _at, domain = email_in(offer.buyer.contact).partition("@")
    already = spent_online(offer.week, offer.buyer.keys, Period.DRAW)
    return private(
        request,
        "again",
        offer=offer,
        refused=refused,
        already=already,
        address=f"{name[0]}…@{domain}",
        regions=names_of(terms_of(request.lottery).regions),
    )
