"""The buttons that run a table. Its host has them, or its players where there is no host."""

from datetime import timedelta
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from games.tables import handover, playing, seating
from games.tables.explanation import how_to_play, if_they_go
from games.tables.models import Table
from games.tables.picture import picture
from games.tables.players import Player, Seat
from lottery import clock
from lottery.accounts.actor import Actor
from lottery.errors import BadInput
from lottery.web.address import public_url


def press(code: str, pressed: QueryDict, by: Actor | Player) -> None:
    """A button's value is its action, followed by any seats that it names."""
    action, *words = pressed.get("do", "").split() or [""]
    seats = [int(word) for word in words if word.isdecimal() and len(word) < 10]
    match action, seats:
        case "deal", []:
            playing.deal(code=code, by=by)
        case "pause" | "resume", []:
            playing.pause(code=code, paused=action == "pause", by=by)
        case "rematch" | "rematch-free", []:
            playing.rematch(code=code, ante=action == "rematch", by=by)
        case "mute" | "unmute", []:
            playing.mute(code=code, muted=action == "mute", by=by)
        case "call-off", []:
            playing.call_off(code=code, by=by)
        case "offer", [] | [_]:
            handover.offer_seat(code=code, seat_id=next(iter(seats), None), by=by)
        case "withdraw", []:
            handover.withdraw_offers(code=code, by=by)
        case "bot" | "easy-bot", []:
            seating.add_bots(code=code, easy=action == "easy-bot", by=by)
        case "remove", [seat_id]:
            seating.remove_seat(code=code, seat_id=seat_id, by=by)
        case "arrange", _:
            seating.arrange_seats(code=code, order=seats, by=by)
        case _:
            raise BadInput("do", _("That isn’t one of this table’s buttons."))


def offers_context(table: Table, seats: list[Seat]) -> dict[str, Any]:
    """The codes that are out for these seats. Show them only to someone who could make them."""
    offers = [
        {"offer": offer, "name": name, "url": public_url(f"/play/seat/?code={offer.letters}")}
        for offer, name in handover.open_offers(table, seats)
    ]
    return {"offers": offers}


def table_context(table: Table, player: Player | None = None) -> dict[str, Any]:
    """What every page about one table shows."""
    body = picture(table, player)
    ids = [seat["id"] for seat in body["seats"]]
    seats = []
    for index, seat in enumerate(body["seats"]):
        # Moving a seat up trades it with the one before. The first goes to the end.
        order = [*ids[1:], ids[0]]
        if index:
            order = [*ids[: index - 1], ids[index], ids[index - 1], *ids[index + 1 :]]
        own = next(each for each in table.seats if each.id == seat["id"])
        extras = {"moved_up": " ".join(map(str, order)), "if_they_go": if_they_go(table, own)}
        seats.append(seat | extras | {"vacant": own.is_vacant, "gone": own.removed})
    cut_left = table.cutting_until - clock.now() if table.cutting_until else timedelta()
    return {
        "table": table,
        "cut_left_ms": cut_left // timedelta(milliseconds=1),
        "picture": body,
        "seats": seats,
        "how_to_play": how_to_play(table),
        "join_url": public_url(f"/play/{table.code}/"),
        "code_url": public_url("/play/").partition("://")[2].rstrip("/"),
    }
