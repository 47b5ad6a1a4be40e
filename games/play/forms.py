from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from games.engines.rules import MOST_PLAYERS, PRESETS
from games.tables.forms import HouseRulesForm
from games.tables.models import GameKind, Table
from games.tables.players import LONGEST_NAME


class NamesField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(
            label=_("Players’ names"),
            help_text=_("One on each line, in the order that you sit, clockwise."),
            max_length=2000,
            widget=forms.Textarea({"rows": 5}),
        )

    def clean(self, value: Any) -> list[str]:
        lines = super().clean(value).replace(",", "\n").splitlines()
        if names := [line.strip() for line in lines if line.strip()]:
            return names
        raise forms.ValidationError(self.error_messages["required"])


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("The table’s code"),
        max_length=20,
        widget=forms.TextInput(
            {"class": "big", "autocapitalize": "characters", "autocomplete": "off"}
            | {"autocorrect": "off", "spellcheck": "false"}
        ),
    )


class JoinForm(forms.Form):
    name = forms.CharField(
        label=_("Your name"),
        max_length=LONGEST_NAME,
        widget=forms.TextInput({"class": "big", "autocomplete": "given-name"}),
    )
    names = NamesField()
    adult = forms.BooleanField(
        label=_("I am 18 or over"),
        error_messages={"required": _("This table has stakes, so players must be 18 or over.")},
    )

    def __init__(self, table: Table, *args: Any) -> None:
        super().__init__(*args)
        del self.fields["name" if table.one_device else "names"]
        if table.one_device:
            self.fields["adult"].label = _("We are all 18 or over")
        if not table.has_stakes:
            del self.fields["adult"]


class PrivateTableForm(HouseRulesForm):
    name = forms.CharField(label=_("Your name"), max_length=LONGEST_NAME, initial=_("Guest"))
    names = NamesField()
    bots = forms.IntegerField(label=_("Bots"), min_value=0, max_value=MOST_PLAYERS - 1)
    easy = forms.BooleanField(
        label=_("Make it easier"),
        help_text=_("Each bot looks only at its own card, and not at what the others did."),
        required=False,
    )

    def __init__(self, game: str, *args: Any, alone: bool, preset: str = "british") -> None:
        house = PRESETS[preset]
        super().__init__(game, *args, initial={"bots": 3 if alone else 0, "lives": house.lives})
        if game != GameKind.PUB:
            self.drop("easy")
        self.drop("names" if alone else "name")
        if game == GameKind.SCOREKEEPER:
            self.drop("bots")

    def arguments(self) -> dict[str, Any]:
        arguments = super().arguments()
        if "name" in arguments:
            arguments["names"] = [arguments.pop("name")]
        return arguments
