from typing import Any

from rest_framework import serializers as field

from draws.night.paper import PaperTurn, depart, enter_paper_night
from draws.routes import lottery_step, text, week_step, witnesses
from draws.schedule import changes
from lottery.accounts.models import Role
from lottery.journal.changes import JACKPOT_FATES
from lottery.web.fields import CountField, ReasonBody, Shape


class PostponeBody(ReasonBody):
    until = field.DateTimeField()
    keep_selling = field.BooleanField(default=False)


class CancelBody(ReasonBody):
    jackpot_to = field.ChoiceField(JACKPOT_FATES)


class PaperTurnBody(Shape):
    series = text(60)
    number = text(40, source="ticket")
    name = text(100)
    absent = field.BooleanField(required=False)
    envelope = CountField(required=False)
    card = text(40, help_text="Left out for a ticket that went unclaimed.")

    def validate(self, attrs: Any) -> PaperTurn:
        return PaperTurn(**attrs)


class PaperNightBody(ReasonBody):
    turns = field.ListField(child=PaperTurnBody(), max_length=100)
    witnesses = witnesses()


WEEK_STEPS = {
    "postpone": week_step(changes.postpone_night, PostponeBody, "Postpone the night"),
    "skip": week_step(changes.skip_night, ReasonBody, "Move to the next night on the schedule"),
    "depart": week_step(depart, ReasonBody, "Finish the week by hand", Role.MANAGER),
    "paper-night": week_step(
        enter_paper_night, PaperNightBody, "Enter a paper night", Role.MANAGER
    ),
}
LOTTERY_STEPS = {
    "suspend": lottery_step(changes.suspend_lottery, ReasonBody, "Suspend the lottery"),
    "resume": lottery_step(changes.resume_lottery, Shape, "Resume the lottery"),
    "cancel": lottery_step(changes.cancel_lottery, CancelBody, "Cancel the lottery"),
}
