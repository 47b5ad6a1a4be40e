"""What the API's table routes answer, for the OpenAPI document. picture.py builds it."""

from typing import Any

from rest_framework import serializers as s

from games.tables.models import GameKind, Status
from games.tables.requests import ACTIONS, Body, CardRules


def _cards(**options: Any) -> s.ListField:
    return s.ListField(child=s.CharField(), **options)


class TableSeat(Body):
    id = s.IntegerField()
    name = s.CharField()
    bot = s.BooleanField()
    easy = s.BooleanField(help_text="A bot that plays by the threshold alone.")
    accepted = s.BooleanField()
    away = s.BooleanField(help_text="The timer played its last turn.")
    playing = s.BooleanField(help_text="False for a latecomer, until the next game.")
    lives = s.IntegerField(allow_null=True)
    cards = s.IntegerField(help_text="How many it holds.")
    card = s.CharField(allow_null=True, help_text="Its card, once the whole table can see it.")
    laid = _cards(help_text="Old Maid: the pairs that it has laid down.")
    lost = s.BooleanField(help_text="It lost the last round, or was left with the ace.")
    won = s.BooleanField()


class TableHappening(Body):
    kind = s.CharField()
    seat = s.IntegerField()
    other = s.IntegerField(allow_null=True)
    cards = _cards(help_text="Any that were turned face up.")
    text = s.CharField()


class TableStakes(Body):
    currency = s.CharField()
    pot = s.CharField()
    pot_text = s.CharField()
    carried = s.CharField(help_text="Carried into this game or, once it is over, out of it.")
    minimum_age = s.IntegerField()
    help_line = s.CharField()


class TableHint(Body):
    action = s.CharField()
    reason = s.CharField()
    text = s.CharField()
    stand = s.FloatField(help_text="The chance of losing a life by standing, from 0 to 1.")
    swap = s.FloatField(help_text="The same, by swapping.")
    exact = s.BooleanField(help_text="False for an estimate. Both assume what `assumes` says.")
    chances = s.CharField(help_text="`stand` and `swap`, in words.")
    assumes = s.CharField()
    usual = s.CharField(allow_blank=True, help_text="What the threshold advises.")


class OwnWords(Body):
    happenings = s.ListField(child=s.CharField())
    round_result = s.CharField(allow_blank=True)
    result = s.CharField(allow_blank=True)


class OwnView(Body):
    seats = s.ListField(child=s.IntegerField(), help_text="All the seats that this token holds.")
    seat = s.IntegerField(allow_null=True, help_text="The one whose cards these are.")
    actions = s.ListField(child=s.ChoiceField(ACTIONS))
    cards = _cards()
    taken = s.CharField(allow_null=True, help_text="Old Maid: the card that it has just taken.")
    hint = TableHint(allow_null=True)
    says = OwnWords(allow_null=True, help_text="The table's texts, as they are said to this seat.")
    net = s.CharField(allow_null=True, help_text="This game's prize, less what it has paid in.")
    standing = s.CharField(allow_blank=True, help_text="`net`, in words.")


class TableSummary(Body):
    code = s.CharField()
    name = s.CharField()
    game = s.ChoiceField(GameKind.choices)
    status = s.CharField(help_text=", ".join(Status.values))


class CardTable(TableSummary):
    paused = s.BooleanField()
    muted = s.BooleanField(help_text="The TV makes no sound.")
    one_device = s.BooleanField()
    version = s.IntegerField(help_text="Rises with every change.")
    step = s.IntegerField(help_text="A move must name this.")
    number = s.IntegerField(help_text="How many games have been dealt here.")
    turn_seconds = s.IntegerField(allow_null=True)
    due_at = s.DateTimeField(allow_null=True, help_text="When the table next moves by itself.")
    rules = CardRules(allow_null=True)
    terms = s.ListField(child=s.CharField(), help_text="In the lobby: what players accept.")
    stakes = TableStakes(allow_null=True)
    round = s.IntegerField(allow_null=True)
    dealer = s.IntegerField(allow_null=True)
    turn = s.IntegerField(allow_null=True)
    takes_from = s.IntegerField(allow_null=True)
    happenings = TableHappening(many=True, help_text="This round's, or Old Maid's last take.")
    round_result = s.CharField(allow_blank=True)
    result = s.CharField(allow_blank=True)
    notice = s.CharField(allow_blank=True, help_text="Such as who was removed, and what followed.")
    seats = TableSeat(many=True)
    you = OwnView(allow_null=True, help_text="Only with a seat token.")


class SeatedTable(CardTable):
    token = s.CharField(help_text="The seat token. Send it as `Authorization: Bearer TOKEN`.")


class SeatCode(Body):
    code = s.CharField(source="letters", help_text="For `POST seats/`. It works once.")
    expires_at = s.DateTimeField()


class RecordedMoveAnswer(Body):
    move = s.DictField()
    chance = s.ListField(help_text="The shuffles and cuts that it met.")


class GameRecord(Body):
    game = s.ChoiceField(GameKind.choices)
    names = s.ListField(child=s.CharField())
    setup = s.DictField(help_text="As the engine takes it, with amounts in minor units.")
    deal = s.ListField(help_text="The first shuffle.")
    moves = RecordedMoveAnswer(many=True)
