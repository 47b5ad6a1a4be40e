from dataclasses import asdict
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from games.events.models import Event
from games.events.services import change_event, create_event, events_of, find_event
from games.hosting.table_api import HostApi
from games.tables.answers import CardTable, TableSummary
from games.tables.corrections import join_people, separate_person
from games.tables.evening import Evening, Line, Person, Stage
from games.tables.knockout import open_final
from games.tables.leaderboard import boards_of
from games.tables.picture import picture
from games.tables.requests import Body
from lottery.clock import EARLIEST_DAY, LATEST_DAY


class GamesEvent(Body):
    key = serializers.CharField(read_only=True)
    name = serializers.CharField(max_length=100)
    created_at = serializers.DateTimeField(read_only=True)
    day = serializers.DateField(
        required=False,
        allow_null=True,
        validators=[MinValueValidator(EARLIEST_DAY), MaxValueValidator(LATEST_DAY)],
        help_text="Tables that are opened on this day join it.",
    )
    knockout = serializers.BooleanField(source="is_knockout", required=False)


class EventChanges(GamesEvent):
    name = serializers.CharField(max_length=100, required=False)


class OnePlayer(Body):
    person = serializers.CharField(max_length=100, help_text="Tells them from a namesake.")


class SamePlayers(OnePlayer):
    same_as = serializers.CharField(max_length=100)


class FinalRequest(Body):
    real_cards = serializers.BooleanField(required=False, help_text="By default, as the heats.")


class EventPlayer(OnePlayer):
    label = serializers.CharField(  # type: ignore[assignment]
        help_text="The name, with their table if another has it too."
    )


class EventLine(EventPlayer):
    won = serializers.BooleanField()
    net = serializers.CharField(allow_null=True)


class EventGame(Body):
    table = serializers.CharField()
    number = serializers.IntegerField()
    struck = serializers.BooleanField()
    players = EventLine(many=True)


class EventPotMove(Body):
    id = serializers.IntegerField()
    table = serializers.CharField()
    to = serializers.CharField(allow_null=True)
    amount = serializers.CharField()
    returned_to = EventLine(many=True)


class EventPayment(Body):
    payer = EventPlayer(allow_null=True, help_text="Null is the carried pot.")
    payee = EventPlayer(allow_null=True, help_text="Null is the carried pot.")
    amount = serializers.CharField()


class EventStage(Body):
    table = serializers.CharField()
    winners = EventPlayer(many=True)


class EventStanding(EventPlayer):
    place = serializers.IntegerField()
    name = serializers.CharField()
    played = serializers.IntegerField()
    won = serializers.IntegerField()
    net = serializers.CharField(allow_null=True, help_text="Prizes less stakes, if there were any.")


class EventResults(GamesEvent):
    tables = TableSummary(many=True)
    pub = EventStanding(many=True, help_text="The leaderboard of the pub game and scorekeepers.")
    old_maid = EventStanding(many=True)
    games = EventGame(many=True)
    pot_moves = EventPotMove(many=True)
    pot_net = serializers.CharField(allow_null=True, help_text="With each `net`, it sums to zero.")
    payments = EventPayment(many=True)
    heats = EventStage(many=True)
    final = EventStage(allow_null=True, help_text="Its winner is the champion.")


class Events(HostApi):
    @extend_schema(operation_id="games_events_list", responses=GamesEvent(many=True))
    def get(self, request: Request) -> Response:
        """The organisation's events, newest first."""
        return Response(GamesEvent(events_of(self.organisation), many=True).data)

    @extend_schema(request=GamesEvent, responses={201: GamesEvent})
    def post(self, request: Request) -> Response:
        """Start an event."""
        event = create_event(organisation=self.organisation, by=self.actor, **self.body(GamesEvent))
        return Response(GamesEvent(event).data, status=201)


class OneEvent(HostApi):
    @extend_schema(responses=EventResults)
    def get(self, request: Request, key: str) -> Response:
        """An event's tables, leaderboards, games, payments and knockout."""
        return _results(find_event(key, self.organisation))

    @extend_schema(operation_id="games_events_change", request=EventChanges, responses=EventResults)
    def post(self, request: Request, key: str) -> Response:
        """Change its name or day, or whether it is a knockout."""
        event = find_event(key, self.organisation)
        return _results(change_event(event=event, by=self.actor, **self.body(EventChanges)))


class SamePerson(HostApi):
    @extend_schema(request=SamePlayers, responses=EventResults)
    def post(self, request: Request, key: str) -> Response:
        """Count two players as one person."""
        event = find_event(key, self.organisation)
        join_people(event=event, by=self.actor, **self.body(SamePlayers))
        return _results(event)


class Separate(HostApi):
    @extend_schema(request=OnePlayer, responses=EventResults)
    def post(self, request: Request, key: str) -> Response:
        """Count them apart again."""
        event = find_event(key, self.organisation)
        separate_person(event=event, by=self.actor, **self.body(OnePlayer))
        return _results(event)


class Final(HostApi):
    @extend_schema(request=FinalRequest, responses=CardTable)
    def post(self, request: Request, key: str) -> Response:
        """Open a knockout's final, and seat the heats' winners at it."""
        event = find_event(key, self.organisation)
        real_cards = self.body(FinalRequest).get("real_cards")
        game = None if real_cards is None else "scorekeeper" if real_cards else "pub"
        return Response(picture(open_final(event=event, game=game, by=self.actor)))


def _results(event: Event) -> Response:
    evening = Evening(event)
    board, staked = boards_of(evening), evening.staked_table

    def text(minor: int) -> str | None:
        return staked.currency.text(minor) if staked else None

    def lines(each: list[Line]) -> list[dict[str, Any]]:
        return [_who(line.person) | {"won": line.won, "net": text(line.net)} for line in each]

    body: dict[str, Any] = {
        "tables": TableSummary(evening.tables, many=True).data,
        "pub": [asdict(standing) | {"net": text(standing.net)} for standing in board.pub],
        "old_maid": [asdict(standing) | {"net": None} for standing in board.old_maid],
        "games": [
            {
                "table": played.table.code,
                "number": played.game.number,
                "struck": played.game.is_struck,
                "players": lines(played.lines),
            }
            for played in evening.played
        ],
        "pot_moves": [
            {
                "id": move.pk,
                "table": move.table.code,
                "to": move.to and move.to.code,
                "amount": text(move.amount),
                "returned_to": lines(returned),
            }
            for move, returned in evening.pot_moves
        ],
        "pot_net": text(evening.pot_net),
        "payments": [
            {
                "payer": payment.payer and _who(payment.payer),
                "payee": payment.payee and _who(payment.payee),
                "amount": text(payment.amount),
            }
            for payment in evening.payments
        ],
        "heats": [_stage(heat) for heat in evening.heats],
        "final": evening.final and _stage(evening.final),
    }
    return Response(dict(GamesEvent(event).data) | body)


def _who(person: Person) -> dict[str, Any]:
    return {"person": person.key, "label": person.label}


def _stage(stage: Stage) -> dict[str, Any]:
    return {"table": stage.table.code, "winners": [_who(person) for person in stage.winners]}
