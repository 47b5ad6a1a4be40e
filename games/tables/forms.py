from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from games.engines.rules import MOST_LIVES
from games.events.models import Event
from games.events.services import events_of
from games.tables.models import GameKind
from games.tables.opening import LONGEST_TURN, SHORTEST_TURN, TURN_SECONDS
from games.venue.models import Venue
from lottery.formats import money
from lottery.web.forms import typed_amount

COURT_CHOICES = [
    ("ordinary", _("Are ordinary cards")),
    ("block", _("Block a swap, as a King does")),
    ("pass", _("Are shown, and pass the swap on")),
]


class PowersForm(forms.Form):
    """The house rules that change the odds."""

    kings = forms.ChoiceField(
        label=_("Kings"),
        choices=[
            ("block", _("Block a swap")),
            ("trade", _("Are swapped like any card")),
            ("freeze", _("Are shown when dealt, and nobody swaps")),
        ],
    )
    queens = forms.ChoiceField(label=_("Queens"), choices=COURT_CHOICES)
    jacks = forms.ChoiceField(label=_("Jacks"), choices=COURT_CHOICES)


class HouseRulesForm(PowersForm):
    """Has only the rules that its game uses."""

    lives = forms.IntegerField(label=_("Lives"), min_value=1, max_value=MOST_LIVES, initial=3)
    last_tie = forms.ChoiceField(
        label=_("If everyone left loses their last life together"),
        choices=[
            ("replay", _("Play another round")),
            ("share", _("Share the pot")),
            ("cut", _("Cut the pack, and the highest wins")),
            ("carry", _("Void the game, and carry the pot to the next")),
        ],
    )
    dealer_swap = forms.ChoiceField(
        label=_("The dealer swaps by"),
        choices=[("cut", _("Cutting the pack")), ("top", _("Taking the top card"))],
    )

    CARD_RULES = ("dealer_swap", "kings", "queens", "jacks")
    SCORE_RULES = ("lives", "stakes", "stake", "last_tie")

    def __init__(self, game: str, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if game != GameKind.PUB:
            self.drop(*self.CARD_RULES)
        if game == GameKind.OLD_MAID:
            self.drop(*self.SCORE_RULES)

    def drop(self, *names: str) -> None:
        for name in names:
            self.fields.pop(name, None)

    def rule_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.SCORE_RULES + self.CARD_RULES if name in self.fields]

    def other_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.SCORE_RULES + self.CARD_RULES]

    def arguments(self) -> dict[str, Any]:
        """For the service that opens the table."""
        rules = {field.name: self.cleaned_data[field.name] for field in self.rule_fields()}
        others = {field.name: self.cleaned_data[field.name] for field in self.other_fields()}
        return others | {"rules": rules}


class TableForm(HouseRulesForm):
    event = forms.ModelChoiceField(
        Event.objects.none(), label=_("Event"), to_field_name="key", required=False
    )
    name = forms.CharField(label=_("Table’s name"), max_length=40, required=False)
    turn_seconds = forms.IntegerField(
        label=_("Seconds for a turn"),
        help_text=_("Then a bot moves for someone who has gone to the bar. Empty for no timer."),
        min_value=SHORTEST_TURN,
        max_value=LONGEST_TURN,
        initial=TURN_SECONDS,
        required=False,
    )
    one_device = forms.BooleanField(label=_("Pass one device round"), required=False)
    stakes = forms.ChoiceField(
        label=_("Stakes"),
        choices=[
            ("none", _("None")),
            ("pot", _("One stake each, into a pot")),
            ("piles", _("A pile for each life, paid in when it is lost")),
        ],
    )
    stake = forms.CharField(
        label=_("The stake, or one pile"),
        max_length=30,
        required=False,
        widget=forms.TextInput({"inputmode": "decimal"}),
    )

    def __init__(self, game: str, venue: Venue, *args: Any, **kwargs: Any) -> None:
        super().__init__(game, *args, **kwargs)
        self.currency = venue.currency
        event = self.fields["event"]
        assert isinstance(event, forms.ModelChoiceField)
        event.queryset, event.empty_label = events_of(venue.organisation), _("Today’s")
        if game != GameKind.OLD_MAID:
            self.drop("one_device")
        if game == GameKind.SCOREKEEPER:
            self.drop("turn_seconds")
        if not venue.stake_limit:
            self.drop("stakes", "stake")
        if stake := self.fields.get("stake"):
            stake.help_text = _(
                "A player may risk %s in a game. Stakes are only recorded: players settle up."
            ) % money(venue.stake_limit, venue)

    def clean_stake(self) -> str:
        text = self.cleaned_data["stake"]
        stake = typed_amount(text, self.currency) if text else 0
        if self.cleaned_data.get("stakes") == "piles" and not stake:
            raise forms.ValidationError(_("Give the amount of one pile, or choose no stakes."))
        return self.currency.text(stake)
