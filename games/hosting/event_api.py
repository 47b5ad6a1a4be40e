from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from games.events.services import create_event, events_of, find_event
from games.hosting.table_api import HostApi
from games.tables.answers import TableSummary
from games.tables.leaderboard import leaderboard
from games.tables.requests import Body


class GamesEvent(Body):
    key = serializers.CharField(read_only=True)
    name = serializers.CharField(max_length=100)
    created_at = serializers.DateTimeField(read_only=True)


class EventStanding(Body):
    place = serializers.IntegerField()
    name = serializers.CharField()
    played = serializers.IntegerField()
    won = serializers.IntegerField()
    net = serializers.CharField(allow_null=True, help_text="Prizes less stakes, if there were any.")


class EventResults(GamesEvent):
    tables = TableSummary(many=True)
    pub = EventStanding(many=True, help_text="The leaderboard of the pub game and scorekeepers.")
    old_maid = EventStanding(many=True)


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
        """An event's tables and leaderboards."""
        event = find_event(key, self.organisation)
        board = leaderboard(event)
        staked = board.staked_table
        body: dict[str, Any] = {
            "tables": TableSummary(event.tables.order_by("pk"), many=True).data,
            "pub": [asdict(s) | {"net": staked and staked.currency.text(s.net)} for s in board.pub],
            "old_maid": [asdict(s) | {"net": None} for s in board.old_maid],
        }
        return Response(dict(GamesEvent(event).data) | body)
