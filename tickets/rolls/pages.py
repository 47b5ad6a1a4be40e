"""The stock of rolls, and what is done to one roll."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from lottery.accounts.models import Role
from lottery.web.forms import form_page, posted
from lottery.web.pages import PageRequest, page, posted_number
from lottery.weeks.models import UNSEALED
from tickets.rolls.doubts import roll_doubts
from tickets.rolls.forms import IssueForm, RollForm, VoidForm, WriteOffForm
from tickets.rolls.issuing import issue_range, issues_out
from tickets.rolls.lookup import Standing, rolls_of, stretches
from tickets.rolls.models import Roll
from tickets.rolls.outstanding import taken_off_uncounted
from tickets.rolls.register import find_roll, register_roll, remove_roll, set_on_sale
from tickets.rolls.replacing import void_range
from tickets.rolls.stock import restore, write_off

ROLLS_A_PAGE = 20


@page(Role.HOST)
def rolls(request: PageRequest) -> HttpResponse:
    lottery, week = request.lottery, request.lottery.latest_week()
    newest = rolls_of(lottery).order_by("-pk")
    shown = Paginator(newest, ROLLS_A_PAGE).get_page(request.GET.get("page"))
    totals: dict[Roll, Counter[str]] = {roll: Counter() for roll in shown}
    for stretch in stretches(lottery, totals):
        is_gone = stretch.standing in (Standing.SPOILED, Standing.LOST, Standing.VOID)
        kind = "gone" if is_gone else "sold" if stretch.sale else "out" if stretch.issue else "left"
        totals[stretch.roll][kind] += stretch.size
    tallies = week.tallies.filter(undone=False).select_related("issue__roll", "issue__seller")
    context = {
        "page": shown,
        "stock": totals.items(),
        "out": issues_out(lottery),
        "week": week,
        "is_open": week.state in UNSEALED,
        "tallies": tallies.order_by("pk"),
    }
    return render(request, "tickets/rolls/rolls.html", context)


@page(Role.MANAGER)
def register(request: PageRequest) -> HttpResponse:
    return form_page(
        request,
        RollForm(posted(request)),
        partial(register_roll, lottery=request.lottery, by=request.actor),
        then=reverse("rolls", args=[request.lottery.slug]),
        done=_("The roll is registered."),
        doubts=partial(roll_doubts, request.lottery),
        title=_("Register a roll"),
        intro=_("Register each roll before it is sold, so that no number can turn up twice."),
        button=_("Register"),
    )


@page(Role.HOST)
def roll(request: PageRequest, roll_id: int) -> HttpResponse:
    lottery, by = request.lottery, request.actor
    shown = find_roll(lottery, roll_id)
    if "remove" in request.POST:
        remove_roll(lottery=lottery, roll_id=roll_id, by=by)
        messages.success(request, _("Removed %s.") % shown)
        return redirect("rolls", lottery.slug)
    if write_off_id := posted_number(request, "restore"):
        struck = restore(lottery=lottery, write_off_id=write_off_id, by=by)
        messages.success(request, _("%s can be sold again.") % struck)
        return redirect(request.path)
    if "on_sale" in request.POST:
        on_sale = bool(request.POST["on_sale"])
        set_on_sale(lottery=lottery, roll_id=roll_id, on_sale=on_sale, by=by)
        news = _("%s is on sale at the bar.") if on_sale else _("%s is back in stock.")
        messages.success(request, news % shown)
        week = lottery.latest_week()
        if not on_sale and week.state in UNSEALED and shown in taken_off_uncounted(week):
            messages.warning(request, _("Enter what it sold this week before the seal."))
        return redirect(request.path)
    found = stretches(lottery, [shown])
    free = [stretch.is_free for stretch in found]
    context = {"roll": shown, "stretches": found, "has_stock": any(free), "is_unused": all(free)}
    return render(request, "tickets/rolls/roll.html", context)


@page(Role.HOST)
def issue(request: PageRequest, roll_id: int) -> HttpResponse:
    lottery = request.lottery
    shown = find_roll(lottery, roll_id)
    # The bar may have sold from the front of its roll, so there is no safe number to offer.
    free = [s for s in stretches(lottery, [shown]) if s.is_free and not shown.on_sale]
    initial = free and {
        "first": shown.printed(free[-1].first),
        "last": shown.printed(free[-1].last),
    }
    return _on_roll(
        request,
        shown,
        IssueForm(posted(request), lottery, initial=initial),
        issue_range,
        done=_("Issued. The week can't be sealed until it is taken back."),
        title=_("Issue to a seller"),
        intro=_("These tickets come from %s.") % shown,
        button=_("Issue"),
    )


@page(Role.HOST)
def lose(request: PageRequest, roll_id: int) -> HttpResponse:
    shown = find_roll(request.lottery, roll_id)
    return _on_roll(
        request,
        shown,
        WriteOffForm(posted(request)),
        write_off,
        done=_("Recorded. Those tickets can't be sold or drawn."),
        title=_("Lost or spoiled tickets"),
        intro=_("Only for tickets on %s that nobody has paid for.") % shown,
        button=_("Record it"),
    )


@page(Role.MANAGER)
def void(request: PageRequest, roll_id: int) -> HttpResponse:
    shown = find_roll(request.lottery, roll_id)
    return _on_roll(
        request,
        shown,
        VoidForm(posted(request), request.lottery),
        void_range,
        done=_("The range is void, and the public page says so. Swap any stubs in the drum."),
        title=_("Void a bad range"),
        explained="void",
        intro=_(
            "For misprinted, repeated or stolen tickets on %s. Enter any that were sold first: each"
            " is then replaced, in order, by a fresh number, and the week's takings don't change."
        )
        % shown,
        confirm=_("Void these numbers for good, and say so on the public page?"),
        button=_("Void in public"),
    )


def _on_roll(
    request: PageRequest,
    roll: Roll,
    form: forms.Form,
    service: Callable[..., object],
    *,
    done: str,
    **words: Any,
) -> HttpResponse:
    act = partial(service, lottery=request.lottery, roll_id=roll.pk, by=request.actor)
    then = reverse("roll", args=[request.lottery.slug, roll.pk])
    return form_page(request, form, act, then=then, done=done, **words)
