from datetime import date, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from games.events.models import Event, event_topic, venue_topic
from games.venue.limit import venue_of
from lottery import clock, formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation, Role
from lottery.activity.log import record
from lottery.clock import Clock
from lottery.errors import Conflict, NotFound
from lottery.live.response import announce

LASTS = timedelta(hours=12)


def create_event(
    *,
    organisation: Organisation,
    name: str = "",
    day: date | None = None,
    is_knockout: bool = False,
    by: Actor,
) -> Event:
    by.require(Role.HOST, organisation)
    name = name or _("Card games, %s") % formats.day(day or clock.now(), venue_of(organisation))
    record(organisation, "games.event", by=by, name=name)
    event = Event.objects.create(
        organisation=organisation, name=name, day=day, is_knockout=is_knockout
    )
    announce_event(event)
    return event


@transaction.atomic
def change_event(*, event: Event, by: Actor, **changes: Any) -> Event:
    """`changes` are any of `name`, `day` and `is_knockout`."""
    by.require(Role.HOST, event)
    lock_games(event.organisation_id)
    finals = event.tables.filter(is_final=True)
    stands = ~Q(status="closed") | Q(games__results__won=True)
    if changes.get("is_knockout") is False and finals.filter(stands).exists():
        detail = _("This knockout has a final. Strike out any result of it, and close it, first.")
        raise Conflict("final_opened", detail, field="is_knockout")
    for name, value in changes.items():
        setattr(event, name, value)
    event.save(update_fields=list(changes))
    record(event.organisation, "games.event_changed", by=by, name=event.name)
    announce_event(event)
    return event


def lock_games(organisation_id: int | None) -> None:
    """Whatever changes an event, or locks several tables, takes this first."""
    list(Organisation.objects.select_for_update(no_key=True).filter(pk=organisation_id or 0))


def announce_event(event: Event) -> None:
    announce(event_topic(event.pk))
    announce(venue_topic(event.organisation_id))


def events_of(organisation: Organisation) -> QuerySet[Event]:
    return Event.objects.filter(organisation=organisation).order_by("-pk")


def current_event(organisation: Organisation, but: Event | None = None) -> Event | None:
    """The one that is being played, or else is dated today. Never one made for a later day."""
    today = venue_of(organisation).today()
    events = events_of(organisation).exclude(pk=but.pk if but else 0)
    # An evening may run past midnight.
    begun = Q(day=None) | Q(day__range=(today - timedelta(days=1), today))
    used = Q(tables__is_standing=False, tables__used_at__gt=Clock() - LASTS)
    is_open = Q(tables__status__in=["lobby", "playing", "finished"])
    for wanted in (begun & used & is_open, Q(day=today), begun & used):
        if event := events.filter(wanted).first():
            return event
    return None


def todays_event(organisation: Organisation, *, but: Event | None = None, by: Actor) -> Event:
    lock_games(organisation.pk)
    return current_event(organisation, but) or create_event(
        organisation=organisation, day=venue_of(organisation).today(), by=by
    )


def find_event(key: str, organisation: Organisation | None = None) -> Event:
    events = events_of(organisation) if organisation else Event.objects.all()
    if event := events.select_related("organisation").filter(key=key).first():
        return event
    raise NotFound(_("There is no such event."))
