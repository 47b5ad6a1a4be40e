from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from games.hosting.table_api import HostApi
from games.tables.requests import Body
from games.venue.limit import set_stake_limit, venue_of
from games.venue.models import Venue
from lottery.accounts.models import Role
from lottery.web.access import Access


class StakeLimit(Body):
    stake_limit = serializers.CharField(help_text="The most that a player can lose in one game.")
    currency = serializers.CharField(max_length=3, required=False)
    help_line = serializers.CharField(max_length=200, required=False, allow_blank=True)


class Stakes(HostApi):
    access = Access(Role.HOST, Role.MANAGER)

    @extend_schema(responses=StakeLimit)
    def get(self, request: Request) -> Response:
        """The venue's limit on stakes."""
        return _answer(venue_of(self.organisation))

    @extend_schema(request=StakeLimit, responses=StakeLimit)
    def post(self, request: Request) -> Response:
        """Set the limit. Zero allows no stakes."""
        asked = self.body(StakeLimit)
        return _answer(set_stake_limit(organisation=self.organisation, by=self.actor, **asked))


def _answer(venue: Venue) -> Response:
    limit = venue.currency.text(venue.stake_limit)
    return Response(
        {"stake_limit": limit, "currency": venue.currency_code, "help_line": venue.help_line}
    )
