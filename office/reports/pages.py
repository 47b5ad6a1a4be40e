from functools import partial

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from lottery.accounts.models import Role
from lottery.web.forms import form_page, posted
from lottery.web.lanes import REPORTS, in_lane
from lottery.web.pages import PageRequest, errors_on, page
from office.books.reading import one_moment
from office.books.weeks import weeks_of
from office.reports import printing
from office.reports.filing import draft_report, file_report, find_report, why_not_filed
from office.reports.forms import LicenceForm, PeriodForm
from office.reports.licence import change_licence, licence_doubts, licence_of, outlook
from office.reports.models import Report
from office.reports.reminders import licence_warnings, report_due
from office.tables.money import REPORTS as FILED
from office.tables.showing import table_page


def _shown(request: PageRequest, report: Report) -> dict[str, object]:
    report = printing.copy_for(request.actor.reach, report)
    return {
        "report": report,
        "title": printing.title_of(report),
        "standing": printing.standing_of(report),
        "tables": printing.printed(report),
    }


@in_lane(REPORTS, only_writes=True)
@page(Role.AUDITOR, write=Role.MANAGER)
def reports(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    if request.method == "POST":
        days = PeriodForm(request.POST).or_refuse().cleaned_data
        report = file_report(lottery=lottery, by=request.actor, **days)
        messages.success(request, _("It is filed and can't change. Print it, sign it and send it."))
        return redirect("report", lottery.slug, report.number)
    with one_moment(lottery):
        weeks, (draft, period) = weeks_of(lottery), draft_report(lottery)
        ahead = outlook(lottery, weeks)
        context = {
            "report": draft,
            "period": period,
            "draws": sum(item.money is not None for item in period.own),
            "refusal": why_not_filed(lottery, period),
            "form": PeriodForm(initial=vars(period)),
            "ahead": ahead,
            "warnings": [*report_due(lottery, weeks), *licence_warnings(lottery, ahead)],
            "filed": table_page(FILED, lottery, {}),
        }
    return render(request, "office/reports/reports.html", context)


@in_lane(REPORTS)
@page(Role.AUDITOR, write=Role.MANAGER)
def draft(request: PageRequest) -> HttpResponse:
    form = PeriodForm(request.GET)
    if form.is_valid():
        with errors_on(form, atomic=False):
            report, period = draft_report(request.lottery, **form.cleaned_data)
            context = _shown(request, report) | {"refusal": why_not_filed(request.lottery, period)}
            context["form"] = PeriodForm(initial=vars(period))
            return render(request, "office/reports/report.html", context)
    context = {"form": form, "title": _("Draft licence report")}
    return render(request, "office/reports/report.html", context, status=400)


@in_lane(REPORTS)
@page(Role.AUDITOR, write=Role.MANAGER)
def draft_file(request: PageRequest, extension: str) -> HttpResponseBase:
    days = PeriodForm(request.GET).or_refuse().cleaned_data
    report, _period = draft_report(request.lottery, **days)
    return printing.report_file(printing.copy_for(request.actor.reach, report), extension)


@page(Role.AUDITOR, write=Role.MANAGER)
def filed(request: PageRequest, number: int) -> HttpResponse:
    return render(
        request, "office/reports/report.html", _shown(request, find_report(request.lottery, number))
    )


@in_lane(REPORTS)
@page(Role.AUDITOR, write=Role.MANAGER)
def filed_file(request: PageRequest, number: int, extension: str) -> HttpResponseBase:
    report = find_report(request.lottery, number)
    return printing.report_file(printing.copy_for(request.actor.reach, report), extension)


@page(Role.MANAGER)
def licence(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    return form_page(
        request,
        LicenceForm(posted(request), lottery=lottery, initial=vars(licence_of(lottery))),
        partial(change_licence, lottery=lottery, by=request.actor),
        then=reverse("reports", args=[lottery.slug]),
        done=_("The licence's terms are saved."),
        doubts=partial(licence_doubts, lottery),
        title=_("The licence's terms"),
        intro=_("You'll be warned well before either is reached. Neither stops a sale."),
        button=_("Save"),
    )
