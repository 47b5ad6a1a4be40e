from functools import partial

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from draws.check.services import check_tickets
from draws.check.typed import read_tickets, receipt_tokens
from draws.check.verdicts import as_named, news_so_far, ticket_news, verdicts, watch_script
from draws.public.frames import gap, render_framed
from lottery.live.response import LiveResponse
from lottery.web.access import find_lottery
from lottery.web.limits import visitor
from lottery.web.pages import PageRequest, batched, errors_on, page

TEMPLATE = "draws/check/check.html"


class CheckForm(forms.Form):
    ticket = forms.CharField(
        label=_("Ticket numbers"),
        help_text=_("One number, a range such as 4001-4020, or a list. Add the colour, if any."),
        widget=forms.TextInput(
            {"class": "big", "autocomplete": "off", "autocapitalize": "off", "spellcheck": "false"}
        ),
    )


@batched
@page("anyone")
def check(request: PageRequest) -> HttpResponse:
    form = CheckForm(request.GET if request.GET.get("ticket", "").strip() else None)
    response = None
    if form.is_valid():
        with errors_on(form, atomic=False):
            response = _answer(request, form.cleaned_data["ticket"])
    response = response or render(request, TEMPLATE, {"check_form": form})
    response["Cache-Control"] = "no-store"
    return response


def _answer(request: PageRequest, text: str) -> HttpResponse:
    news = news_so_far(request.lottery.slug)
    # The journal's state comes with this row, and must be no older than the news.
    lottery = find_lottery(request.lottery.slug)
    series = request.GET.get("series", "")
    checked = check_tickets(lottery=lottery, text=text, series=series, visitor=visitor(request))
    if len(tokens := receipt_tokens(text)) == 1 and not read_tickets(text):
        return redirect("receipt", tokens[0])
    found = {
        "checked": checked,
        "ambiguities": [
            (one.numbers, as_named(lottery, one.choices)) for one in checked.ambiguities
        ],
        "verdicts": verdicts(lottery, checked.findings),
    }
    answer = render_to_string("draws/check/answer.html", found, request)
    watch = watch_script(checked.findings, news)

    def frame() -> dict[str, object]:
        form = CheckForm({"ticket": gap("text")})
        return {"check_form": form, "answer": gap("answer"), "watch": watch and gap("watch")}

    return render_framed(
        request, TEMPLATE, frame, bool(watch), answer=answer, text=text, watch=watch
    )


@batched
@page("anyone")
def news(request: PageRequest) -> LiveResponse:
    lottery = request.lottery
    return LiveResponse(lottery.topic, partial(ticket_news, lottery.slug), audience="tickets")
