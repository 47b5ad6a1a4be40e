"""One form for each step of the night. Each asks only what this lottery's rules need."""

from collections.abc import Callable
from typing import Any, ClassVar

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from draws.deck.widgets import CardField, EnvelopeField, WitnessesField
from draws.ineligible.services import ineligible_match
from draws.night import cards, claims, drawing, sealing
from draws.night.absence import prizes_for
from draws.night.models import AGE_PROOFS
from draws.night.step import current_attempt
from draws.night.stubs import ruling
from lottery import formats
from lottery.accounts.actor import Actor
from lottery.journal.sampler import dice_needed
from lottery.journal.store import board_of, sealed_record
from lottery.rules.entries import SLIP_SERIES
from lottery.rules.house import Method
from lottery.weeks.models import Week, WeekState

_BIG = {"class": "big", "inputmode": "numeric", "autocomplete": "off"}


class StepForm(forms.Form):
    service: ClassVar[Callable[..., object]]

    def __init__(self, data: QueryDict | None, week: Week) -> None:
        super().__init__(data)
        self.week = week
        self.arrange()

    def arrange(self) -> None:
        """Add or drop fields to suit the week."""

    def drop(self, **unwanted: object) -> None:
        self.fields = {name: f for name, f in self.fields.items() if not unwanted.get(name)}

    def ask_for_entropy(self, method: Method) -> None:
        if method == Method.DICE:
            rolls, faces = dice_needed(self.week.rules)
            self.fields["dice"] = forms.CharField(
                label=_("The dice, as they fall"),
                help_text=gettext(
                    "%(rolls)d digits from %(low)s to %(high)s. The TV shows each one."
                )
                % {"rolls": rolls, "low": faces[0], "high": faces[-1]},
                max_length=100,
                widget=forms.TextInput(_BIG | {"data-rolls": rolls}),
            )
        elif method == Method.BEACON:
            self.fields["signature"] = forms.CharField(
                label=_("The round's signature"), max_length=1000, required=False
            )

    def arguments(self) -> dict[str, Any]:
        return self.cleaned_data

    def take(self, by: Actor) -> None:
        week = self.week
        type(self).service(
            lottery=week.lottery,
            number=week.number,
            attempt=current_attempt(week),
            by=by,
            **self.arguments(),
        )


class Close(StepForm):
    service = sealing.close_week


class Reopen(StepForm):
    service = sealing.reopen_week


class Seal(StepForm):
    service = sealing.seal_week


class Draw(StepForm):
    service: ClassVar[Callable[..., object]] = drawing.draw_ticket

    number = forms.CharField(
        label=_("Number on the stub"), max_length=40, widget=forms.TextInput(_BIG)
    )

    def arrange(self) -> None:
        sealed = sealed_record(self.week)
        names, physical = sealed.entries.series, sealed.ticket_method.is_physical
        choices = [(name, name) for name in names]
        self.fields["series"] = forms.ChoiceField(
            label=_("Series"), choices=choices, widget=forms.RadioSelect
        )
        self.order_fields(["series"])
        self.fields["number"].required = SLIP_SERIES not in names
        self.drop(
            series=not physical or len(names) < 2, number=not physical or names == [SLIP_SERIES]
        )
        if not sealed.entropy:
            self.ask_for_entropy(sealed.ticket_method)

    def arguments(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        return {"series": "", "ticket": given.pop("number", "")} | given


class SetAside(Draw):
    service = drawing.set_stub_aside


class ShowDice(StepForm):
    service = drawing.show_dice

    dice = forms.CharField(max_length=26, required=False)


class Claim(StepForm):
    service = claims.claim_ticket

    name = forms.CharField(label=_("Winner's name"), max_length=100)
    member = forms.CharField(label=_("Member's number"), max_length=100, required=False)
    absent = forms.BooleanField(label=_("The winner isn't here"), required=False)
    code = forms.CharField(label=_("Check code on their receipt"), max_length=20, required=False)
    envelope = forms.IntegerField(
        label=_("Envelope written on the stub"), min_value=1, max_value=999, required=False
    )
    second_envelope = forms.IntegerField(
        label=_("Second choice"), min_value=1, max_value=999, required=False
    )
    age_proof = forms.ChoiceField(
        label=_("Proof of age"),
        required=False,
        choices=AGE_PROOFS,
    )
    proxy = forms.CharField(
        label=_("Proxy who is claiming for them"), max_length=100, required=False
    )
    contact = forms.CharField(label=_("Phone or email"), max_length=200, required=False)
    may_publish = forms.BooleanField(
        label=_("They agree to their name being shown"), required=False
    )
    no_receipt = forms.BooleanField(
        label=_("They have no receipt, and I know that the ticket is theirs"), required=False
    )
    namesake = forms.BooleanField(label=_("This is someone else of the same name"), required=False)

    def arrange(self) -> None:
        rules, sale = self.week.rules, claims.drawn_sale(self.week)
        if sale and sale.buyer:
            self.initial = {"name": sale.buyer.name, "contact": sale.buyer.contact}
        organisation = self.week.lottery.organisation_id
        names = self.data.get("name", ""), self.data.get("proxy", "")
        is_members = bool(sale and sale.buyer and sale.buyer.member_id)
        self.order_fields(["name", "member", "absent", "code", "no_receipt"])
        if is_runner_up := sealed_record(self.week).attempts[-1].runner_up:
            self.say_what_absence_costs()
        self.drop(
            absent=not rules.winner_may_be_absent,
            member=is_members or not rules.members_only,
            # A member's card shows that the ticket is theirs.
            code=is_members or not (sale and sale.code),
            no_receipt=is_members or not (sale and sale.code),
            envelope=is_runner_up or not rules.pre_chosen or (sale and sale.envelope),
            second_envelope=is_runner_up or not rules.second_choice or (sale and sale.envelope),
            proxy=not rules.proxy,
            namesake=not ineligible_match(organisation, *names),
        )

    def say_what_absence_costs(self) -> None:
        """A runner-up has no later step at which to be told."""
        whole, less = (prizes_for(self.week, absent=absent) for absent in (False, True))
        if less != whole:
            self.fields["absent"].help_text = gettext(
                "The prize is then %(less)s, not %(whole)s."
            ) % {
                "less": formats.money(less, self.week.lottery),
                "whole": formats.money(whole, self.week.lottery),
            }

    def clean(self) -> None:
        given = self.cleaned_data
        excused = given.pop("no_receipt", False)
        if given.get("absent"):
            return
        if given.get("code") == "" and not excused:
            self.add_error("code", _("Type the code, or tick below that they have no receipt."))
        if given.get("age_proof") == "":
            self.add_error("age_proof", _("Say how you know that they are old enough."))


class Forfeit(StepForm):
    service = drawing.forfeit_ticket


class Ineligible(StepForm):
    service = drawing.forfeit_ticket

    note = forms.CharField(
        label=_("Why they may not play"),
        help_text=_("Such as “under age”. It is kept for good, so don't name them."),
        max_length=500,
    )

    def arguments(self) -> dict[str, Any]:
        return self.cleaned_data | {"reason": "ineligible"}


class Pick(StepForm):
    service = cards.pick_envelope

    def arrange(self) -> None:
        claim = self.week.claims.get(attempt=current_attempt(self.week))
        self.chosen, self.second = claim.envelope, claim.second_envelope
        self.ruled, binds, self.redraw = ruling(self.week, claim)
        if not (self.redraw or (binds and self.ruled)):
            self.fields["envelope"] = EnvelopeField(board_of(self.week), initial=self.ruled)


class Reveal(StepForm):
    service = cards.reveal_card

    def arrange(self) -> None:
        method = sealed_record(self.week).card_method
        if method.is_physical:
            self.fields["card"] = CardField(
                self.week.rules.deck, label=_("The card in the envelope")
            )
            self.fields["witnesses"] = WitnessesField(cards.last_witnesses(self.week.lottery))
        self.ask_for_entropy(method)


# What may be done in each state, the usual step first.
STEPS: dict[str, dict[str, type[StepForm]]] = {
    WeekState.ON_SALE: {"close": Close},
    WeekState.CLOSED: {"seal": Seal, "reopen": Reopen},
    WeekState.SEALED: {"draw": Draw, "set-aside": SetAside, "dice": ShowDice},
    WeekState.DRAWN: {"claim": Claim, "forfeit": Forfeit, "ineligible": Ineligible},
    WeekState.CLAIMED: {"pick": Pick, "ineligible": Ineligible},
    WeekState.PICKED: {"reveal": Reveal, "dice": ShowDice},
}
