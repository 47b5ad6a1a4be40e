"""Starting points, which an organiser checks against their own licence."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lottery.errors import BadInput
from lottery.money import Currency
from lottery.phrases import gettext as _
from lottery.phrases import gettext_noop
from lottery.rules.conflicts import check_rules
from lottery.rules.house import Rules
from lottery.rules.spelling import read_rules


@dataclass(frozen=True)
class Preset:
    name: str
    rules: Mapping[str, Any]
    # Where it comes from, which is only the set-up form's first guess.
    currency: str = "CAD"
    time_zone: str = "America/Toronto"
    help_line: str = ""


_PHYSICAL = {"target": "AS", "ticket_method": "drum", "card_method": "envelopes"}
_JOKER = _PHYSICAL | {"deck": 53, "target": "X1"}
_FIFTY_FIFTY = _PHYSICAL | {
    "weekly_percent": "20",
    "jackpot_percent": "30",
    "prices": [{"tickets": 1, "price": "5"}, {"tickets": 3, "price": "10"}],
}

PRESETS = {
    "ontario": Preset(
        "Ontario",
        _FIFTY_FIFTY
        | {"pre_chosen": True, "report_every": 4, "report_days": 7, "unclaimed_months": 6},
        help_line="ConnexOntario 1-866-531-2600",
    ),
    "atlantic": Preset(
        gettext_noop("Atlantic Canada"),
        _FIFTY_FIFTY | {"reshuffle": True, "claim_minutes": 15},
        time_zone="America/Halifax",
        help_line="Problem Gambling Help Line 1-888-347-8888",
    ),
    "australia-pub": Preset(
        gettext_noop("Australian pub"),
        _PHYSICAL
        | {
            "prices": [{"tickets": 1, "price": "0"}],
            "deck": 53,
            "reshuffle": True,
            "seed": "500",
            "step": "100",
            "cap": "5000",
            "consolation": "50",
            "claim_minutes": 4,
        },
        currency="AUD",
        time_zone="Australia/Sydney",
        help_line="Gambling Helpline 1800 858 858",
    ),
    "queen-of-hearts": Preset(
        "Queen of Hearts",
        _PHYSICAL
        | {
            "prices": [{"tickets": 1, "price": "1"}, {"tickets": 6, "price": "5"}],
            "deck": 54,
            "target": "QH",
            "jackpot_percent": "100",
            "winner_percent": "90",
            "absent_percent": "50",
            "card_prizes": {"QS": "50", "QD": "50", "QC": "50", "X1": "100", "X2": "100"},
            "card_prizes_from": "jackpot",
            "reset_jokers": 2,
        },
        currency="USD",
        time_zone="America/Chicago",
        help_line="National Problem Gambling Helpline 1-800-MY-RESET",
    ),
    "jag-the-joker": Preset(
        "Jag the Joker",
        _JOKER
        | {
            "prices": [{"tickets": 1, "price": "0"}],
            "seed": "500",
            "step": "100",
            "consolation": "50",
            "claim_minutes": 4,
        },
        currency="AUD",
        time_zone="Australia/Brisbane",
        help_line="Gambling Helpline 1800 858 858",
    ),
    "irish-joker": Preset(
        gettext_noop("Irish club's joker draw"),
        _JOKER
        | {
            "prices": [{"tickets": 1, "price": "2"}],
            "seed": "100",
            "jackpot_percent": "50",
            "prize_table": [
                {"for": "drawn", "amount": "20"},
                {"for": "runner_up", "amount": "10"},
                {"for": "runner_up", "amount": "10"},
            ],
        },
        currency="EUR",
        time_zone="Europe/Dublin",
        help_line="GamblingCare.ie",
    ),
}


def changed(rules: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """As JSON. A new split of the pot replaces the shorthand that it would contradict."""
    kept = dict(rules)
    if isinstance(lines := changes.get("pot_split"), list) and lines:
        kept["winner_percent"] = None
        if any(isinstance(line, dict) and line.get("if_absent") for line in lines):
            kept["absent_percent"] = None
    return kept | dict(changes)


def preset_rules(preset: str, currency: Currency, changes: Mapping[str, Any] = {}) -> Rules:
    """A preset with some of its rules changed, and checked for contradictions."""
    if preset not in PRESETS:
        raise BadInput("preset", _("Choose one of: %(list)s.") % {"list": ", ".join(PRESETS)})
    rules = read_rules(changed(PRESETS[preset].rules, changes), currency)
    check_rules(rules)
    return rules
