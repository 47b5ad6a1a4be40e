"""The host's pages."""

from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from games.engines.rules import PRESETS
from games.events.services import events_of, find_event
from games.tables.controls import press, table_context
from games.tables.forms import TableForm
from games.tables.models import GameKind, Status, Table
from games.tables.opening import close_table, open_table
from games.tables.store import find_table
from games.venue.limit import venue_of
from lottery.accounts.models import Role
from lottery.errors import BadInput
from lottery.web.pages import PageRequest, errors_on, page

RECENT_EVENTS = 30


@page(Role.HOST)
def games(request: PageRequest) -> HttpResponse:
    """One tap opens a table with the usual rules."""
    organisation = request.organisation
    if request.method == "POST":
        key, game = request.POST.get("event"), request.POST.get("game", "")
        if game not in GameKind.values:
            raise BadInput("game", _("Choose one of the games."))
        event = find_event(key, organisation) if key else None
        table = open_table(organisation=organisation, game=game, event=event, by=request.actor)
        return redirect("games-table", organisation.slug, table.code)
    tables = Table.objects.filter(organisation=organisation).exclude(status=Status.CLOSED)
    context = {
        "tables": tables.select_related("event").order_by("pk"),
        "events": events_of(organisation)[:RECENT_EVENTS],
        "venue": venue_of(organisation),
    }
    return render(request, "games/games.html", context)


@page(Role.HOST)
def new_table(request: PageRequest, game: str) -> HttpResponse:
    organisation, venue = request.organisation, venue_of(request.organisation)
    preset = request.GET.get("preset", "")
    preset = preset if preset in PRESETS and game != GameKind.OLD_MAID else "british"
    initial: dict[str, Any] = asdict(PRESETS[preset])
    initial |= {"stake": "", "event": request.GET.get("event")}
    form = TableForm(game, venue, request.POST or None, initial=initial)
    if form.is_valid():
        with errors_on(form):
            table = open_table(
                organisation=organisation,
                game=game,
                preset=preset,
                by=request.actor,
                **form.arguments(),
            )
            return redirect("games-table", organisation.slug, table.code)
    context = {"form": form, "game": GameKind(game), "preset": preset}
    return render(request, "games/new_table.html", context)


@page(Role.HOST)
def host_table(request: PageRequest, code: str) -> HttpResponse:
    table = find_table(code, of=request.organisation)
    if request.method != "POST":
        context = table_context(table) | {"feed": reverse("play-tv-live", args=[table.code])}
        return render(request, "games/host.html", context)
    if request.POST.get("do") == "close":
        close_table(code=code, by=request.actor)
        messages.success(request, _("%s is closed.") % table.name)
        return redirect("games", request.organisation.slug)
    press(code, request.POST, request.actor)
    return redirect(request.path)
