from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from games.events.models import Event, event_topic
from games.events.services import create_event, find_event
from games.tables.leaderboard import leaderboard
from games.tables.models import Result, Status
from lottery.accounts.models import Role
from lottery.live.response import LiveResponse
from lottery.web.pages import PageRequest, page


class EventForm(forms.Form):
    name = forms.CharField(label=_("Name"), help_text=_("Such as “Family day”."), max_length=100)


@page(Role.HOST)
def new_event(request: PageRequest) -> HttpResponse:
    form = EventForm(request.POST or None)
    if form.is_valid():
        name = form.cleaned_data["name"]
        event = create_event(organisation=request.organisation, name=name, by=request.actor)
        return redirect("games-event", request.organisation.slug, event.key)
    return render(request, "games/new_event.html", {"form": form})


@page(Role.HOST)
def host_event(request: PageRequest, key: str) -> HttpResponse:
    event = find_event(key, request.organisation)
    context = _context(event) | {"tables": event.tables.order_by("pk")}
    return render(request, "games/event.html", context)


@page("anyone")
def public_leaderboard(request: PageRequest, key: str) -> HttpResponse:
    """It shows no money, since children at the same event may be looking."""
    event = find_event(key)
    request.organisation = event.organisation
    return render(request, "games/leaderboard.html", _context(event))


@page("anyone")
def event_live(request: PageRequest, key: str) -> LiveResponse:
    event = find_event(key)

    def progress() -> dict[str, int]:
        return {
            "results": Result.objects.filter(game__table__event=event).count(),
            "tables": event.tables.exclude(status=Status.CLOSED).count(),
        }

    return LiveResponse(event_topic(event.pk), progress)


def _context(event: Event) -> dict[str, object]:
    feed = reverse("play-event-live", args=[event.key])
    return {"event": event, "board": leaderboard(event), "feed": feed}
