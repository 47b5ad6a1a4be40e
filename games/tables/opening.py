"""Opening and closing tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _

from games.engines.rules import PRESETS, Rules
from games.events.models import Event
from games.events.services import todays_event
from games.tables import playing, seating
from games.tables.leaderboard import staked_table
from games.tables.models import GameKind, Status, Table
from games.tables.notices import take_back
from games.tables.players import Player
from games.tables.store import changing, log, new_code, publish, relist
from games.venue.limit import keep_to_the_limit, venue_of
from games.venue.models import DETAILS
from lottery import clock
from lottery.accounts.actor import Actor
from lottery.accounts.models import Organisation, Role
from lottery.errors import BadInput, Conflict
from lottery.money import Currency

TURN_SECONDS = 30
SHORTEST_TURN, LONGEST_TURN = 5, 600


@transaction.atomic
def open_table(
    *,
    organisation: Organisation,
    game: str = GameKind.PUB,
    event: Event | None = None,
    name: str = "",
    preset: str = "british",
    rules: Mapping[str, Any] | None = None,
    turn_seconds: int | None = TURN_SECONDS,
    one_device: bool = False,
    by: Actor,
) -> Table:
    """`rules` overrides the preset. With no event, the table joins today's or starts one."""
    by.require(Role.HOST, organisation)
    venue = venue_of(organisation)
    house = _house_rules(game, preset, rules or {}, venue.currency)
    keep_to_the_limit(house, venue)
    if one_device and game == GameKind.PUB:
        raise BadInput("one_device", _("Only Old Maid is played by passing one device round."))
    one_device = one_device or game == GameKind.SCOREKEEPER
    event = event or todays_event(organisation, by=by)
    by.require(Role.HOST, event)
    if house.stake:
        keep_to_one_currency(event, venue.currency)
    table = Table.objects.create(
        organisation=organisation,
        event=event,
        code=new_code(),
        name=name or next_name(event),
        game=game,
        one_device=one_device,
        turn_seconds=None if one_device else turn_seconds,
        rules_data=msgspec.to_builtins(house),
        **{detail: getattr(venue, detail) for detail in DETAILS},
    )
    log(table, "open", by=by)
    relist(table)
    return table


def keep_to_one_currency(event: Event, currency: Currency) -> None:
    if (other := staked_table(event)) and other.currency != currency:
        detail = _("This event’s stakes are in %s. Start a new event.") % other.currency_code
        raise Conflict("other_currency", detail, field="event")


def next_name(event: Event) -> str:
    taken = list(event.tables.values_list("name", flat=True))
    names = (_("Table %d") % number for number in count(len(taken) + 1))
    return next(name for name in names if name not in taken)


@transaction.atomic
def open_private_table(
    *,
    game: str,
    names: Sequence[str],
    bots: int = 0,
    easy: bool = False,
    preset: str = "british",
    rules: Mapping[str, Any] | None = None,
    by: Player,
) -> Table:
    """A game on one device, dealt at once. No venue answers for it, so it has no stakes."""
    if game == GameKind.PUB and len(names) > 1:
        raise BadInput("names", _("Only Old Maid is played by passing one device round."))
    house = _house_rules(game, preset, rules or {}, Table().currency)
    if house.stake:
        raise BadInput("rules.stake", _("Only a venue’s table can have stakes."))
    table = Table.objects.create(
        code=new_code(),
        name=str(GameKind(game).label),
        game=game,
        one_device=game == GameKind.SCOREKEEPER or len(names) > 1,
        rules_data=msgspec.to_builtins(house),
    )
    table.now = clock.now()
    seating.seat_people(table, names, by, accepted=True)
    seating.seat_bots(table, bots, easy=easy)
    playing.start_game(table)
    table.save()
    return table


def close_table(*, code: str, by: Actor) -> Table:
    with changing(code, run_by=by) as table:
        shut(table)
        log(table, "close", by=by)
    return table


def shut(table: Table) -> None:
    """A game in play is called off: it has no result, so everyone keeps their stake."""
    playing.clear_game(table)
    table.status = Status.CLOSED
    table.handovers.all().delete()
    relist(table)
    if table.is_final:
        told = [{"kind": "final", "name": table.spaced_code}]
        heats = Table.objects.filter(event=table.event, notices_data__contains=told)
        # Waiting for one could deadlock with a host who holds it and wants this table.
        for heat in heats.select_for_update(no_key=True, skip_locked=True):
            take_back(heat, "final")
            publish(heat)


def _house_rules(game: str, preset: str, changes: Mapping[str, Any], currency: Currency) -> Rules:
    stake = currency.parse(changes.get("stake") or "0", "rules.stake")
    house = replace(PRESETS[preset], **{**changes, "stake": stake})
    if game == GameKind.OLD_MAID:
        if house != Rules():
            raise BadInput("rules", _("Old Maid has no house rules, and never has stakes."))
        return house
    if stake and house.stakes == "none":
        if "stakes" in changes:
            raise BadInput("rules.stakes", _("Choose how the stake is played for, or give none."))
        return replace(house, stakes="pot")
    if house.stakes == "pot" and not stake:
        raise BadInput("rules.stake", _("Give the stake that each player puts in the pot."))
    return house
