"""The host's pages."""

from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from games.engines.rules import PRESETS
from games.events.services import events_of, find_event
from games.tables.controls import offers_context, press, table_context
from games.tables.forms import TableForm
from games.tables.models import GameKind, Status, Table
from games.tables.opening import close_table, open_table
from games.tables.pots import can_take, waiting_pots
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
    wanted = Table.objects.filter(~Q(status=Status.CLOSED) | Q(carried__gt=0))
    tables = wanted.filter(organisation=organisation).select_related("event").order_by("pk")
    context = {
        "tables": [table for table in tables if table.status != Status.CLOSED],
        "pots": [table for table in tables if table.status == Status.CLOSED],
        "feed": reverse("games-live", args=[organisation.slug]),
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
        context["people"] = [seat for seat in table.seated if not seat.is_bot]
        if not request.read_only:
            context |= offers_context(table, table.seated)
        if table.has_stakes and table.status == Status.LOBBY:
            waiting = waiting_pots(request.organisation)
            context["pots"] = [pot for pot in waiting if can_take(table, pot)]
        return render(request, "games/host.html", context)
    if request.POST.get("do") == "close":
        table = close_table(code=code, by=request.actor)
        messages.success(request, _("%s is closed.") % table.name)
        if table.carried:
            return redirect("games-pot", request.organisation.slug, table.code)
        return redirect("games", request.organisation.slug)
    press(code, request.POST, request.actor)
    return redirect(request.path)
