"""Putting an event's record right: a false result, a table in the wrong event, one person twice."""

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from games.events.models import Event, SamePerson
from games.events.services import announce_event, lock_games, todays_event
from games.tables import playing
from games.tables.evening import Evening, Person
from games.tables.models import Game, Notice, Result, Table
from games.tables.notices import take_back, tell
from games.tables.opening import keep_to_one_currency, next_name
from games.tables.pots import exchange
from games.tables.store import log, rearranging, relist
from lottery.accounts.actor import Actor
from lottery.accounts.models import Role
from lottery.activity.log import record
from lottery.errors import BadInput, Conflict, NotFound


def strike_result(*, code: str, number: int, by: Actor) -> Table:
    """The game counts for nothing: stakes go back, and so does a pot that was carried into it."""
    with rearranging(code, by) as table:
        game = _finished_game(table, number)
        if game.is_struck:
            raise Conflict("result_state", _("That result is already struck out."))
        _keep_the_final(table, game)
        was_showing = table.current_game_id == game.pk
        if was_showing:
            # First, so that a game for the carried pot alone is played again on those terms.
            playing.back_to_lobby(table, keep_waivers=True)
        exchange(table, game.pot_after, game.pot_before)
        game.struck = list(game.results.order_by("pk").values("name", "person", "won", "net"))
        game.results.all().delete()
        game.save(update_fields=["struck"])
        if was_showing:
            tell(table, Notice("struck"))
        log(table, "strike", by=by, number=number)
    return table


def restore_result(*, code: str, number: int, by: Actor) -> Table:
    with rearranging(code, by) as table:
        game = _finished_game(table, number)
        if not game.is_struck:
            raise Conflict("result_state", _("That result already counts."))
        _keep_the_final(table, game)
        exchange(table, game.pot_before, game.pot_after)
        Result.objects.bulk_create(game.struck_results())
        game.struck = None
        game.save(update_fields=["struck"])
        take_back(table, "struck")
        if not game.is_friendly:
            take_back(table, "through", "champion")
        log(table, "restore", by=by, number=number)
    return table


def move_table(*, code: str, event: Event | None = None, by: Actor) -> Table:
    """Its results go with it. With no event, it joins another of today's, or starts one."""
    with rearranging(code, by) as table:
        assert table.organisation and table.event
        old = table.event
        event = event or todays_event(table.organisation, but=old, by=by)
        by.require(Role.HOST, event)
        if event == old:
            return table
        for evening in map(Evening, (old, event)):
            if table.is_final or (evening.final and evening.would_be_heat(table)):
                raise _final_opened(evening.event)
        if table.rules.stake:
            keep_to_one_currency(event, table.currency)
        if event.tables.filter(name=table.name).exists():
            table.name = next_name(event)
        known = set(event.same_people.values_list("person", "same_as"))
        SamePerson.objects.bulk_create(
            SamePerson(event=event, person=person, same_as=same_as)
            for person, same_as in set(old.same_people.values_list("person", "same_as")) - known
        )
        relist(table)
        take_back(table, "through")
        table.event = event
        log(table, "move", by=by, event=event.name)
    return table


@transaction.atomic
def join_people(*, event: Event, person: str, same_as: str, by: Actor) -> None:
    """For someone who played on two phones, or on a phone and at a scorekeeper's table."""
    evening = _locked(event, by)
    one, other = _find(evening, person, "person"), _find(evening, same_as, "same_as")
    if one is other:
        raise BadInput("same_as", _("Choose two different players."))
    if evening.have_met(one, other):
        detail = _("%(one)s and %(other)s played in the same game, so they are two people.")
        raise Conflict("same_game", detail % {"one": one.label, "other": other.label})
    SamePerson.objects.create(event=event, person=one.key, same_as=other.key)
    record(event.organisation, "games.same_person", by=by, event=event.name)
    announce_event(event)


@transaction.atomic
def separate_person(*, event: Event, person: str, by: Actor) -> None:
    evening = _locked(event, by)
    own = _find(evening, person, "person").key
    known = event.same_people.values_list("person", flat=True)
    keys = [key for key in known if evening.key_of(key) == own]
    event.same_people.filter(Q(person__in=keys) | Q(same_as__in=keys)).delete()
    record(event.organisation, "games.separate", by=by, event=event.name)
    announce_event(event)


def _locked(event: Event, by: Actor) -> Evening:
    by.require(Role.HOST, event)
    lock_games(event.organisation_id)
    return Evening(event)


def _find(evening: Evening, key: str, field: str) -> Person:
    if person := evening.people.get(evening.key_of(key)):
        return person
    raise BadInput(field, _("Choose someone who has played at this event."))


def _finished_game(table: Table, number: int) -> Game:
    if game := table.games.filter(number=number, is_finished=True).first():
        return game
    raise NotFound(_("This table has no finished game of that number."))


def _keep_the_final(table: Table, game: Game) -> None:
    """Who is in a final can't change under it."""
    assert table.event
    evening = Evening(table.event)
    if evening.final and evening.would_be_heat(table) and not game.is_friendly:
        heat = evening.stage_at(table)
        if not (heat and heat.decider) or game.number <= heat.decider.game.number:
            raise _final_opened(table.event)


def _final_opened(event: Event) -> Conflict:
    detail = _(
        "The final of “%s” depends on this table. Strike out any result of the final, and close"
        " it, first."
    )
    return Conflict("final_opened", detail % event.name)
