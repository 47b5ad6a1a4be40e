"""Who sits where: joining, accepting the terms, bots, and leaving."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from games.engines.moves import Move
from games.engines.pub import PubGame
from games.tables import playing
from games.tables.bots import free_name
from games.tables.explanation import at_stake
from games.tables.models import GameKind, Notice, Result, Status, Table
from games.tables.notices import take_back, tell
from games.tables.players import VACANT, Player, Seat, clean_name, person_key
from games.tables.store import changing, expect, log, own_seats
from lottery.accounts.actor import Actor
from lottery.errors import BadInput, Conflict, NotFound


def join(
    *, code: str, names: Sequence[str], accept: bool = False, adult: bool = False, by: Player
) -> Table:
    """Take a seat, or several where one device is shared. A latecomer waits for the next game."""
    with changing(code) as table:
        mine = table.seats_of(by)
        if (mine and not table.one_device) or _retake_seats(table, by):
            return table
        _keep_to_finalists(table)
        if not mine and (table.event_id is None or table.is_taken):
            raise Conflict("one_device", _("This game is being played on one device."))
        if len(names) > 1 and not table.one_device:
            raise BadInput("name", _("At this table, each player joins on their own phone."))
        if table.has_stakes and not adult:
            raise BadInput("adult", _("This table has stakes, so players must be 18 or over."))
        # The whole list again is a retry. Any other name that is taken is someone else's.
        if len(names) < 2 or list(names) != [seat.name for seat in mine]:
            seat_people(table, names, by, accepted=accept)
        if table.one_device and not mine:
            # A code for the whole table was for the group that has gone.
            table.handovers.all().delete()
    return table


def come_back(*, code: str, by: Player) -> Table:
    """For a shared device that left in mid-game, or a finalist who had left their heat."""
    with changing(code) as table:
        _retake_seats(table, by)
        own_seats(table, by)
    return table


def accept_terms(*, code: str, by: Player) -> Table:
    with changing(code) as table:
        for seat in own_seats(table, by):
            seat.accepted = True
    return table


def add_bots(*, code: str, bots: int = 1, easy: bool = False, by: Actor | Player) -> Table:
    with changing(code, run_by=by) as table:
        _keep_to_finalists(table)
        seat_bots(table, bots, easy=easy)
    return table


def arrange_seats(*, code: str, order: Sequence[int], by: Actor | Player) -> Table:
    """`order` is every seat's id, clockwise."""
    with changing(code, run_by=by) as table:
        expect(table, Status.LOBBY)
        if sorted(order) != sorted(seat.id for seat in table.seats):
            raise Conflict(
                "seats_changed", _("List each seat once. Someone may have come or gone.")
            )
        table.seats.sort(key=lambda seat: order.index(seat.id))
    return table


def remove_seat(*, code: str, seat_id: int, by: Actor | Player) -> Table:
    with changing(code, run_by=by) as table:
        seat = next((seat for seat in table.seated if seat.id == seat_id), None)
        if seat is None:
            raise NotFound(_("That player has already left the table."))
        _unseat(table, seat, "removed")
        log(table, "remove", by=by)
    return table


def leave(*, code: str, by: Player) -> Table:
    with changing(code) as table:
        seats = own_seats(table, by)
        if table.one_device and table.status == Status.PLAYING:
            # The game is everyone's, so it waits for this device to come back, or for another.
            for seat in seats:
                seat.device = VACANT + seat.device
            table.holder = None
            tell(table, Notice("let_go"))
            return table
        if table.one_device:
            playing.clear_game(table)
        for seat in seats:
            _unseat(table, seat, "left")
    return table


def seat_people(table: Table, names: Sequence[str], player: Player, *, accepted: bool) -> None:
    field = "names" if table.one_device else "name"
    place = f"{table.code} {player.device}" if table.one_device else player.device
    waived = _playing_free(table)
    # A shared device can't tell someone who is back from a namesake. A host can join two
    # balances, and nobody can part one, so whoever sits down again starts afresh.
    played = Result.objects.filter(game__table=table).values_list("person", flat=True)
    gone = set(played) - waived if table.one_device else set()
    for text in names:
        name = clean_name(text, field)
        if name.casefold() in {seat.name.casefold() for seat in table.seated}:
            detail = _("Someone here is already called %s. Add an initial.") % name
            raise Conflict("name_taken", detail, field=field)
        _add_seat(table, name, player.device, accepted=accepted)
        seat = table.seats[-1]
        seat.person = person_key(place, name)
        while seat.person in gone:
            seat.person = person_key(seat.person, name)
        seat.ante_waived = seat.person in waived


def seat_bots(table: Table, bots: int, *, easy: bool = False) -> None:
    if bots and table.game == GameKind.SCOREKEEPER:
        raise BadInput("bots", _("Bots can’t hold real cards."))
    for _bot in range(bots):
        _add_seat(table, _bot_name(table), "", accepted=True)
        table.seats[-1].easy = easy


def _add_seat(table: Table, name: str, device: str, *, accepted: bool) -> None:
    if len(table.seated) >= table.most_players:
        raise Conflict("table_full", _("This game takes %d players at most.") % table.most_players)
    table.last_seat_id += 1
    table.seats.append(Seat(table.last_seat_id, name, device, accepted))


def _playing_free(table: Table) -> set[str]:
    """With no fresh ante, the last game's players stake nothing, even after leaving the lobby."""
    if table.status != Status.LOBBY or not any(seat.ante_waived for seat in table.seats):
        return set()
    last = table.games.filter(is_finished=True, struck__isnull=True).order_by("number").last()
    return {result.who for result in last.results.all()} if last else set()


def _bot_name(table: Table) -> str:
    return free_name(seat.name for seat in table.seats)


def _keep_to_finalists(table: Table) -> None:
    if table.is_final:
        raise Conflict("finalists_only", _("Only the heats’ winners play in the final."))


def _retake_seats(table: Table, player: Player) -> bool:
    seats = table.seats_kept_for(player)[: None if table.one_device else 1]
    for seat in seats:
        seat.device = player.device
    if seats:
        take_back(table, "let_go")
    return bool(seats)


def _unseat(table: Table, seat: Seat, why: str) -> None:
    """Takes a seat away, and tells the table and its player what follows from that."""
    state, in_game = table.state, table.status == Status.PLAYING and seat.place is not None
    notice = Notice(why, seat.name, seat.device, at_stake(table, seat))
    _vacate(table, seat)
    if in_game and table.game == GameKind.OLD_MAID:
        notice.then = "bot"
    elif in_game and table.status == Status.FINISHED:
        notice.then = "walkover"
    elif isinstance(state, PubGame) and isinstance(table.state, PubGame):
        notice.then = "redeal" if table.state.score.round != state.score.round else ""
    tell(table, notice, aloud=in_game)


def _vacate(table: Table, seat: Seat) -> None:
    if seat.place is None:
        table.seats.remove(seat)
        return
    seat.removed = True
    if table.status != Status.PLAYING:
        return
    if table.game == GameKind.OLD_MAID:
        # The others need these cards for their pairs, so a bot plays the hand out.
        seat.name, seat.device = _bot_name(table), ""
        playing.set_deadline(table)
    else:
        playing.apply(table, Move("remove", seat.place))
