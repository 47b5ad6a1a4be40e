"""The requests and answers of the API's routes for rolls."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from rest_framework import serializers as field

from lottery.web.fields import CountField, MoneyField, ReasonBody, Shape, text
from tickets.rolls.lookup import Standing, Stretch
from tickets.rolls.models import LONGEST_SERIES, Fate, Issue, Roll, Tally

MOST_ROWS = 50
LONGEST_LIST = 4000


def _number(**options: Any) -> field.CharField:
    return field.CharField(max_length=40, **options)


class Numbered(Shape):
    first = _number()
    last = _number()


class NewRoll(Numbered):
    series = field.CharField(max_length=LONGEST_SERIES)
    mark = text(LONGEST_SERIES, help_text="Tells apart books with the same numbers.")
    on_sale = field.BooleanField(required=False)


class RollOnSale(Shape):
    on_sale = field.BooleanField()


class NewIssue(Numbered):
    seller = CountField(required=False, help_text="A member's user id.")
    name = text(100, help_text="Instead, someone who has no account.")


class NewWriteOff(Numbered):
    fate = field.ChoiceField([Fate.LOST.value, Fate.SPOILED.value])
    reason = text(500)


class BadRange(Numbered, ReasonBody):
    replacement = CountField(required=False, help_text="The id of the roll that replaces it.")
    replacement_first = _number(required=False)


class LeftOut(Shape):
    spoiled = text(LONGEST_LIST, help_text='Numbers and ranges: "4007, 4010-4012".')
    lost = text(LONGEST_LIST)
    unsold = text(LONGEST_LIST, help_text="Between the first and the last sold.")


class BundleCount(Shape):
    bundle = CountField(help_text="The number of tickets in the bundle.")
    quantity = CountField(min_value=0)


class Counted(Shape):
    bundles = BundleCount(many=True, required=False)
    checked = field.BooleanField(required=False, help_text="Accept a shortage or a surplus.")

    def validate_bundles(self, rows: list[dict[str, int]]) -> Counter[int]:
        return sum((Counter({row["bundle"]: row["quantity"]}) for row in rows), Counter())


class RangeBack(LeftOut, Counted):
    first = _number(required=False, help_text="The first sold. By default, the first issued.")
    last = _number(allow_null=True, help_text="The last sold, or null if none was.")
    takings = MoneyField(required=False, help_text="Needed if bundles leave it in doubt.")


class SoldRun(Numbered, LeftOut):
    series = field.CharField(max_length=2 * LONGEST_SERIES)


class PaperWeek(Counted):
    sold = field.ListField(child=SoldRun(), max_length=MOST_ROWS, help_text="Empty if none were.")
    counted = MoneyField(required=False, help_text="All the cash, with the float.")
    float_given = MoneyField(required=False)
    card = MoneyField(required=False, help_text="Paid by card for these tickets.")


class StretchAnswer(Numbered):
    standing = field.ChoiceField(Standing.choices)
    sale = field.IntegerField(allow_null=True)
    issue = field.IntegerField(allow_null=True)
    write_off = field.IntegerField(allow_null=True)
    replaced_by = field.CharField(allow_null=True)


class RollAnswer(Numbered):
    id = field.IntegerField()
    series = field.CharField()
    name = field.CharField()
    on_sale = field.BooleanField()
    ranges = StretchAnswer(many=True)


class IssueAnswer(Numbered):
    id = field.IntegerField()
    series = field.CharField()
    seller = field.IntegerField()


class TallyAnswer(Shape):
    id = field.IntegerField()
    week = field.IntegerField()
    tickets = field.IntegerField()
    takings = field.CharField()
    is_declared = field.BooleanField(help_text="The takings are the declared cash.")
    cash_up = field.IntegerField(allow_null=True)
    undone = field.BooleanField()


def _numbers(roll: Roll, run: Roll | Issue | Stretch) -> dict[str, str]:
    return {"first": roll.printed(run.first), "last": roll.printed(run.last)}


def roll_body(roll: Roll, stretches: Iterable[Stretch]) -> dict[str, Any]:
    ranges = [
        {
            **_numbers(roll, each),
            "standing": each.standing,
            "sale": each.sale and each.sale.pk,
            "issue": each.issue and each.issue.pk,
            "write_off": each.write_off and each.write_off.pk,
            "replaced_by": each.replaced_by or None,
        }
        for each in stretches
    ]
    named = {"id": roll.pk, "series": roll.series, "name": roll.name}
    return named | _numbers(roll, roll) | {"on_sale": roll.on_sale, "ranges": ranges}


def issue_body(issue: Issue) -> dict[str, Any]:
    body = {"id": issue.pk, "series": issue.roll.series, "seller": issue.seller_id}
    return body | _numbers(issue.roll, issue)


def tally_body(tally: Tally) -> dict[str, Any]:
    return {
        "id": tally.pk,
        "week": tally.week.number,
        "tickets": tally.tickets,
        "takings": tally.week.lottery.currency.text(tally.takings),
        "is_declared": tally.is_declared,
        "cash_up": tally.cash_up_id,
        "undone": tally.undone,
    }
