from functools import partial
from typing import Any

from django.contrib import messages
from django.db.models import Max, Min
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from draws.console.trouble import PublicReasonForm
from lottery import clock, formats
from lottery.accounts.models import Role
from lottery.journal.store import board_of, shares_of
from lottery.lifecycle.nights import likely_day
from lottery.rules.entries import APP_SERIES
from lottery.web.doubts import is_sure
from lottery.web.forms import LotteryForm, form_page, posted
from lottery.web.pages import PageRequest, errors_on, page
from lottery.weeks.models import UNSEALED
from office.recovery import sales, services
from office.recovery.checklist import to_check
from office.recovery.forms import CaughtUpForm, MissedDrawForm, MissedSalesForm
from office.recovery.gaps import untold_gaps
from office.recovery.hold import unfinished_restoration
from tickets import closing
from tickets.cards.connecting import account_of
from tickets.cards.provider import is_off
from tickets.sales.records import sales_in
from tickets.sales.services import find_sale

_FORMS: dict[str, type[LotteryForm]] = {
    "sales": MissedSalesForm,
    "draw": MissedDrawForm,
    "finish": CaughtUpForm,
}


@page(Role.MANAGER)
def catch_up(request: PageRequest) -> HttpResponse:
    lottery, sent = request.lottery, request.POST.get("form")
    if sent == "reopen":
        services.reopen_catching_up(lottery=lottery, by=request.actor)
        return redirect("catch-up", lottery.slug)
    week, restoration = lottery.latest_week(), lottery.restorations.order_by("pk").last()
    if restoration is None or (restoration.finished_at and not sent):
        return render(request, "office/recovery/caught_up.html", {"restoration": restoration})
    gaps, logged = untold_gaps(lottery), lottery.activity.filter(at__gte=restoration.restored_at)
    late = logged.filter(action="late_entry").values("week")
    nights = list(lottery.weeks.filter(number__in=late).order_by("number"))
    open_weeks = {night.number for night in nights if night.held_on}
    open_weeks |= {week.number} if week.state in UNSEALED else set()
    initial = {"week": week.number, "outcome": "card", "day": likely_day(week)}
    initial["first"] = gaps[0].first if gaps else lottery.next_ticket
    forms: dict[str, Any] = {
        name: kind(
            request.POST if name == sent else None, lottery=lottery, prefix=name, initial=initial
        )
        for name, kind in _FORMS.items()
    }
    forms["draw"].suit(week)
    forms["sales"].offer(sorted(open_weeks))
    if (form := forms.get(sent or "")) and form.is_valid():
        with errors_on(form):
            if is_sure(form, form.doubts_of(week)):
                messages.success(request, _save(request, form))
                return redirect("catch-up", lottery.slug)
        lottery.refresh_from_db()
    context = {
        "restoration": restoration,
        "entered": sales.entered_sales(restoration),
        "nights": nights,
        "gaps": gaps,
        "cards_off": is_off() and account_of(lottery.organisation),
        "to_count": closing.blockers(week) if week.state in UNSEALED else [],
        "to_check": to_check(lottery),
        "week": week,
        "takes_sales": bool(open_weeks),
        "highest": lottery.next_ticket - 1,
        "weeks_finished": services.last_settled_week(lottery),
        "forms": forms,
    }
    return render(request, "office/recovery/catch_up.html", context)


def _save(request: PageRequest, form: Form) -> str:
    who: dict[str, Any] = {"lottery": request.lottery, "by": request.actor}
    fields = dict(form.cleaned_data)
    if isinstance(form, MissedSalesForm):
        return _("Tickets %s are back in the draw.") % sales.enter_missed_sales(**who, **fields)
    if isinstance(form, MissedDrawForm):
        week = services.enter_missed_draw(**who, **form.draw())
        return _("Entered. Week %(week)d is now %(state)s.") % {
            "week": week.number,
            "state": week.get_state_display(),
        }
    del fields["confirmed"]
    services.finish_catching_up(**who, **fields)
    return _("The records have caught up, and the public page says what happened.")


@page(Role.MANAGER)
def undo(request: PageRequest, sale_id: int) -> HttpResponse:
    lottery = request.lottery
    sale = find_sale(lottery, sale_id)
    sales.find_entered_sale(unfinished_restoration(lottery), sale_id)
    return form_page(
        request,
        PublicReasonForm(posted(request), lottery=lottery),
        partial(sales.undo_missed_sales, lottery=lottery, sale_id=sale_id, by=request.actor),
        then=reverse("catch-up", args=[lottery.slug]),
        done=_("The entry is undone. Those numbers can be entered again."),
        title=_("Undo the entry of %s") % sale,
        intro=_("These tickets leave week %(week)d, and %(amount)s leaves the books.")
        % {"week": sale.week.number, "amount": formats.money(sale.amount, lottery)},
        button=_("Undo the entry"),
    )


@page(Role.SELLER)
def paper_fallback(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    week = lottery.latest_week()
    context = {
        "now": clock.now(),
        "week": week,
        "rules": week.rules,
        "cards": (cards := week.rules.cards_in(week.number)),
        "turns": range(cards + len(week.rules.runner_up_lines) + 2),
        "board": board_of(week),
        "shares": shares_of(week),
        "issued": sales_in(week)
        .filter(series=APP_SERIES)
        .aggregate(low=Min("first"), high=Max("last")),
    }
    return render(request, "office/recovery/paper.html", context)
