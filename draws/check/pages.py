from functools import partial

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext_lazy as _

from draws.check.services import check_tickets
from draws.check.typed import read_tickets, receipt_tokens
from draws.check.verdicts import as_named, news_so_far, ticket_news, verdicts, watched
from lottery.live.response import LiveResponse
from lottery.web.access import find_lottery
from lottery.web.limits import visitor
from lottery.web.pages import PageRequest, errors_on, page


class CheckForm(forms.Form):
    ticket = forms.CharField(
        label=_("Ticket numbers"),
        help_text=_("One number, a range such as 4001-4020, or a list. Add the colour, if any."),
        widget=forms.TextInput(
            {"class": "big", "autocomplete": "off", "autocapitalize": "off", "spellcheck": "false"}
        ),
    )


@page("anyone")
def check(request: PageRequest) -> HttpResponse:
    lottery = request.lottery
    form = CheckForm(request.GET if request.GET.get("ticket", "").strip() else None)
    context: dict[str, object] = {"check_form": form}
    if form.is_valid():
        text, news = form.cleaned_data["ticket"], news_so_far(lottery.slug)
        # The journal's state comes with this row, and must be no older than the news.
        lottery = find_lottery(lottery.slug)
        with errors_on(form, atomic=False):
            series = request.GET.get("series", "")
            checked = check_tickets(
                lottery=lottery, text=text, series=series, visitor=visitor(request)
            )
            if len(tokens := receipt_tokens(text)) == 1 and not read_tickets(text):
                return redirect("receipt", tokens[0])
            context |= {
                "checked": checked,
                "ambiguities": [
                    (one.numbers, as_named(lottery, one.choices)) for one in checked.ambiguities
                ],
                "verdicts": verdicts(lottery, checked.findings),
                "watch": {"runs": watched(checked.findings), "news": news},
            }
    response = render(request, "draws/check/check.html", context)
    add_never_cache_headers(response)
    return response


@page("anyone")
def news(request: PageRequest) -> LiveResponse:
    lottery = request.lottery
    return LiveResponse(lottery.topic, partial(ticket_news, lottery.slug), audience="tickets")
