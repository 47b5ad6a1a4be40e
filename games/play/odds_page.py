from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import floatformat
from django.utils.translation import gettext_lazy as _

from games.engines.rules import MOST_PLAYERS, Rules
from games.engines.strategy import usual_threshold
from games.odds.comparison import published
from games.odds.seats import Odds, odds, parse_rank, rank_sign
from games.tables.forms import PowersForm
from lottery.cards import RANKS
from lottery.look.chart import Chart
from lottery.web.lanes import SLOW, in_lane
from lottery.web.limits import Limit, visitor
from lottery.web.pages import PageRequest, page

# Beyond this many players, an answer takes the processor for a second or two.
QUICK_PLAYERS = 6
SLOW_ODDS = Limit("slow odds", 60, minutes=10)
DEFAULTS = {"players": "4", "kings": "block", "queens": "ordinary", "jacks": "ordinary"}


class OddsForm(PowersForm):
    players = forms.IntegerField(label=_("Players"), min_value=2, max_value=MOST_PLAYERS)
    keep = forms.ChoiceField(
        label=_("All keep from"),
        choices=[("", _("The usual")), *zip(RANKS, RANKS, strict=True)],
        required=False,
    )
    field_order = ["players", "keep"]


@in_lane(SLOW)
@page("anyone")
def odds_page(request: PageRequest) -> HttpResponse:
    form = OddsForm(DEFAULTS | request.GET.dict())
    if not form.is_valid():
        return render(request, "games/odds.html", {"form": form})
    players, keep = form.cleaned_data.pop("players"), form.cleaned_data.pop("keep")
    if players > QUICK_PLAYERS:
        SLOW_ODDS.spend(visitor(request))
    rank = parse_rank(keep) if keep else usual_threshold(players)
    found = odds(players, rank, Rules(**form.cleaned_data))
    rows = [
        (_percent(100 * chance, 2), rank_sign(best), _percent(100 * at_best, 2))
        for chance, best, at_best in zip(found.seats, found.best, found.at_best, strict=True)
    ]
    context = {"odds": found, "rows": rows, "margin": 100 * found.margin, "chart": _chart(found)}
    return render(request, "games/odds.html", context | {"form": form, "bots": published()})


def _percent(percent: float, places: int) -> str:
    return _("%s%%") % floatformat(percent, places)


def _chart(found: Odds) -> Chart:
    return Chart(
        title=_("Chance of losing a life, when all keep from %s") % rank_sign(found.keep),
        axis=str(_("Seat")),
        labels=range(1, found.players + 1),
        series={str(_("Loses a life")): [100 * chance for chance in found.seats]},
        show=lambda percent: _percent(round(percent, 1), -1),
        kind="bar",
    )
