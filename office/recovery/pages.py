from typing import Any

from django.contrib import messages
from django.db.models import Max, Min
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from lottery import clock
from lottery.accounts.models import Role
from lottery.journal.store import board_of, shares_of
from lottery.rules.entries import APP_SERIES
from lottery.web.forms import LotteryForm
from lottery.web.pages import PageRequest, errors_on, page
from lottery.weeks.models import UNSEALED
from office.recovery import services
from office.recovery.forms import CaughtUpForm, MissedDrawForm, MissedSalesForm
from tickets.sales.records import sales_in

_FORMS: dict[str, type[LotteryForm]] = {
    "sales": MissedSalesForm,
    "draw": MissedDrawForm,
    "finish": CaughtUpForm,
}


@page(Role.MANAGER)
def catch_up(request: PageRequest) -> HttpResponse:
    lottery, sent = request.lottery, request.POST.get("form")
    week = lottery.latest_week()
    initial = {"week": week.number, "first": lottery.next_ticket, "outcome": "card"}
    forms: dict[str, Any] = {
        name: kind(
            request.POST if name == sent else None, lottery=lottery, prefix=name, initial=initial
        )
        for name, kind in _FORMS.items()
    }
    forms["draw"].ask_what_is_missing(week.state)
    if (form := forms.get(sent or "")) and form.is_valid():
        with errors_on(form):
            messages.success(request, _save(request, form))
            return redirect("catch-up", lottery.slug)
        lottery.refresh_from_db()
    context = {
        "restoration": lottery.restorations.unfinished().first(),
        "week": week,
        "on_sale": week.state in UNSEALED,
        "highest": lottery.next_ticket - 1,
        "weeks_finished": services.last_settled_week(lottery),
        "forms": forms,
    }
    return render(request, "office/recovery/catch_up.html", context)


def _save(request: PageRequest, form: Form) -> str:
    who: dict[str, Any] = {"lottery": request.lottery, "by": request.actor}
    fields = dict(form.cleaned_data)
    if isinstance(form, MissedSalesForm):
        return _("Tickets %s are back in the draw.") % services.enter_missed_sales(**who, **fields)
    if isinstance(form, MissedDrawForm):
        week = services.enter_missed_draw(**who, **form.draw())
        return _("Entered. Week %(week)d is now %(state)s.") % {
            "week": week.number,
            "state": week.get_state_display(),
        }
    del fields["confirmed"]
    services.finish_catching_up(**who, **fields)
    return _("The records have caught up, and the public page says what happened.")


@page(Role.SELLER)
def paper_fallback(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    week = lottery.latest_week()
    context = {
        "now": clock.now(),
        "week": week,
        "rules": week.rules,
        "board": board_of(week),
        "shares": shares_of(week),
        "issued": sales_in(week)
        .filter(series=APP_SERIES)
        .aggregate(low=Min("first"), high=Max("last")),
    }
    return render(request, "office/recovery/paper.html", context)
