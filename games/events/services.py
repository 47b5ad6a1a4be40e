from datetime import timedelta

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.events.models import Event
from games.venue.limit import venue_of
from lottery import clock, formats
from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation, Role
from lottery.activity.log import record
from lottery.clock import Clock
from lottery.errors import NotFound

LASTS = timedelta(hours=12)


def create_event(*, organisation: Organisation, name: str = "", by: Actor) -> Event:
    by.require(Role.HOST, organisation)
    name = name or _("Card games, %s") % formats.day(clock.now(), venue_of(organisation))
    record(organisation, "games.event", by=by, name=name)
    return Event.objects.create(organisation=organisation, name=name)


def events_of(organisation: Organisation) -> QuerySet[Event]:
    return Event.objects.filter(organisation=organisation).order_by("-pk")


def current_event(organisation: Organisation) -> Event | None:
    return events_of(organisation).filter(created_at__gt=Clock() - LASTS).first()


def find_event(key: str, organisation: Organisation | None = None) -> Event:
    events = events_of(organisation) if organisation else Event.objects.all()
    if event := events.select_related("organisation").filter(key=key).first():
        return event
    raise NotFound(_("There is no such event."))
