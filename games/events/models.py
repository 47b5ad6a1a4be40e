import secrets

from django.db import models

from lottery.accounts.models import Organisation
from lottery.clock import Clock


def new_key() -> str:
    return secrets.token_hex(6)


class Event(models.Model):
    """An evening or a family day: some tables, and one leaderboard across them."""

    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="games_events")
    # In the leaderboard's public address, so that it can't be guessed.
    key = models.CharField(max_length=12, unique=True, default=new_key)
    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(db_default=Clock())
    # Tables that are opened on this day join it unasked.
    day = models.DateField(null=True)
    # The winners at its tables meet at a final.
    is_knockout = models.BooleanField(default=False, db_default=False)

    def __str__(self) -> str:
        return self.name


class SamePerson(models.Model):
    """Two of the keys that tell players apart are one person's, at this event."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="same_people")
    person = models.CharField(max_length=100)
    same_as = models.CharField(max_length=100)


def venue_topic(organisation_id: int) -> str:
    return f"games:{organisation_id}"


def event_topic(event_id: int) -> str:
    return f"event:{event_id}"
