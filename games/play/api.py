"""The players' routes. A seat token takes the place of a member's token."""

from django.http import HttpResponseBase
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from games.tables import deadlines, feed, handover, playing, requests, seating
from games.tables.answers import CardTable, SeatCode, SeatedTable
from games.tables.limits import JOINS, PRIVATE_TABLES, SEAT_CODES
from games.tables.opening import open_private_table
from games.tables.picture import picture
from games.tables.players import Player, new_token
from games.tables.store import find_table
from lottery.web.access import Access
from lottery.web.api import Api


class PlayerApi(Api):
    access = Access("anyone", "anyone")
    secret_answers = True
    own_token = "seat"

    @property
    def token(self) -> str:
        scheme, _space, token = self.request.headers.get("Authorization", "").partition(" ")
        return token.strip() if scheme.lower() == "bearer" else ""

    @property
    def watcher(self) -> Player | None:
        return Player.holding(self.token)

    @property
    def player(self) -> Player:
        if player := self.watcher:
            return player
        find_table(self.kwargs["code"])
        raise NotAuthenticated(_("Send your seat token, as “Authorization: Bearer TOKEN”."))

    def newcomer(self) -> tuple[str, Player]:
        """One token may sit at several tables, as one phone does."""
        token = self.token if self.watcher and self.token.startswith("seat_") else new_token()
        player = Player.holding(token)
        assert player
        return token, player


class TableNow(PlayerApi):
    @extend_schema(responses=CardTable)
    def get(self, request: Request, code: str) -> Response:
        """The table as the room sees it and, with a seat token, that seat's own cards."""
        body = picture(find_table(code), self.watcher)
        return Response(body, headers={"Cache-Control": "no-store"})


class TableLive(PlayerApi):
    @extend_schema(responses={(200, "text/event-stream"): CardTable})
    def get(self, request: Request, code: str) -> HttpResponseBase:
        """Server-sent events: the table at once, and again when it changes."""
        return feed.live(find_table(code), self.watcher)


class Join(PlayerApi):
    limit = JOINS

    @extend_schema(request=requests.JoinRequest, responses={201: SeatedTable})
    def post(self, request: Request, code: str) -> Response:
        """Take a seat, and get its token."""
        token, player = self.newcomer()
        table = seating.join(code=code, by=player, **self.body(requests.JoinRequest))
        return Response(picture(table, player) | {"token": token}, status=201)


class PrivateTables(PlayerApi):
    limit = PRIVATE_TABLES

    @extend_schema(request=requests.PrivateTableRequest, responses={201: SeatedTable})
    def post(self, request: Request) -> Response:
        """Deal a game with no host and no stakes: against bots, or on one shared device."""
        token, player = self.newcomer()
        table = open_private_table(by=player, **self.body(requests.PrivateTableRequest))
        return Response(picture(table, player) | {"token": token}, status=201)


class TakeSeat(PlayerApi):
    limit = SEAT_CODES

    @extend_schema(request=requests.TakeSeatRequest, responses={201: SeatedTable})
    def post(self, request: Request) -> Response:
        """Take over a seat, or a shared device's table, by its code. The old token loses it."""
        token, player = self.newcomer()
        table = handover.take_seat(by=player, **self.body(requests.TakeSeatRequest))
        return Response(picture(table, player) | {"token": token}, status=201)


class OfferOwnSeat(PlayerApi):
    @extend_schema(request=None, responses={201: SeatCode})
    def post(self, request: Request, code: str) -> Response:
        """Make a code that moves this token's place to another phone."""
        return Response(SeatCode(handover.offer_seat(code=code, by=self.player)).data, status=201)


class Accept(PlayerApi):
    @extend_schema(request=None, responses=CardTable)
    def post(self, request: Request, code: str) -> Response:
        """Accept the table's terms."""
        return Response(picture(seating.accept_terms(code=code, by=self.player), self.player))


class Moves(PlayerApi):
    @extend_schema(request=requests.MoveRequest, responses=CardTable)
    def post(self, request: Request, code: str) -> Response:
        """Make one of the moves in `you.actions`."""
        player = self.player
        table = playing.make_move(code=code, by=player, **self.body(requests.MoveRequest))
        return Response(picture(table, player))


class Leave(PlayerApi):
    @extend_schema(request=None, responses=CardTable)
    def post(self, request: Request, code: str) -> Response:
        """Give up the seat. Any stake stays in the pot. A shared device's game waits for it."""
        return Response(picture(seating.leave(code=code, by=self.player)))


class Nudge(PlayerApi):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, code: str) -> Response:
        """If `due_at` has passed, make the table's own move now instead of at the next sweep."""
        deadlines.nudge(find_table(code).code)
        return Response(status=204)
