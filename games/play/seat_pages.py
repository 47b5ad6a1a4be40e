"""A player's pages about their seat: leaving it, moving it to a new phone, and taking it there."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from games.play.cookie import with_player
from games.play.forms import CodeForm
from games.tables.controls import offers_context, press, table_context
from games.tables.explanation import if_they_go
from games.tables.handover import take_seat
from games.tables.limits import SEAT_CODES
from games.tables.models import Status
from games.tables.players import Player
from games.tables.store import find_table
from lottery.web.forms import posted
from lottery.web.pages import PageRequest, errors_on, page


def _seat_code_form(request: PageRequest) -> forms.Form:
    form = CodeForm(posted(request), initial={"code": request.GET.get("code", "")})
    form.fields["code"].label = _("The seat’s code")
    return form


@page("anyone", limit=SEAT_CODES)
@with_player
def new_phone(request: PageRequest, player: Player) -> HttpResponse:
    """Only a POST looks the code up, so that guesses are counted and a preview uses nothing."""
    form = _seat_code_form(request)
    if form.is_valid():
        with errors_on(form):
            table = take_seat(seat_code=form.cleaned_data["code"], by=player)
            return redirect("play-table", table.code)
    return render(request, "games/new_phone.html", {"form": form})


@page("anyone")
@with_player
def own_seat(request: PageRequest, code: str, template: str, player: Player) -> HttpResponse:
    table = find_table(code)
    if table.status == Status.CLOSED or not (mine := table.seats_of(player)):
        return redirect("play-table", table.code)
    if request.method == "POST":
        press(code, request.POST, player)
        if request.POST["do"] in ("offer", "withdraw"):
            return redirect("play-seats", table.code)
        return redirect("play-table", table.code)
    if table.organisation:
        request.organisation = table.organisation
    context = table_context(table, player) | offers_context(table, mine)
    context |= {"follows": if_they_go(table, mine[0]), "feed": reverse("play-live", args=[code])}
    context["is_dealt_in"] = table.status == Status.PLAYING and mine[0].place is not None
    return render(request, template, context)
