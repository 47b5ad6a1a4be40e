"""Handing a seat, or a shared device's whole table, to another phone by a code."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.events.models import SamePerson
from games.tables import playing
from games.tables.evening import Evening
from games.tables.models import Handover, Notice, Status, Table
from games.tables.notices import take_back, tell
from games.tables.players import Player, Seat, person_key
from games.tables.store import changing, log, own_seats, random_letters, typed_code
from lottery.accounts.actor import Actor
from lottery.clock import Clock
from lottery.errors import BadInput, Conflict, NotFound

# Longer than a table's code, so that one box takes both.
SEAT_CODE_LENGTH = 8
LASTS = timedelta(minutes=10)


def offer_seat(*, code: str, seat_id: int | None = None, by: Actor | Player) -> Handover:
    """A host offers any seat, and a player their own. The old phone plays on until it is taken."""
    with changing(code, run_by=by if isinstance(by, Actor) else None) as table:
        if isinstance(by, Player):
            seat_id = own_seats(table, by)[0].id
        if table.one_device:
            seat_id = None
        elif seat_id is None:
            raise BadInput("seat", _("Say whose seat goes to the new phone."))
        seats = _seats(table, seat_id)
        if not seats:
            raise NotFound(_("That player has already left the table."))
        if isinstance(by, Actor):
            _restart_clock(table, seats, awaited=True)
        table.handovers.filter(seat_id=seat_id).delete()
        log(table, "offer", by=by)
        letters, ends = random_letters(SEAT_CODE_LENGTH), table.now + LASTS
        return table.handovers.create(seat_id=seat_id, letters=letters, expires_at=ends)


def withdraw_offers(*, code: str, by: Actor | Player) -> Table:
    with changing(code, run_by=by if isinstance(by, Actor) else None) as table:
        mine = own_seats(table, by) if isinstance(by, Player) else table.seated
        _offers(table, mine).delete()
        _restart_clock(table, [seat for seat in mine if seat.awaited], awaited=False)
    return table


def take_seat(*, seat_code: str, by: Player) -> Table:
    """The seat keeps its cards, lives, stake and results, and the old phone loses it."""
    offers = Handover.objects.filter(letters=typed_code(seat_code), expires_at__gt=Clock())
    unknown = BadInput("code", _("That code is wrong, used or too old. Ask the host for another."))
    if (code := offers.values_list("table__code", flat=True).first()) is None:
        raise unknown
    with changing(code) as table:
        # Read again under the lock, since two phones may have scanned it.
        if (offer := offers.first()) is None or not (seats := _seats(table, offer.seat_id)):
            raise unknown
        for spare in [seat for seat in table.seats_of(by) if seat not in seats]:
            if spare.place is not None or table.is_final:
                detail = _("This phone is already playing here, as %s. Use another phone.")
                raise Conflict("already_seated", detail % spare.name, field="code")
            # They joined again under another name while they were locked out.
            table.seats.remove(spare)
        name = "" if table.one_device else seats[0].name
        take_back(table, "let_go")
        tell(table, Notice("handed", name, seats[0].device), aloud=table.status == Status.PLAYING)
        for seat in seats:
            seat.device, seat.away = by.device, False
            seat.accepted |= table.is_final
        # Whoever had the shared device may not be the one who has this.
        table.holder = None
        _restart_clock(table, seats, awaited=False)
        # Their later games on this phone add up with these, unless a namesake already uses it.
        new = person_key(by.device, name)
        if name and table.event and not Evening(table.event).knows(new):
            SamePerson.objects.create(event=table.event, person=new, same_as=seats[0].who)
        offer.delete()
    return table


def open_offers(table: Table, seats: list[Seat]) -> list[tuple[Handover, str]]:
    """The codes that are out for these seats, each with its player's name if it is for one."""
    names = {seat.id: seat.name for seat in seats}
    offers = _offers(table, seats).filter(expires_at__gt=Clock()).order_by("pk")
    return [(offer, names.get(offer.seat_id or 0, "")) for offer in offers]


def _offers(table: Table, seats: list[Seat]) -> QuerySet[Handover]:
    if table.one_device and seats:
        return table.handovers.all()
    return table.handovers.filter(seat_id__in=[seat.id for seat in seats])


def _seats(table: Table, seat_id: int | None) -> list[Seat]:
    return [seat for seat in table.seated if not seat.is_bot and seat_id in (None, seat.id)]


def _restart_clock(table: Table, seats: list[Seat], *, awaited: bool) -> None:
    was_awaited = any(seat.awaited for seat in seats)
    for seat in seats:
        seat.awaited = awaited
    turn = table.state and table.state.turn
    # Only a host's code earns more time, or a player could stall by passing their own seat about.
    if (awaited or was_awaited) and turn is not None and turn in [seat.place for seat in seats]:
        playing.set_deadline(table)
