from rest_framework import serializers as field

from draws.routes import lottery_step, week_step
from draws.schedule import changes
from lottery.journal.changes import JACKPOT_FATES
from lottery.web.fields import ReasonBody, Shape


class PostponeBody(ReasonBody):
    until = field.DateTimeField()
    keep_selling = field.BooleanField(default=False)


class CancelBody(ReasonBody):
    jackpot_to = field.ChoiceField(JACKPOT_FATES)


WEEK_STEPS = {
    "postpone": week_step(changes.postpone_night, PostponeBody, "Postpone the night"),
    "skip": week_step(changes.skip_night, ReasonBody, "Move to the next night on the schedule"),
}
LOTTERY_STEPS = {
    "suspend": lottery_step(changes.suspend_lottery, ReasonBody, "Suspend the lottery"),
    "resume": lottery_step(changes.resume_lottery, Shape, "Resume the lottery"),
    "cancel": lottery_step(changes.cancel_lottery, CancelBody, "Cancel the lottery"),
}
