"""The buttons that run a table. Its host has them, or its players where there is no host."""

from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from games.tables import playing, seating
from games.tables.explanation import how_to_play
from games.tables.models import Table
from games.tables.picture import picture
from games.tables.players import Player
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
        case "bot" | "easy-bot", []:
            seating.add_bots(code=code, easy=action == "easy-bot", by=by)
        case "remove", [seat_id]:
            seating.remove_seat(code=code, seat_id=seat_id, by=by)
        case "arrange", _:
            seating.arrange_seats(code=code, order=seats, by=by)
        case _:
            raise BadInput("do", _("That isn’t one of this table’s buttons."))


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
        seats.append(seat | {"moved_up": " ".join(map(str, order))})
    return {
        "table": table,
        "picture": body,
        "seats": seats,
        "how_to_play": how_to_play(table),
        "join_url": public_url(f"/play/{table.code}/"),
        "code_url": public_url("/play/").partition("://")[2].rstrip("/"),
    }
