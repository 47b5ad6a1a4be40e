"""What the API's table routes take."""

from typing import Any, get_args

from django.utils.translation import gettext as _
from rest_framework import serializers

from games.engines import rules
from games.tables.models import GameKind
from games.tables.opening import LONGEST_TURN, SHORTEST_TURN
from lottery.web.fields import CountField

Body = serializers.Serializer[Any]
ACTIONS = ["stand", "swap", "deal", "take", "look", "pass", "lose", "cut", "undo"]
EASY = "The bots play by the threshold, and not by all that they have seen."


class CardRules(Body):
    last_tie = serializers.ChoiceField(get_args(rules.LastTie), required=False)
    lives = CountField(1, rules.MOST_LIVES, required=False)
    stakes = serializers.ChoiceField(get_args(rules.Stakes), required=False)
    stake = serializers.CharField(required=False, help_text="One player's stake, or one pile.")
    dealer_swap = serializers.ChoiceField(get_args(rules.DealerSwap), required=False)
    kings = serializers.ChoiceField(get_args(rules.Kings), required=False)
    queens = serializers.ChoiceField(get_args(rules.Court), required=False)
    jacks = serializers.ChoiceField(get_args(rules.Court), required=False)
    fewest_players = CountField(2, rules.MOST_PLAYERS, required=False)

    def to_internal_value(self, data: Any) -> Any:
        chosen = super().to_internal_value(data)
        # A misspelt rule must not quietly leave the default in force.
        if unknown := sorted(set(data) - set(self.fields)):
            raise serializers.ValidationError({unknown[0]: _("There is no such house rule.")})
        return chosen


class GameChoice(Body):
    game = serializers.ChoiceField(GameKind.choices, default=GameKind.PUB.value)
    preset = serializers.ChoiceField(list(rules.PRESETS), required=False)
    rules = CardRules(required=False, help_text="Overrides the preset.")


class OpenTableRequest(GameChoice):
    event = serializers.CharField(required=False, help_text="An event's key. Today's by default.")
    name = serializers.CharField(max_length=40, required=False)
    turn_seconds = CountField(SHORTEST_TURN, LONGEST_TURN, required=False, allow_null=True)
    one_device = serializers.BooleanField(required=False)


class NamesRequest(Body):
    name = serializers.CharField(max_length=100, required=False)
    names = serializers.ListField(
        child=serializers.CharField(max_length=100),
        min_length=1,
        max_length=rules.MOST_PLAYERS,
        required=False,
        help_text="In place of `name`, for several players who share one device.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("name" in attrs) == ("names" in attrs):
            raise serializers.ValidationError({"name": _("Give either a name or names.")})
        if "name" in attrs:
            attrs["names"] = [attrs.pop("name")]
        return attrs


class JoinRequest(NamesRequest):
    accept = serializers.BooleanField(required=False, help_text="Accept the table's `terms` now.")
    adult = serializers.BooleanField(required=False, help_text="18 or over. Stakes require it.")


class PrivateTableRequest(NamesRequest, GameChoice):
    bots = CountField(0, rules.MOST_PLAYERS - 1, required=False)
    easy = serializers.BooleanField(required=False, help_text=EASY)


class MoveRequest(Body):
    step = CountField(0, help_text="The table's `step`, as last seen.")
    action = serializers.ChoiceField(ACTIONS)
    position = CountField(0, required=False, help_text="For `take`: which card, from 0.")
    seats = serializers.ListField(
        child=CountField(),
        max_length=rules.MOST_PLAYERS,
        required=False,
        help_text="For `lose`: who had the lowest card. For `cut`: who won it.",
    )


class BotsRequest(Body):
    bots = CountField(1, rules.MOST_PLAYERS, required=False)
    easy = serializers.BooleanField(required=False, help_text=EASY)


class ArrangeRequest(Body):
    order = serializers.ListField(child=CountField(), max_length=rules.MOST_PLAYERS)


class RemoveRequest(Body):
    seat = CountField(source="seat_id")


class RematchRequest(Body):
    ante = serializers.BooleanField(required=False, help_text="False plays a carried pot for free.")


class OfferSeatRequest(Body):
    seat = CountField(source="seat_id", required=False, help_text="Not where one device has all.")


class TakeSeatRequest(Body):
    code = serializers.CharField(source="seat_code", max_length=20)


class MoveTableRequest(Body):
    event = serializers.CharField(required=False, help_text="A key. By default, one for today.")


class MovePotRequest(Body):
    to = serializers.CharField(max_length=20, help_text="The code of a table with stakes.")


class UndoPotRequest(Body):
    move = CountField(help_text="The `id` of one of the event's `pot_moves`.")
