"""The till. It is a plain form, which till.js sends again and again until it gets an answer."""

import re
from collections.abc import Iterator
from functools import partial

from django.http import HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from lottery import clock, formats
from lottery.accounts.models import Role
from lottery.errors import Conflict
from lottery.ledger.models import PaidBy
from lottery.web.commits import Repeat
from lottery.web.doubts import hold_to, is_sure
from lottery.web.forms import form_page, posted
from lottery.web.groups import with_others
from lottery.web.lanes import SELLING, in_lane
from lottery.web.pages import PageRequest, errors_on, form_key, once, page
from lottery.weeks.models import UNSEALED, Week
from tickets.sales.models import Sale, SaleStatus
from tickets.sales.pricing import if_on_sale
from tickets.sales.selling import SaleRequest, sell_many
from tickets.sales.visible import visible_sale
from tickets.till.change import likely_change
from tickets.till.flags import kept_flags
from tickets.till.forms import SaleForm, SlipsForm
from tickets.till.slips import count_slips

# A buyer seldom wants more bundles than this, and a slip of the thumb makes 1 into 11.
USUAL_BUNDLES = 10


@in_lane(SELLING, grouped=True)
@page(Role.SELLER, atomic=False)
def till(request: PageRequest) -> HttpResponseBase:
    form = SaleForm(request.POST or None)
    if request.method == "POST" and "abandon" in request.GET:
        # This uses up the sale's key, so a copy that is still on its way can sell nothing. If the
        # sale has gone through, the key answers with its receipt instead.
        request.session["abandoned"] = _give_back(request, form) if form.is_valid() else ""
        return once(request, lambda: redirect(f"{request.path}?abandoned"))
    if not (form.is_valid() and is_sure(form, _doubts(request, form))):
        return _show(request, form)
    wanted = SaleRequest(
        by=request.actor, key=form_key(request), answer=partial(_address, request), **form.order()
    )
    respond = partial(_answer, request, form)
    return with_others(request, partial(sell_many, request.lottery), wanted, respond)


def _doubts(request: PageRequest, form: SaleForm) -> Iterator[str]:
    if (order := form.order())["quantity"] > USUAL_BUNDLES:
        yield _("That is %(tickets)s tickets, for %(amount)s.") % {
            "tickets": formats.count(order["bundle"] * order["quantity"], request.lottery),
            "amount": formats.money(order["amount"], request.lottery),
        }


def _address(request: PageRequest, sale: Sale) -> str:
    return f"{request.path}?sale={sale.pk}"


def _answer(
    request: PageRequest, form: SaleForm, outcome: Sale | Repeat | Exception
) -> HttpResponse:
    if isinstance(outcome, Exception):
        give_back = _give_back(request, form)
        with errors_on(form, atomic=False):
            raise outcome
        return _show(request, form, give_back)
    if isinstance(outcome, Repeat):
        return HttpResponseRedirect(outcome.answer)
    if "brief" not in request.GET:
        return HttpResponseRedirect(_address(request, outcome))
    # till.js has the rest of the page already.
    notice = render_to_string("tickets/till/sold.html", _sold(outcome))
    return HttpResponse(notice, headers={"Content-Location": _address(request, outcome)})


def _show(request: PageRequest, form: SaleForm, give_back: str = "") -> HttpResponse:
    lottery = request.lottery
    if "abandoned" in request.GET:
        give_back = request.session.get("abandoned", "")
    week = lottery.latest_week()
    form.offer_envelopes(week)
    rules = week.rules
    is_entry_only = rules.is_free and rules.member_entry
    needs_name = rules.winner_may_be_absent or rules.tickets_per_person
    context = {
        "form": form,
        "week": week,
        "rules": week.rules,
        "is_free": week.rules.is_free,
        "is_entry_only": is_entry_only,
        "asks_who": needs_name and not (rules.members_only or is_entry_only),
        "closed_because": _closed_because(week),
        "takes_slips": week.rules.slips and week.state in UNSEALED,
        "abandoned": "abandoned" in request.GET,
        "give_back": give_back,
        "kept": kept_flags(week, request.actor),
    }
    if not form.is_bound and re.fullmatch("[0-9]{1,18}", request.GET.get("sale", "")):
        context |= _sold(visible_sale(lottery, request.actor, int(request.GET["sale"])))
    return render(request, "tickets/till/till.html", context)


def _give_back(request: PageRequest, form: SaleForm) -> str:
    order = form.order()
    advice = (
        _("If you charged %s to a card, refund it on the terminal or make the sale again.")
        if order["paid_by"] == PaidBy.CARD
        else _("If you took %s, give it back or make the sale again.")
    )
    return advice % formats.money(order["amount"], request.lottery) if order["amount"] else ""


def _sold(sale: Sale) -> dict[str, object]:
    change = likely_change(sale.amount, sale.lottery.minor_digits)
    # Django's own get_status_display translates every choice, to find one.
    labels = {"status": SaleStatus(sale.status).label, "paid_by": sale.get_paid_by_display()}
    return {"sale": sale, "lottery": sale.lottery, "change": change} | labels


@page(Role.SELLER)
def slips(request: PageRequest, number: int) -> HttpResponseBase:
    lottery, form = request.lottery, SlipsForm(posted(request))
    so_far = lottery.week(number).tickets
    hold_to(form, so_far, _("Someone has just added entries. Check that yours aren't among them."))
    return form_page(
        request,
        form,
        partial(count_slips, lottery=lottery, number=number, by=request.actor),
        then=reverse("till", args=[lottery.slug]),
        done=_("The slips are in the draw."),
        title=_("Count the slips for week %d") % number,
        intro=_("Entries so far: %d. Add only slips that haven't been counted.") % so_far,
        button=_("Add them"),
    )


def _closed_because(week: Week) -> str:
    try:
        if_on_sale(week, clock.now())
    except Conflict as refusal:
        return refusal.detail
    return ""
