from datetime import time
from itertools import zip_longest
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from draws.deck.widgets import CardsField
from draws.rules.form import RulesForm
from lottery.cards import ALL_CARDS
from lottery.errors import BadInput
from lottery.lifecycle.setup import SLUG, time_zones
from lottery.money import Currency
from lottery.rules.schedule import Schedule
from lottery.web.forms import DayField, typed_amount
from office.history.past import PastTurn, PastWeek


def _optional(label: Any, longest: int, help_text: Any = "") -> forms.CharField:
    return forms.CharField(label=label, max_length=longest, help_text=help_text, required=False)


class DetailsForm(forms.Form):
    name = forms.CharField(label=_("Name of the lottery"), max_length=100)
    minimum_age = forms.IntegerField(label=_("Minimum age"), min_value=0, max_value=99, initial=18)
    help_line = forms.CharField(label=_("Gambling help line"), max_length=200)
    licence_number = _optional(_("Licence number"), 50)
    place = _optional(_("Where draws are held"), 200)
    contact = _optional(_("Whom a winner should contact"), 200, _("The public will see this."))
    locale = _optional(_("Format of money and dates"), 16, _("Such as en_CA, fr_CA or en_AU."))


class ScheduleForm(forms.Form):
    repeat = forms.ChoiceField(
        label=_("Draws are held"),
        required=False,
        choices=[
            ("", _("Whenever staff run one")),
            ("weekly", _("Weekly")),
            ("fortnightly", _("Fortnightly")),
            ("daily", _("Daily")),
        ],
    )
    first_day = DayField(label=_("First draw"), required=False)
    time = forms.TimeField(
        label=_("At"),
        required=False,
        initial=time(20),
        widget=forms.TimeInput({"type": "time"}, "%H:%M"),
    )
    close_minutes = forms.IntegerField(
        label=_("Minutes before it that sales close"), required=False, min_value=0, max_value=720
    )
    unattended = forms.BooleanField(label=_("Run the whole draw with nobody there"), required=False)

    def schedule(self) -> Schedule | None:
        given = self.cleaned_data
        if not given["repeat"]:
            if given["unattended"]:
                raise BadInput("repeat", str(_("Draws that run by themselves need a schedule.")))
            return None
        if not given["first_day"]:
            raise BadInput("first_day", str(_("Give the day of the first draw.")))
        if given["time"] is None:
            raise BadInput("time", str(_("Give the time of each draw.")))
        return Schedule(
            given["repeat"],
            given["first_day"],
            given["time"].replace(second=0, microsecond=0),
            given["close_minutes"] or 0,
            given["unattended"],
        )


def _time_zones() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in time_zones()]


class SettingsForm(DetailsForm, ScheduleForm):
    currency = _optional(_("Currency"), 3, _("Prices keep their figures. Nothing is exchanged."))
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=_time_zones, required=False)


class SetupForm(RulesForm, SettingsForm):
    currency = forms.CharField(label=_("Currency"), max_length=3)
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=lambda: [("", ""), *_time_zones()])
    slug = forms.RegexField(
        SLUG,
        label=_("Short name in its address"),
        help_text=_("Small letters, digits and dashes. Left empty, it is made from the name."),
        max_length=50,
        required=False,
        strip=True,
    )
    confirmed = forms.BooleanField(
        label=_("The minimum age and the help line are right for where we are"),
        help_text=_("Check the currency and the time zone too. Your licence has the last word."),
    )

    this_week = forms.IntegerField(
        label=_("The week that is about to go on sale"), min_value=2, max_value=1000, required=False
    )
    jackpot = _optional(_("The jackpot so far"), 30)
    gone = CardsField(ALL_CARDS, label=_("Tap the cards that are gone"), required=False)
    opened = _optional(_("Envelopes already opened"), 300, _("Their numbers, such as 17, 3, 44."))

    def position(self, currency: Currency) -> PastWeek | None:
        """Where a lottery that is already under way has got to."""
        given = self.cleaned_data
        if not any(given[name] for name in ("this_week", "jackpot", "gone", "opened")):
            return None
        if not given["this_week"]:
            raise BadInput("this_week", str(_("Say which week the lottery has reached.")))
        try:
            jackpot = typed_amount(given["jackpot"], currency)
        except forms.ValidationError as error:
            raise BadInput("jackpot", error.messages[0]) from None
        numbers, cards = given["opened"].replace(",", " ").split(), given["gone"]
        if numbers and (len(numbers) != len(cards) or not all(map(str.isdecimal, numbers))):
            detail = _("Give one envelope's number for each of the %d cards gone, or none at all.")
            raise BadInput("opened", detail % len(cards))
        turns = [PastTurn(card=c, envelope=e) for c, e in zip_longest(cards, map(int, numbers))]
        return PastWeek(number=given["this_week"] - 1, opening=jackpot, turns=tuple(turns))


class CopyForm(forms.Form):
    name = forms.CharField(label=_("Name of the new lottery"), max_length=100)
    place = DetailsForm.base_fields["place"]
    licence_number = DetailsForm.base_fields["licence_number"]
    contact = DetailsForm.base_fields["contact"]
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=_time_zones)
    with_look = forms.BooleanField(
        label=_("Copy its logo, story, photograph and sponsor too"), required=False
    )


class NextGameForm(forms.Form):
    name = forms.CharField(label=_("Name of the next game"), max_length=100)
