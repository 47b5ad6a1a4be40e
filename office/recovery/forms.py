from collections.abc import Iterator
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from draws.night.days import day_doubts
from lottery import formats
from lottery.cards import parse_card
from lottery.journal.store import record_of
from lottery.ledger.models import PaidBy
from lottery.rules.entries import APP_SERIES, series_name
from lottery.web.forms import AmountField, DayField, LotteryForm
from lottery.weeks.models import UNSEALED, Week, WeekState
from office.recovery.gaps import untold_gaps
from tickets.rolls.issuing import roll_sellers
from tickets.rolls.lookup import rolls_of

_DIGITS = forms.TextInput({"inputmode": "numeric", "autocomplete": "off"})
_ON_RECORD: dict[str, list[str]] = {
    WeekState.DRAWN: ["series", "number"],
    WeekState.CLAIMED: ["series", "number", "name", "absent"],
    WeekState.PICKED: ["series", "number", "name", "absent", "envelope"],
}

_OUTCOMES = {
    "card": _("Its holder turned a card"),
    "runner_up": _("It was a runner-up, and its holder claimed it"),
    "unclaimed": _("Nobody claimed it in time"),
    "ineligible": _("Its holder wasn’t allowed to play"),
    "unfinished": _("It was drawn, and the night is still going on"),
    "no_tickets": _("The week ended with no tickets sold"),
}


class WeekForm(LotteryForm):
    # As the screen showed it, so that a stale page can't enter one week's draw in the next.
    week = forms.IntegerField(min_value=1, max_value=10**6, widget=forms.HiddenInput)


class MissedSalesForm(WeekForm):
    series = forms.CharField(
        label=_("Paper series"),
        max_length=60,
        required=False,
        help_text=_("Leave it empty for the app’s own tickets."),
    )
    first = forms.CharField(label=_("First ticket"), max_length=40, widget=_DIGITS)
    last = forms.CharField(label=_("Last ticket"), max_length=40, widget=_DIGITS)
    amount = AmountField(label=_("Sold for, in all"))
    paid_by = forms.ChoiceField(label=_("Paid by"), choices=PaidBy.choices)
    order = forms.CharField(
        label=_("Online order’s reference"),
        max_length=40,
        required=False,
        help_text=_("Only for an order that the backup has as unpaid."),
    )

    def offer(self, weeks: list[int]) -> None:
        """Tickets may turn up for a week whose draw has been entered."""
        if len(weeks) > 1:
            self.fields["week"].widget = forms.Select(choices=[(n, n) for n in weeks])
            self.fields["week"].label = _("Week")
        self.fields["seller"] = forms.TypedChoiceField(
            label=_("Seller"),
            help_text=_("Whose cash-up it belongs to. If nobody's: yours, or the bar's for paper."),
            choices=[("", "—"), *((user.pk, user.name) for user in roll_sellers(self.lottery))],
            coerce=int,
            empty_value=None,
            required=False,
        )
        if not self.lottery.orders.exists():
            del self.fields["order"]

    def doubts_of(self, week: Week) -> Iterator[str]:
        series = series_name(self.cleaned_data["series"])
        if series not in ("", APP_SERIES) and not rolls_of(self.lottery).exists():
            yield (
                gettext("This lottery has no paper rolls. “%s” will be registered as one.") % series
            )


class MissedDrawForm(WeekForm):
    use_required_attribute = False

    day = DayField(label=_("Day of the draw"), required=False)
    outcome = forms.ChoiceField(
        label=_("What came of it?"), widget=forms.RadioSelect, choices=_OUTCOMES
    )
    series = forms.CharField(label=_("Paper series"), max_length=60, required=False)
    number = forms.CharField(label=_("Ticket drawn"), max_length=40, required=False, widget=_DIGITS)
    name = forms.CharField(label=_("Holder’s name"), max_length=100, required=False)
    absent = forms.BooleanField(label=_("The holder wasn’t there"), required=False)
    envelope = forms.IntegerField(label=_("Envelope"), min_value=1, max_value=999, required=False)
    card = forms.CharField(label=_("Card, such as 7H"), max_length=40, required=False)
    witness = forms.CharField(label=_("First witness"), max_length=100, required=False)
    other_witness = forms.CharField(label=_("Second witness"), max_length=100, required=False)

    def ask_what_is_missing(self, state: str) -> None:
        """The backup may have the night's first steps, and only a card needs the last ones."""
        for name in _ON_RECORD.get(state, []):
            del self.fields[name]
        outcome = self["outcome"].value()
        for name in self.fields.keys() & {"name", "envelope", "card", "witness", "other_witness"}:
            self.fields[name].required = outcome == "card"
        if outcome == "runner_up" and "name" in self.fields:
            self.fields["name"].required = True
        if "number" in self.fields:
            self.fields["number"].required = outcome != "no_tickets"

    def suit(self, week: Week) -> None:
        if (sealed := record_of(week)) and not sealed.needs_a_card and sealed.needs_a_runner_up:
            self.initial = {**self.initial, "outcome": "runner_up"}
        self.ask_what_is_missing(week.state)
        field = self.fields["outcome"]
        if isinstance(field, forms.ChoiceField) and not week.rules.runner_up_lines:
            field.choices = [choice for choice in _OUTCOMES.items() if choice[0] != "runner_up"]

    def doubts_of(self, week: Week) -> Iterator[str]:
        """Of what a correction can't always put right afterwards."""
        given, lottery = self.cleaned_data, self.lottery
        yield from day_doubts(week, given["day"])
        if week.state in UNSEALED and (gaps := untold_gaps(lottery)):
            yield gettext(
                "Tickets %(gaps)s haven’t been entered. Week %(week)d will be sealed without them,"
                " with sales of %(sales)s."
            ) % {
                "gaps": ", ".join(map(str, gaps)),
                "week": week.number,
                "sales": formats.money(week.sales, lottery),
            }
        if given["outcome"] in ("unclaimed", "ineligible"):
            yield gettext("This forfeits the ticket, which can’t be taken back.")
        elif given["outcome"] == "no_tickets":
            yield (
                gettext("This ends week %d with no draw, which can’t be taken back.") % week.number
            )
        elif given["card"] and parse_card(given["card"]) in week.rules.targets:
            yield gettext("That is the winning card, so this ends the lottery.")

    def draw(self) -> dict[str, Any]:
        fields = dict(self.cleaned_data)
        fields["witnesses"] = [fields.pop("witness"), fields.pop("other_witness")]
        fields["ticket"] = fields.pop("number", "")
        return fields


class CaughtUpForm(LotteryForm):
    highest_ticket = forms.CharField(
        label=_("Highest ticket number that the app has really issued"),
        max_length=40,
        widget=_DIGITS,
        help_text=_("If you aren’t sure, guess high: skipped numbers do no harm. 0 if none."),
    )
    weeks_finished = forms.IntegerField(
        label=_("Last week whose draw has really finished"),
        min_value=0,
        max_value=10**6,
        help_text=_("0 if none."),
    )
    note = forms.CharField(
        label=_("Note for the public page"),
        max_length=500,
        required=False,
        help_text=_("It can never be erased, so name nobody."),
    )
    confirmed = forms.BooleanField(
        label=_("Every ticket drawn since the backup is now entered, and so is every prize paid")
    )

    def doubts_of(self, week: Week) -> Iterator[str]:
        if gaps := untold_gaps(self.lottery):
            words = gettext("Tickets %s haven’t been entered, so they will be in no draw.")
            yield words % ", ".join(map(str, gaps))
