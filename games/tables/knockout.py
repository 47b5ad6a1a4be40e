"""A knockout's final. `Evening` works out its heats, finalists and champion from the results."""

from dataclasses import replace

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _

from games.engines.rules import MOST_PLAYERS
from games.events.models import Event
from games.events.services import lock_games
from games.tables import playing
from games.tables.evening import Evening, Person
from games.tables.models import GameKind, Notice, Status, Table
from games.tables.notices import tell
from games.tables.opening import TURN_SECONDS
from games.tables.players import LONGEST_NAME, VACANT, Player, Seat
from games.tables.store import expect, log, new_code, publish, relist
from games.venue.models import DETAILS
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.errors import Conflict


@transaction.atomic
def open_final(*, event: Event, game: str | None = None, by: Actor) -> Table:
    """Seats the heats' winners. Asked again before the deal, it seats any who are missing."""
    by.require(Role.HOST, event)
    lock_games(event.organisation_id)
    event.refresh_from_db()
    # No heat may end, or have its end undone, while its winners are read.
    list(event.tables.select_for_update(no_key=True).values_list("pk"))
    evening = Evening(event)
    if not event.is_knockout:
        raise Conflict("not_knockout", _("This event isn’t a knockout."))
    if evening.final and evening.final.decider:
        raise Conflict("final_opened", _("The final has been won. Strike out its result first."))
    table = evening.final.table if evening.final else _new_final(evening, game)
    expect(table, Status.LOBBY)
    seated = {evening.key_of(seat.who) for seat in table.seats}
    for person in evening.finalists:
        if person.key not in seated:
            table.last_seat_id += 1
            keeper = next((seat.device for seat in table.seats), VACANT)
            device = keeper if table.one_device else _phone_of(person, evening, table)
            name = _seat_name(person, evening)
            table.seats.append(Seat(table.last_seat_id, name, device, person=_own_key(person)))
    publish(table)
    relist(table)
    log(table, "final", by=by)
    return table


def final_for(table: Table, player: Player) -> Table | None:
    """The open final of this table's event, if this phone has a seat there."""
    if not (table.event and table.event.is_knockout) or table.is_final:
        return None
    finals = table.event.tables.filter(is_final=True).exclude(status=Status.CLOSED)
    return next((f for f in finals if f.seats_of(player) or f.seats_kept_for(player)), None)


def _new_final(evening: Evening, game: str | None) -> Table:
    if awaited := ", ".join(table.name for table in evening.awaited):
        detail = _("Still to find a winner: %s. Wait, or close a table to go on without it.")
        raise Conflict("heats_undecided", detail % awaited)
    if len(evening.finalists) < 2:
        raise Conflict(
            "too_few_players", _("A final needs two winners or more. Play another heat.")
        )
    if len(evening.finalists) > MOST_PLAYERS:
        raise Conflict("table_full", _("This game takes %d players at most.") % MOST_PLAYERS)
    heats = [heat.table for heat in evening.heats if heat.decider]
    on_phones = [heat for heat in heats if heat.game == GameKind.PUB]
    model = (on_phones or heats)[0]
    game = game or model.game
    # It is played for the title alone, and only one can win it.
    last_tie = model.rules.last_tie if model.rules.last_tie == "cut" else "replay"
    rules = replace(model.rules, stakes="none", stake=0, last_tie=last_tie, fewest_players=2)
    one_device = game == GameKind.SCOREKEEPER
    final = Table.objects.create(
        organisation_id=model.organisation_id,
        event=evening.event,
        code=new_code(),
        name=_("The final"),
        game=game,
        is_final=True,
        one_device=one_device,
        turn_seconds=None if one_device else model.turn_seconds if on_phones else TURN_SECONDS,
        rules_data=msgspec.to_builtins(rules),
        **{detail: getattr(model, detail) for detail in DETAILS},
    )
    for heat in heats:
        if heat.status == Status.FINISHED and heat.game == GameKind.SCOREKEEPER:
            # Or its Undo would take a finalist's win away.
            playing.back_to_lobby(heat, keep_waivers=False)
        tell(heat, Notice("final", final.spaced_code))
        publish(heat)
    return final


def _phone_of(person: Person, evening: Evening, final: Table) -> str:
    """Someone who won with real cards has none, and takes their seat by a code."""
    taken = {seat.device for seat in final.seats}
    tables = sorted(evening.tables, key=lambda table: table.used_at, reverse=True)
    seats = (seat for table in tables if not table.one_device for seat in table.seats)
    own = (s.device for s in seats if not s.is_bot and evening.key_of(s.who) == person.key)
    return next((device for device in own if device not in taken), VACANT)


def _own_key(person: Person) -> str:
    """One that they have played under, which stays theirs if a host separates them later."""
    return person.key if person.key in person.keys else min(person.keys)


def _seat_name(person: Person, evening: Evening) -> str:
    alike = [each for each in evening.finalists if each.name.casefold() == person.name.casefold()]
    if len(alike) == 1:
        return person.name
    if len(person.label) <= LONGEST_NAME:
        return person.label
    return f"{person.name[: LONGEST_NAME - 5]} ({alike.index(person) + 1})"
