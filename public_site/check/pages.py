from dataclasses import replace
from functools import partial

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from lottery.errors import BadInput, Conflict
from lottery.live.response import LiveResponse
from lottery.rules.typed_tickets import read_tickets, receipt_tokens
from lottery.web.limits import visitor
from lottery.web.pages import PageRequest, errors_on, page
from lottery.weeks.models import Lottery
from public_site.check.findings import Finding, Result
from public_site.check.games import games_since, next_game
from public_site.check.services import Checked, check_tickets
from public_site.check.verdicts import (
    Verdict,
    as_named,
    days_drawn,
    gives_card_away,
    news_so_far,
    no_older_than,
    ticket_news,
    verdicts,
    watch_script,
)
from public_site.page.crowds import for_anyone
from public_site.page.frames import AnyTickets, gap, render_framed

TEMPLATE = "public_site/check/check.html"
USUAL_RESULTS = (Result.WAITING, Result.NOT_DRAWN, Result.UNKNOWN)


class CheckForm(forms.Form):
    ticket = forms.CharField(
        label=_("Ticket numbers"),
        help_text=_("One number, a range such as 4001-4020, or a list. Add the colour, if any."),
        widget=forms.TextInput(
            {"class": "big", "autocomplete": "off", "autocapitalize": "off", "spellcheck": "false"}
        ),
    )


@page("anyone", crowd=True)
def check(request: PageRequest) -> HttpResponse:
    # A crowd's answers need no form, which is slow to make.
    form, response = None, None
    if text := request.GET.get("ticket", "").strip():
        try:
            response = _answer(request, text)
        except (BadInput, Conflict):
            with errors_on(form := CheckForm(request.GET), atomic=False):
                raise
    response = response or render(request, TEMPLATE, {"check_form": form or CheckForm()})
    response["Cache-Control"] = "no-store"
    return response


def _answer(request: PageRequest, text: str) -> HttpResponse:
    news = news_so_far(request.lottery.slug)
    lottery = no_older_than(news, request.lottery)
    series = request.GET.get("series", "")
    checked = check_tickets(lottery=lottery, text=text, series=series, visitor=visitor(request))
    if len(tokens := receipt_tokens(text)) == 1 and not read_tickets(text):
        return redirect("receipt", tokens[0])
    if next_game(lottery) and request.GET.get("game") != lottery.slug:
        return _which_game(request, lottery)
    watch = watch_script(checked.findings, news)
    held = gives_card_away(lottery, checked.findings, news)

    def frame(answer: str) -> dict[str, object]:
        form = CheckForm({"ticket": gap("text")})
        return {"check_form": form, "answer": answer, "watch": watch and gap("watch")}

    def written(shown: list[Verdict], query: str = "") -> str:
        choices = [(one.numbers, as_named(lottery, one.choices)) for one in checked.ambiguities]
        found = {"checked": checked, "ambiguities": choices, "verdicts": shown, "held": held}
        return for_anyone("public_site/check/answer.html", lottery, found, query)

    fill = partial(render_framed, request, TEMPLATE, text=text, watch=watch)
    if (run := _usual(checked)) is None:
        answer = written(verdicts(lottery, checked.findings), request.GET.urlencode())
        return fill(partial(frame, gap("answer")), bool(watch), answer=answer)

    day = "".join(days_drawn(lottery, [run]))

    def any_such_ticket() -> dict[str, object]:
        stand_in = AnyTickets(run.week and gap("week"), run.paper)
        [verdict] = verdicts(lottery, [run])
        return frame(written([replace(verdict, runs=[stand_in], days=[gap("day")] * bool(day))]))

    # Past weeks share one rendering. Apart, each would be asked for too seldom to be shared.
    week = run.week if run.result == Result.WAITING else bool(run.week)
    variant = (run.result, week, bool(day), run.paper, held)
    [named] = as_named(lottery, [run])
    return fill(any_such_ticket, variant, ticket=str(named), week=str(run.week), day=day)


def _which_game(request: PageRequest, lottery: Lottery) -> HttpResponse:
    games = {"games": games_since(lottery)}
    answer = for_anyone(
        "public_site/check/which_game.html", lottery, games, request.GET.urlencode()
    )
    return render(request, TEMPLATE, {"check_form": CheckForm(request.GET), "answer": answer})


def _usual(checked: Checked) -> Finding | None:
    """Most of a crowd asks about one ticket, and gets one of three answers."""
    if len(checked.findings) != 1 or checked.ambiguities or checked.read_apart:
        return None
    [run] = checked.findings
    return run if run.size == 1 and run.result in USUAL_RESULTS else None


@page("anyone", crowd=True)
def news(request: PageRequest) -> LiveResponse:
    lottery = request.lottery
    return LiveResponse(lottery.topic, partial(ticket_news, lottery.slug), audience="tickets")
