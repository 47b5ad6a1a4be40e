"""The house rules as form fields, each named for its rule."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from draws.rules.cards import as_typed, typed_cards
from draws.rules.lines import PotLines, PrizeLines, typed_percent
from lottery.cards import ALL_CARDS
from lottery.errors import BadInput
from lottery.lifecycle.amending import with_changes
from lottery.look.cards import spoken_name
from lottery.money import Currency
from lottery.rules.conflicts import check_rules
from lottery.rules.house import Rules
from lottery.rules.shorthand import POT_SHORTHAND, PRIZE_SHORTHAND, shortened, spelt_out
from lottery.rules.spelling import read_rules, write_rules
from lottery.web.forms import typed_amount


def _choice(label: Any, choices: dict[Any, Any], **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=list(choices.items()), **options)


def _switch(label: Any) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False)


def _whole(label: Any, help_text: Any = "") -> forms.IntegerField:
    return forms.IntegerField(label=label, help_text=help_text, required=False)


class _Figure(forms.CharField):
    widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})

    def __init__(self, label: Any, help_text: Any = "", *, required: bool = False) -> None:
        super().__init__(label=label, help_text=help_text, required=required, max_length=30)


class _Amount(_Figure):
    """Stays text until the form knows its currency."""


class _Percent(_Figure):
    def to_python(self, value: Any) -> str | None:
        return typed_percent(super().to_python(value) or "") or None


def _lines(label: Any, help_text: Any, *, required: bool = False) -> forms.CharField:
    return forms.CharField(
        label=label, help_text=help_text, required=required, widget=forms.Textarea({"rows": 3})
    )


_SOFTWARE = {
    "server": _("By this computer"),
    "dice": _("By dice, in the room"),
    "beacon": _("By the drand public beacon"),
}

MORE = {
    _("Jackpot"): "seed step guarantee reserve_percent cap cap_overflow pot_lag round_prizes_to"
    " beneficiaries",
    _("Deck"): "deck deck_cards target other_targets reshuffle reset_jokers jokers_leave",
    _("Claiming"): "claim_minutes max_redraws proxy absent_percent pre_chosen envelope_taken"
    " second_choice choose_again unclaimed_months withhold_percent withhold_above",
    _("Members, limits and online sales"): "members_only member_entry tickets_per_person"
    " tickets_per_draw online_prices online_close_minutes",
    _("Several cards, and a must-go night"): "cards_each_week cards_by_week must_go_week"
    " misses_share",
    _("Dice, slips and reports"): "dice_sides slips report_every report_days",
}

# Each is a further way to state the rule that it is listed beside.
_CARD_LISTS = {
    "deck_cards": (
        _("Or list the deck's cards"),
        _("Such as “10, J, Q, K, A, jokers”. A list takes the place of the number."),
    ),
    "other_targets": (_("Other cards that also win"), _("Such as “AH, AD”, or “jokers”.")),
}


class RulesForm(forms.Form):
    prices = _lines(_("Prices"), _("One bundle to a line, such as “3 for 10”."), required=True)
    weekly_percent = _Percent(_("Weekly prize, % of sales"), required=True)
    jackpot_percent = _Percent(_("Jackpot, % of sales"), required=True)
    ticket_method = _choice(_("Tickets are drawn"), {"drum": _("From a drum"), **_SOFTWARE})
    card_method = _choice(_("Cards are drawn"), {"envelopes": _("From envelopes"), **_SOFTWARE})

    seed = _Amount(_("Seed"), _("You add this to the jackpot in week 1."))
    step = _Amount(_("Weekly step"), _("You add this in every later week."))
    guarantee = _Amount(_("Guarantee"), _("You top the jackpot up to this if it is won early."))
    reserve_percent = _Percent(_("Reserve, % of sales"), _("It starts the next game’s jackpot."))
    cap = _Amount(_("Cap on the jackpot"))
    cap_overflow = _choice(
        _("At the cap"),
        {
            "beneficiary": _("The rest goes to the beneficiary"),
            "reserve": _("The rest goes to the reserve"),
            "must_go": _("The jackpot must go"),
        },
    )
    pot_lag = _switch(_("A week's sales join the pot only after that week's draw"))
    round_prizes_to = _Amount(
        _("Round prizes to the nearest"),
        _("Such as 1. The pot is never rounded."),
    )
    beneficiaries = _lines(
        _("Beneficiaries"), _("One to a line. For several, add a comma and their % of sales.")
    )

    deck = forms.IntegerField(
        label=_("Cards in the deck"), help_text=_("2 to 52, or 53 or 54 with jokers.")
    )
    target = forms.ChoiceField(
        label=_("The winning card"), choices=lambda: [(c, spoken_name(c)) for c in ALL_CARDS]
    )
    reshuffle = _switch(_("Reshuffle the cards each week"))
    reset_jokers = forms.TypedChoiceField(
        label=_("The board is reset by"),
        choices=[("", _("Nothing")), (1, _("Any joker")), (2, _("The second joker"))],
        coerce=int,
        empty_value=None,
        required=False,
    )
    jokers_leave = _switch(_("The jokers that reset it don't come back"))

    # These mark a form that has the lines, and carry a whole table's errors.
    prize_table = forms.CharField(label=_("Other prizes"), required=False, widget=forms.HiddenInput)
    pot_split = forms.CharField(
        label=_("When the pot is won"), required=False, widget=forms.HiddenInput
    )
    # The page shows these as lines, and still takes them from whatever sends them by name.
    winner_percent = _Percent(_("Winner's % of the jackpot"))
    card_prizes = _lines(_("Prizes for particular cards"), "")
    card_prizes_from = forms.CharField(label=_("Card prizes come from"), required=False)
    consolation = _Amount(_("Consolation prize"))
    miss_prize = _Amount(_("Prize for each later miss"))

    claim_minutes = _whole(
        _("Minutes to claim"), _("Leave it empty if the winner needn't be there.")
    )
    max_redraws = _whole(_("Most redraws in a night"))
    proxy = _switch(_("A proxy may claim"))
    absent_percent = _Percent(_("An absent winner's % of the jackpot"))
    pre_chosen = _switch(_("Buyers choose an envelope when they buy"))
    envelope_taken = _choice(
        _("If that envelope is blank or taken"),
        {
            "lowest": _("Use the lowest left"),
            "next_higher": _("Use the next higher"),
            "nearest": _("Use the nearest"),
            "phone": _("Phone the holder"),
            "redraw": _("Void it and draw again"),
        },
    )
    second_choice = _switch(_("Buyers may name a second envelope, which is tried first"))
    choose_again = _switch(_("A holder who is there may choose another envelope"))
    withhold_percent = _Percent(_("Tax to withhold, % of a prize"), _("The payer can change it."))
    withhold_above = _Amount(_("Withhold tax only from prizes above"))
    unclaimed_months = _whole(_("Months to hold an unclaimed prize"))

    members_only = _switch(_("Only paid-up members may play"))
    member_entry = forms.TypedChoiceField(
        label=_("One free entry for each member"),
        choices=[
            ("", _("No free entry")),
            ("staff", _("From staff")),
            ("code", _("From staff, or by a code on the TV")),
        ],
        empty_value=None,
        required=False,
    )
    tickets_per_person = _whole(
        _("Most tickets for one person in a draw"), _("The till then asks who each buyer is.")
    )
    tickets_per_draw = _whole(_("Most tickets in a draw"))
    online_prices = _lines(_("Prices online"), _("Leave it empty if they are the same."))
    online_close_minutes = _whole(
        _("Minutes before the draw that online sales close"), _("It needs a scheduled draw.")
    )

    cards_each_week = _whole(_("Cards turned each night"), _("Each is for another ticket."))
    cards_by_week = _lines(
        _("Cards turned in particular weeks"), _("One week to a line, such as “week 26: 3”.")
    )
    must_go_week = _whole(_("The jackpot must go in week"))
    misses_share = _switch(_("The misses share the weekly prize"))

    dice_sides = forms.TypedChoiceField(
        label=_("Dice"),
        choices=[("", _("Ten-sided, 20 rolls")), (6, _("Six-sided, 26 rolls"))],
        coerce=int,
        empty_value=None,
        required=False,
    )
    slips = _switch(_("Free entries are unnumbered slips"))
    report_every = _whole(_("A report is due after this many draws"))
    report_days = _whole(_("Days allowed for each report"))

    def __init__(self, *arguments: Any, rules: Rules, currency: Currency, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.start, self.as_lines = rules, spelt_out(rules)
        self.saved = saved = write_rules(self.as_lines, currency)
        self.shorthand = {*PRIZE_SHORTHAND, *POT_SHORTHAND}
        if self.as_lines.absent_percent:
            self.shorthand.remove("absent_percent")
        self.prize_lines = PrizeLines(self, rules, saved["prize_table"])
        self.pot_lines = PotLines(self, rules, saved["pot_split"])
        for name, (label, help_text) in _CARD_LISTS.items():
            self.fields[name] = forms.CharField(
                label=label, help_text=help_text, required=False, max_length=1000
            )
        named = [", ".join(filter(None, row.values())) for row in saved["beneficiaries"]]
        lines = {
            **{
                name: [_("%(tickets)s for %(price)s") % row for row in saved[name]]
                for name in ("prices", "online_prices")
            },
            "cards_by_week": [
                _("week %(week)d: %(cards)d") % {"week": week, "cards": cards}
                for week, cards in rules.cards_by_week
            ],
            "beneficiaries": named,
        }
        texts = {name: "\n".join(rows) for name, rows in lines.items()}
        counted = read_rules(saved | {"deck": len(rules.deck)}, currency).deck
        texts |= {
            "deck_cards": "" if set(counted) == set(rules.deck) else as_typed(rules.deck),
            "target": rules.target,
            "other_targets": ", ".join(rules.other_targets),
            **dict.fromkeys(("prize_table", "pot_split"), "lines"),
            **dict.fromkeys(self.shorthand, ""),
        }
        self.initial = saved | texts | {"deck": len(rules.deck)} | dict(self.initial)

    def more(self) -> Iterator[tuple[Any, list[forms.BoundField]]]:
        for title, names in MORE.items():
            yield title, [self[name] for name in names.split() if name not in self.shorthand]

    def rules(self, currency: Currency) -> Rules:
        """From the cleaned fields. It raises `BadInput` with the field and the reason."""
        given = dict(self.saved)
        for name, field in RulesForm.base_fields.items():
            try:
                given[name] = self._as_json(name, field, currency)
            except forms.ValidationError as error:
                raise BadInput(name, error.messages[0]) from None
        others = typed_cards(self.cleaned_data["other_targets"], "other_targets")
        given["target"] = list(dict.fromkeys([given["target"], *others]))
        given["deck"] = self._deck(given["deck"], given["target"])
        if self.cleaned_data["prize_table"]:
            named = {name: given.pop(name) for name in self.shorthand}
            changes = {name: value for name, value in named.items() if value}
            rules = with_changes(self._with_lines(given, currency), changes, currency)
        else:
            kept = write_rules(self.start, currency)
            given |= {name: kept[name] for name in ("prize_table", "pot_split")}
            rules = read_rules(given, currency)
        check_rules(rules)
        return rules

    def _deck(self, count: int, targets: list[str]) -> int | list[str]:
        """The list decides, unless only the count was changed."""
        deck = self.start.deck
        listed = typed_cards(self.cleaned_data["deck_cards"], "deck_cards")
        if listed and set(listed) != set(deck):
            return [card for card in ALL_CARDS if card in listed]
        is_cleared = self.initial["deck_cards"] and not listed
        is_kept = count == len(deck) and (listed or set(targets) <= set(deck))
        return list(deck) if is_kept and not is_cleared else count

    def _with_lines(self, given: dict[str, Any], currency: Currency) -> Rules:
        bare = read_rules(given | {"prize_table": None, "pot_split": None}, currency)
        tables = {"prize_table": self.prize_lines, "pot_split": self.pot_lines}
        given = given | {name: lines.as_json(bare, currency) for name, lines in tables.items()}
        # Checked as lines, so that a refusal names the line that the person sees.
        check_rules(typed := read_rules(given, currency))
        rules = shortened(typed)
        # What wasn't touched keeps its spelling, or it would count as amended.
        for names in (("prize_table", *PRIZE_SHORTHAND), ("pot_split", *POT_SHORTHAND)):
            if all(getattr(typed, name) == getattr(self.as_lines, name) for name in names):
                rules = replace(rules, **{name: getattr(self.start, name) for name in names})
        return rules

    def _as_json(self, name: str, field: forms.Field, currency: Currency) -> Any:
        def amount(text: str) -> str:
            return currency.text(0 if text.casefold() == "free" else typed_amount(text, currency))

        value = self.cleaned_data[name]
        if name in ("prices", "online_prices"):
            rows = _parts(
                value,
                r"([0-9]{1,6})\s*(?:tickets?|billets?)?\s*(?:for|pour|[/:=@])\s*(.+)",
                str(_("3 for 10")),
            )
            return [{"tickets": int(tickets), "price": amount(price)} for tickets, price in rows]
        if name == "card_prizes":
            rows = _parts(value, r"([^:]+?)\s*[:\s]\s*([^\s:]+)", str(_("queen of spades: 50")))
            return {card: amount(prize) for card, prize in rows}
        if name == "cards_by_week":
            rows = _parts(
                value, r"[a-z]*\s*([0-9]{1,4})\s*[:,=]\s*([0-9]{1,4})[a-z ]*", str(_("week 26: 3"))
            )
            return {week: int(cards) for week, cards in rows}
        if name == "card_prizes_from":
            return value or None
        if name == "beneficiaries":
            rows = _parts(value, r"(.+?)(?:\s*[,:]\s*([0-9.]+)\s*%?)?", str(_("Food bank, 25")))
            return [{"name": who, "percent": percent} for who, percent in rows]
        return (amount(value) if value else None) if isinstance(field, _Amount) else value


def _parts(text: str, pattern: str, example: str) -> Iterator[tuple[Any, ...]]:
    for line in filter(None, map(str.strip, text.splitlines())):
        if len(line) > 200 or not (found := re.fullmatch(pattern, line, re.IGNORECASE)):
            detail = _("Write “%(line)s” in the form “%(example)s”.")
            raise forms.ValidationError(detail % {"line": line[:40], "example": example})
        yield found.groups()
