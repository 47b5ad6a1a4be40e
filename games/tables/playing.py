"""Dealing, moving, pausing and playing again."""

from collections.abc import Sequence
from datetime import timedelta
from random import SystemRandom

import msgspec
from django.utils.translation import gettext as _

from games.engines.catalogue import ENGINES
from games.engines.moves import IllegalMove, Move, Recorder
from games.engines.old_maid import OldMaid
from games.engines.pub import PubGame
from games.engines.score import Setup
from games.engines.scorekeeper import Scorekeeper
from games.tables import bots
from games.tables.evening import Evening
from games.tables.models import Game, Notice, RecordedMove, Result, Status, Table
from games.tables.notices import tell
from games.tables.players import Player, Seat
from games.tables.shares import Share, left_behind
from games.tables.store import changing, expect, log, own_seats, relist
from games.venue.limit import keep_to_the_limit, venue_of
from lottery.accounts.actor import Actor
from lottery.errors import BadInput, Conflict

# Long enough for the room to follow what happened.
BOT_SECONDS = 1.3
OLD_MAID_BOT_SECONDS = 2.5
REVEAL_SECONDS = 7
# The wait for someone who missed their last turn too.
AWAY_SECONDS = 10
# The wait for someone whose seat is being handed to a new phone.
HANDOVER_SECONDS = 120
# How long cut.js takes over a cut for the pot: for the tied cards, and then for each that is cut.
TIE_SECONDS, CUT_SECONDS = 3.6, 1.7


def deal(*, code: str, by: Actor | Player) -> Table:
    with changing(code, run_by=by) as table:
        expect(table, Status.LOBBY)
        if table.has_stakes and table.organisation:
            keep_to_the_limit(table.rules, venue_of(table.organisation))
        start_game(table)
    return table


def make_move(
    *,
    code: str,
    step: int,
    action: str,
    position: int | None = None,
    seats: Sequence[int] = (),
    by: Player,
) -> Table:
    """`step` is the one on the player's screen, so a stale or repeated tap does nothing."""
    with changing(code) as table:
        own_seats(table, by)
        if step != table.step:
            raise Conflict("stale_move", _("The game has moved on since that tap."))
        if table.paused:
            raise Conflict("table_paused", _("The game is paused."))
        if action not in actions_for(table, by):
            raise Conflict("illegal_move", _("That move isn’t open to you now."))
        seat = seat_in_view(table, by)
        if action in ("look", "pass"):
            table.holder = _in_turn(table).id if action == "look" else None
            table.step += 1
            return table
        if seat:
            seat.away = False
        places = {seat.id: place for place, seat in enumerate(table.lineup)}
        chosen = tuple(places.get(seat_id, -1) for seat_id in seats)
        try:
            apply(table, Move(action, seat.place if seat else None, position, chosen))
        except IllegalMove:
            if action == "take":
                raise BadInput(
                    "position", _("Choose one of their cards, counted from 0.")
                ) from None
            raise BadInput("seats", _("Choose from the players who are still in.")) from None
    return table


def pause(*, code: str, paused: bool, by: Actor | Player) -> Table:
    with changing(code, run_by=by) as table:
        expect(table, Status.PLAYING)
        if table.paused != paused:
            table.paused = paused
            set_deadline(table)
    return table


def mute(*, code: str, muted: bool, by: Actor | Player) -> Table:
    with changing(code, run_by=by) as table:
        table.muted = muted
    return table


def rematch(*, code: str, ante: bool = True, by: Actor | Player) -> Table:
    """Back to the lobby, latecomers included. Without `ante`, a carried pot is played for free."""
    with changing(code, run_by=by) as table:
        if table.event_id:
            expect(table, Status.FINISHED)
        if not ante and not table.carried:
            raise BadInput("ante", _("No pot was carried over, so everyone stakes again."))
        for seat in table.seats:
            seat.ante_waived = not ante and seat.place is not None
        back_to_lobby(table, keep_waivers=True)
        if table.event_id is None:
            start_game(table)
    return table


def call_off(*, code: str, by: Actor | Player) -> Table:
    """Frees the table with no result. Everyone keeps their stake, and a carried pot stays."""
    with changing(code, run_by=by) as table:
        expect(table, Status.PLAYING)
        back_to_lobby(table, keep_waivers=True)
        tell(table, Notice("called_off"))
        log(table, "call_off", by=by)
    return table


def back_to_lobby(table: Table, *, keep_waivers: bool) -> None:
    for seat in table.seats:
        seat.ante_waived &= keep_waivers
        # Nobody is staked in a new game without saying so.
        seat.accepted = seat.is_bot or (seat.accepted and not table.has_stakes)
    clear_game(table)


def seat_in_view(table: Table, player: Player | None) -> Seat | None:
    """The one seat whose cards this player's device may be sent now."""
    mine = table.seats_of(player)
    return next((seat for seat in mine if not table.one_device or seat.id == table.holder), None)


def actions_for(table: Table, player: Player | None) -> tuple[str, ...]:
    state, seat = table.state, seat_in_view(table, player)
    if state is None or table.paused or not table.seats_of(player):
        return ()
    if isinstance(state, Scorekeeper):
        # Undoing the end would bring back anyone who has left since.
        removals = sum(entry.action == "remove" for entry in state.entries)
        return state.actions() if removals == len(table.seats) - len(table.seated) else ()
    if state.over:
        return ()
    if seat is None:
        return () if _in_turn(table).is_bot else ("look",)
    actions = () if seat.place is None else state.actions(seat.place)
    if table.one_device:
        return actions or ("pass",)
    # Someone playing alone needn't wait for the next round.
    return ("deal",) if state.turn is None and table.event_id is None else actions


def start_game(table: Table) -> None:
    seats, rules = table.seats, table.rules
    if table.lone_finalist:
        table.lone_finalist.accepted = True
    elif len(seats) < rules.fewest_players:
        detail = _("This game needs %d players or more.") % rules.fewest_players
        raise Conflict("too_few_players", detail)
    if waiting := ", ".join(seat.name for seat in seats if not seat.accepted):
        detail = _("Still to accept the table’s terms: %s. Wait, or remove them.") % waiting
        raise Conflict("not_accepted", detail)
    for place, seat in enumerate(seats):
        seat.place, seat.away = place, False
    stakes = tuple(0 if seat.is_bot or seat.ante_waived else rules.stake for seat in seats)
    # The first seat starts the first game, and the deal moves round from game to game.
    dealer = (table.games_dealt - 1) % len(seats)
    setup = Setup(rules, stakes, dealer, table.carried, friendly=_is_friendly(table))
    chance = Recorder(SystemRandom())
    table.state = ENGINES[table.game].start(setup, chance)
    table.games_dealt += 1
    table.current_game = Game.objects.create(
        table=table,
        number=table.games_dealt,
        names=[seat.name for seat in seats],
        setup=msgspec.to_builtins(setup),
        deal=chance.outcomes,
    )
    table.status = Status.PLAYING
    _moved_on(table)


def apply(table: Table, move: Move) -> None:
    assert table.state is not None and table.current_game_id is not None
    chance = Recorder(SystemRandom())
    table.state = table.state.after(move, chance)
    if move.seat is not None:
        table.lineup[move.seat].awaited = False
    RecordedMove.objects.create(
        game_id=table.current_game_id,
        step=table.step,
        move=msgspec.to_builtins(move),
        chance=chance.outcomes,
    )
    _moved_on(table)


def clear_game(table: Table) -> None:
    table.seats = [seat for seat in table.seated if not seat.is_vacant]
    for seat in table.seats:
        seat.place, seat.away = None, False
    for notice in table.notices:
        notice.until = 0
    table.state = table.current_game = table.holder = table.due_at = None
    table.status, table.paused = Status.LOBBY, False
    table.step += 1


def set_deadline(table: Table) -> None:
    seconds = _seconds_allowed(table)
    table.due_at = None if seconds is None else table.now + timedelta(seconds=seconds)


def _is_friendly(table: Table) -> bool:
    if not (table.event and table.event.is_knockout):
        return False
    stage = Evening(table.event).stage_at(table)
    return stage is None or stage.decider is not None


def _seconds_allowed(table: Table) -> float | None:
    state = table.state
    if isinstance(state, PubGame) and state.score.ending == "cut":
        return TIE_SECONDS + CUT_SECONDS * sum(each.kind == "pot_cut" for each in state.happenings)
    if not isinstance(state, PubGame | OldMaid) or state.over or table.paused:
        return None
    if state.turn is None:
        return REVEAL_SECONDS
    seat = _in_turn(table)
    if seat.is_bot:
        if isinstance(state, OldMaid):
            return bots.varied(OLD_MAID_BOT_SECONDS)
        return bots.thinking(state, BOT_SECONDS)
    if table.turn_seconds and seat.awaited:
        return max(table.turn_seconds, HANDOVER_SECONDS)
    if table.turn_seconds and seat.away:
        return min(table.turn_seconds, AWAY_SECONDS)
    return table.turn_seconds


def _in_turn(table: Table) -> Seat:
    assert table.state is not None and table.state.turn is not None
    return table.lineup[table.state.turn]


def _moved_on(table: Table) -> None:
    assert table.state is not None
    table.step += 1
    set_deadline(table)
    if table.state.over != (table.status == Status.FINISHED):
        _settle(table)


def _settle(table: Table) -> None:
    """Note the results when a game ends, or strike them out if the scorekeeper undoes its end."""
    state, game = table.state, table.current_game
    assert state is not None and game is not None
    game.is_finished, table.paused = state.over, False
    table.status = Status.FINISHED if state.over else Status.PLAYING
    table.carried = game.setup["carried"]
    if state.over:
        results = [
            Result(
                game=game,
                name=seat.name,
                person=seat.person,
                won=outcome.won,
                net=outcome.prize - outcome.paid,
            )
            for seat, outcome in zip(table.lineup, state.outcomes(), strict=True)
            if not seat.is_bot
        ]
        Result.objects.bulk_create(results)
        # Whatever no person won stays in the pot: all of a void game's, and a bot's winnings.
        table.carried -= sum(result.net for result in results)
        lost = [Share(each.who, each.name, -each.net, game.pk) for each in results if each.net < 0]
        before, table.pot = table.pot, left_behind(table.carried, table.pot + lost, game.pk)
        game.pot_before_data, game.pot_after_data = msgspec.to_builtins([before, table.pot])
    else:
        game.results.all().delete()
        table.pot = game.pot_before
    game.save(update_fields=["is_finished", "pot_before_data", "pot_after_data"])
    if state.over and table.event and table.event.is_knockout:
        _name_who_goes_through(table, Evening(table.event))
    relist(table)


def _name_who_goes_through(table: Table, evening: Evening) -> None:
    stage = evening.stage_at(table)
    if stage and stage.decider and stage.decider.game == table.current_game:
        names = ", ".join(person.label for person in stage.winners)
        tell(table, Notice("champion" if table.is_final else "through", names))
