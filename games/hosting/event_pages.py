from collections.abc import Iterator
from datetime import date
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Q, QuerySet, Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from games.events.models import Event, event_topic, venue_topic
from games.events.services import change_event, create_event, events_of, find_event
from games.tables.corrections import join_people, separate_person
from games.tables.evening import Evening
from games.tables.knockout import open_final
from games.tables.leaderboard import boards_of
from games.tables.models import GameKind, Result, Status, Table
from games.venue.limit import venue_of
from lottery import formats
from lottery.accounts.models import Role
from lottery.errors import BadInput
from lottery.live.response import LiveResponse
from lottery.web.address import public_url
from lottery.web.doubts import is_sure
from lottery.web.forms import DayField, form_page, posted
from lottery.web.pages import PageRequest, page


class EventForm(forms.Form):
    name = forms.CharField(label=_("Name"), help_text=_("Such as “Family day”."), max_length=100)
    day = DayField(
        label=_("Day"), help_text=_("Tables that you open on that day join it."), required=False
    )
    is_knockout = forms.BooleanField(
        label=_("Run it as a knockout"),
        help_text=_("The first winner at each table goes through to a final."),
        required=False,
    )


@page(Role.HOST)
def new_event(request: PageRequest) -> HttpResponse:
    form = EventForm(posted(request))
    if form.is_valid() and is_sure(form, _doubts(request, None, **form.cleaned_data)):
        organisation = request.organisation
        event = create_event(organisation=organisation, by=request.actor, **form.cleaned_data)
        return redirect("games-event", organisation.slug, event.key)
    return render(request, "games/new_event.html", {"form": form})


@page(Role.HOST)
def edit_event(request: PageRequest, key: str) -> HttpResponse:
    event = find_event(key, request.organisation)
    initial = {name: getattr(event, name) for name in EventForm.base_fields}
    return form_page(
        request,
        EventForm(posted(request), initial=initial),
        partial(change_event, event=event, by=request.actor),
        then=reverse("games-event", args=[request.organisation.slug, key]),
        done=str(_("The event is saved.")),
        doubts=partial(_doubts, request, event.day),
        title=_("Change the event"),
        button=_("Save"),
    )


def _doubts(
    request: PageRequest, before: date | None, day: date | None, **others: Any
) -> Iterator[str]:
    venue = venue_of(request.organisation)
    if day and day != before and day < venue.today():
        yield _("%s has passed, so new tables won’t join this event.") % formats.day(day, venue)


@page(Role.HOST)
def host_event(request: PageRequest, key: str) -> HttpResponse:
    event = find_event(key, request.organisation)
    if request.method != "POST":
        context = _context(event) | {"venue": event.day and venue_of(request.organisation)}
        return render(request, "games/event.html", context)
    person, by = request.POST.get("person", ""), request.actor
    match request.POST.get("do", "").split():
        case ["final", *game] if set(game) <= {GameKind.PUB, GameKind.SCOREKEEPER}:
            table = open_final(event=event, game=next(iter(game), None), by=by)
            return redirect("games-table", request.organisation.slug, table.code)
        case ["same"]:
            join_people(event=event, person=person, same_as=request.POST.get("same_as", ""), by=by)
            messages.success(request, _("They now count as one person."))
        case ["separate"]:
            separate_person(event=event, person=person, by=by)
            messages.success(request, _("They now count apart."))
        case _:
            raise BadInput("do", str(_("That button is out of date. Reload the page.")))
    return redirect(request.path)


@page("anyone")
def public_leaderboard(request: PageRequest, key: str) -> HttpResponse:
    """It shows no money, since children at the same event may be looking."""
    event = find_event(key)
    request.organisation = event.organisation
    return render(request, "games/leaderboard.html", _context(event))


@page("anyone")
def event_tv(request: PageRequest, key: str) -> HttpResponse:
    """A knockout's heats and champion. While the final is played, the screen shows that."""
    event = find_event(key)
    request.organisation = event.organisation
    if not event.is_knockout:
        return redirect("play-event", key)
    context = _context(event)
    if (final := context["evening"].final) and final.table.status == Status.PLAYING:
        return redirect("play-tv", final.table.code)
    context["code_url"] = public_url("/play/").partition("://")[2].rstrip("/")
    return render(request, "games/knockout_tv.html", context)


@page("anyone")
def event_live(request: PageRequest, key: str) -> LiveResponse:
    event = find_event(key)

    def progress() -> dict[str, object]:
        return _progress(event.tables.all()) | {
            "results": Result.objects.filter(game__table__event=event).count(),
            "joined": event.same_people.count(),
            "event": Event.objects.filter(pk=event.pk).values_list("name", "is_knockout").first(),
        }

    return LiveResponse(event_topic(event.pk), progress)


@page(Role.HOST)
def venue_live(request: PageRequest) -> LiveResponse:
    organisation = request.organisation

    def progress() -> dict[str, object]:
        tables = Table.objects.filter(organisation=organisation)
        return _progress(tables) | {"events": events_of(organisation).count()}

    return LiveResponse(venue_topic(organisation.pk), progress)


def _progress(tables: QuerySet[Table]) -> dict[str, object]:
    """Something that differs after any change to these tables."""
    is_open = ~Q(status=Status.CLOSED)
    return tables.aggregate(tables=Count("pk", filter=is_open), changes=Sum("version", default=0))


def _context(event: Event) -> dict[str, Any]:
    evening, feed = Evening(event, as_seen=True), reverse("play-event-live", args=[event.key])
    return {"event": event, "evening": evening, "board": boards_of(evening), "feed": feed}
