from django import forms
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lottery import formats
from lottery.accounts.models import Role
from lottery.look.chart import Chart
from lottery.web.fields import LARGEST_NUMBER
from lottery.web.forms import form_page, posted
from lottery.web.lanes import REPORTS, in_lane
from lottery.web.pages import PageRequest, page
from office.books.forms import QueryForm
from office.books.reading import one_moment
from office.counts.slices import Slice, leading
from office.trends.board import board_file
from office.trends.outlets import placed, set_outlets
from office.trends.summary import summarise

MOST_BARS = 8


class WeekForm(QueryForm):
    week = forms.IntegerField(
        label=gettext_lazy("Week"), min_value=1, max_value=LARGEST_NUMBER, required=False
    )


def _bars(found: list[Slice]) -> list[tuple[Slice, str]]:
    """Each with its length, as a percentage of the longest."""
    shown = leading(found, MOST_BARS)
    longest = max([1, *(each.amount for each in shown)])
    return [(each, f"{100 * each.amount / longest:.1f}") for each in shown]


@page(Role.AUDITOR, write=Role.MANAGER)
def trends(request: PageRequest) -> HttpResponse:
    lottery, week = request.lottery, WeekForm(request.GET).or_refuse().cleaned_data["week"]
    with one_moment(lottery):
        summary = summarise(lottery, week)
    context = {
        "summary": summary,
        "week": week,
        "ways": [(way, _bars(found)) for way, found in summary.sales_by.items() if found],
        "by_week": Chart(
            title=_("Sales by week"),
            axis=_("Week"),
            labels=[each.number for each in summary.weeks],
            series={_("Sales"): [each.sales for each in summary.weeks]},
            show=lambda minor: formats.headline(round(minor), lottery),
            kind="bar",
        ),
        "buyers": Chart(
            title=_("New and returning buyers"),
            axis=_("Week"),
            labels=[each.week for each in summary.buyers],
            series={
                _("New buyers"): [each.new for each in summary.buyers],
                _("Returning buyers"): [each.returning for each in summary.buyers],
            },
            show=lambda people: formats.count(people, lottery) if people == int(people) else "",
        ),
    }
    return render(request, "office/trends/trends.html", context)


@in_lane(REPORTS)
@page(Role.AUDITOR, write=Role.MANAGER)
def board(request: PageRequest) -> HttpResponseBase:
    return board_file(request.lottery)


@page(Role.MANAGER, shared=True)
def outlets(request: PageRequest) -> HttpResponse:
    lottery, form = request.lottery, forms.Form(posted(request))
    for each in placed(lottery):
        # Someone whose first sale came after the page was opened keeps their outlet.
        if not form.is_bound or str(each.seller) in form.data:
            form.fields[str(each.seller)] = forms.CharField(
                label=each.name, initial=each.outlet, max_length=60, required=False
            )

    def save(**typed: str) -> None:
        chosen = {int(seller): outlet for seller, outlet in typed.items()}
        set_outlets(lottery=lottery, outlets=chosen, by=request.actor)

    return form_page(
        request,
        form,
        save,
        then=reverse("trends", args=[lottery.slug]),
        done=_("The outlets are saved."),
        title=_("Outlets"),
        intro=_(
            "Name the place where each person sells, such as a shop or a stall. All of their"
            " sales count there, past ones too. A seller is listed after their first sale."
        ),
        button=_("Save"),
    )
