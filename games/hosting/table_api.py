"""The host's routes."""

from collections.abc import Callable
from functools import partial

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from games.events.services import find_event
from games.tables import corrections, handover, playing, pots, requests, seating
from games.tables.answers import CardTable, GameRecord, SeatCode, TableSummary
from games.tables.models import Status, Table
from games.tables.opening import close_table, open_table
from games.tables.picture import picture
from games.tables.store import find_table
from lottery.accounts.models import Role
from lottery.errors import Conflict, NotFound
from lottery.web.access import Access
from lottery.web.api import Api


class HostApi(Api):
    access = Access(Role.HOST, Role.HOST)
    # Players' names are in its answers.
    secret_answers = True


class Tables(HostApi):
    @extend_schema(operation_id="games_tables_list", responses=TableSummary(many=True))
    def get(self, request: Request) -> Response:
        """The organisation's open tables."""
        tables = Table.objects.filter(organisation=self.organisation).exclude(status=Status.CLOSED)
        return Response(TableSummary(tables.order_by("pk"), many=True).data)

    @extend_schema(request=requests.OpenTableRequest, responses={201: CardTable})
    def post(self, request: Request) -> Response:
        """Open a table."""
        asked = self.body(requests.OpenTableRequest)
        if "event" in asked:
            asked["event"] = find_event(asked["event"], self.organisation)
        table = open_table(organisation=self.organisation, by=self.actor, **asked)
        return Response(picture(table), status=201)


class Record(HostApi):
    @extend_schema(responses=GameRecord)
    def get(self, request: Request, code: str, number: int) -> Response:
        """Every shuffle, cut and move of a finished game, from which it replays exactly."""
        table = find_table(code, of=self.organisation)
        if (game := table.games.filter(number=number).first()) is None:
            raise NotFound(_("This table has had no game of that number."))
        if not game.is_finished:
            raise Conflict("table_state", _("A game’s cards stay secret unless it is finished."))
        moves = game.moves.order_by("step").values("move", "chance")
        start = {"names": game.names, "setup": game.setup, "deal": game.deal}
        return Response({"game": table.game, **start, "moves": list(moves)})


class OfferSeat(HostApi):
    @extend_schema(request=requests.OfferSeatRequest, responses={201: SeatCode})
    def post(self, request: Request, code: str) -> Response:
        """Make a code that moves a seat, or a shared device's table, to a new phone."""
        find_table(code, of=self.organisation)
        asked = self.body(requests.OfferSeatRequest)
        offer = handover.offer_seat(code=code, by=self.actor, **asked)
        return Response(SeatCode(offer).data, status=201)


class MoveTable(HostApi):
    @extend_schema(request=requests.MoveTableRequest, responses=CardTable)
    def post(self, request: Request, code: str) -> Response:
        """Move the table, with its results, to another event."""
        find_table(code, of=self.organisation)
        key = self.body(requests.MoveTableRequest).get("event")
        event = find_event(key, self.organisation) if key else None
        return Response(picture(corrections.move_table(code=code, event=event, by=self.actor)))


class PotShare(requests.Body):
    name = serializers.CharField()
    amount = serializers.CharField()


class WaitingPot(TableSummary):
    currency = serializers.CharField()
    amount = serializers.CharField()
    staked_by = PotShare(many=True)


class Pots(HostApi):
    @extend_schema(responses=WaitingPot(many=True))
    def get(self, request: Request) -> Response:
        """The carried pots that wait at closed tables."""
        return Response([_pot(table) for table in pots.waiting_pots(self.organisation)])


def _pot(table: Table) -> dict[str, object]:
    text = table.currency.text
    return dict(TableSummary(table).data) | {
        "currency": table.currency_code,
        "amount": text(table.carried),
        "staked_by": [{"name": share.name, "amount": text(share.amount)} for share in table.pot],
    }


def _control(
    service: Callable[..., Table], summary: str, shape: type[requests.Body] | None = None
) -> type[HostApi]:
    class Control(HostApi):
        @extend_schema(description=summary, request=shape, responses=CardTable)
        def post(self, request: Request, code: str, **place: int) -> Response:
            find_table(code, of=self.organisation)
            asked = self.body(shape) if shape else {}
            return Response(picture(service(code=code, by=self.actor, **place, **asked)))

    return Control


CONTROLS = {
    "bots": _control(seating.add_bots, "Add bots.", requests.BotsRequest),
    "arrange": _control(seating.arrange_seats, "Order the seats.", requests.ArrangeRequest),
    "remove": _control(seating.remove_seat, "Remove a player.", requests.RemoveRequest),
    "deal": _control(playing.deal, "Start the game."),
    "pause": _control(partial(playing.pause, paused=True), "Stop moves and timers."),
    "resume": _control(partial(playing.pause, paused=False), "Carry on after a pause."),
    "mute": _control(partial(playing.mute, muted=True), "Silence the TV."),
    "unmute": _control(partial(playing.mute, muted=False), "Give the TV its sound back."),
    "rematch": _control(playing.rematch, "Go back to the lobby.", requests.RematchRequest),
    "call-off": _control(playing.call_off, "End the game in play with no result."),
    "hand-over/cancel": _control(handover.withdraw_offers, "Cancel the codes for new phones."),
    "pot/move": _control(pots.move_pot, "Send the carried pot on.", requests.MovePotRequest),
    "pot/return": _control(pots.return_pot, "Give the carried pot back to those who staked it."),
    "pot/undo": _control(pots.undo_pot_move, "Bring a pot back.", requests.UndoPotRequest),
    "games/<int:number>/strike": _control(corrections.strike_result, "Strike out a result."),
    "games/<int:number>/restore": _control(corrections.restore_result, "Restore a result."),
    "close": _control(close_table, "Close the table, and call off any game in play."),
}
