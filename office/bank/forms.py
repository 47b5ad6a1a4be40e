from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from lottery.accounts.actor import Actor
from lottery.web.forms import AmountField, DayField, LotteryForm
from lottery.weeks.models import Lottery
from office.bank.accounts import accounts_for
from office.bank.items import Item
from office.bank.matches import Rest
from office.bank.models import BankLine
from office.bank.ofx import LARGEST_OFX
from office.bank.transfers import Verdict
from office.sheets.choosing import SheetForm

CLOSING_DAY = [
    ("", _("I don't know yet")),
    (Verdict.IN_TIME.value, _("Before sales closed")),
    (Verdict.LATE.value, _("After sales closed")),
]


class SignedAmountField(AmountField):
    """An account can be overdrawn."""

    widget = forms.TextInput(attrs={"autocomplete": "off"})

    def clean(self, value: Any) -> int | None:
        text = (value or "").strip()
        is_minus = text[:1] in ("-", "−") and len(text) > 1
        amount = super().clean(text[is_minus:])
        return amount and (-amount if is_minus else amount)


class UploadForm(SheetForm):
    largest = LARGEST_OFX

    file = forms.FileField(
        label=_("Statement"),
        help_text=_("CSV or xlsx up to 1 MB, or OFX or QFX up to 1.5 MB. At most 10,000 lines."),
        widget=forms.FileInput(attrs={"accept": ".csv,.tsv,.txt,.xlsx,.ofx,.qfx,.qbo"}),
    )
    number = forms.CharField(
        label=_("Last four digits of the account"), max_length=4, required=False
    )


class AccountForm(LotteryForm):
    account = forms.TypedChoiceField(
        label=_("Account"), coerce=int, empty_value=None, required=False
    )
    name = forms.CharField(
        label=_("Name"),
        max_length=100,
        required=False,
        help_text=_("For a new account, or to rename this one."),
    )

    def __init__(
        self, data: QueryDict | None, *, lottery: Lottery, to: Actor, **options: Any
    ) -> None:
        super().__init__(data, lottery=lottery, **options)
        known = accounts_for(lottery, to).values_list("pk", "name")
        offer(self, "account", [*known, ("", str(_("A new account")))])


class Ticks(forms.TypedMultipleChoiceField):
    """What is ticked needn't still be offered: the service says what became of it."""

    widget = forms.CheckboxSelectMultiple

    def valid_value(self, value: str) -> bool:
        return len(value) < 400


def offer(form: forms.Form, name: str, choices: Sequence[tuple[Any, str]]) -> None:
    field = form.fields[name]
    assert isinstance(field, forms.ChoiceField)
    field.choices = choices


def _row_id(text: str) -> int:
    if not 0 < (number := int(text)) < 2**63:
        raise ValueError(text)
    return number


def offered_items(items: Iterable[Item], lottery: Lottery) -> list[tuple[str, str]]:
    return [(x.id, _label("item", lottery, item=x, is_shared=x.lottery != lottery)) for x in items]


def offered_lines(lines: Iterable[BankLine], lottery: Lottery) -> list[tuple[int, str]]:
    return [(x.pk, _label("line", lottery, line=x)) for x in lines]


def _label(name: str, lottery: Lottery, **context: object) -> str:
    """As on the other pages, so that the amounts line up."""
    return render_to_string(f"office/bank/{name}.html", context | {"lottery": lottery})


class MatchForm(forms.Form):
    lines = Ticks(label=_("On the statement"), coerce=_row_id, required=False)
    items = Ticks(label=_("In the books"), required=False)
    rest = forms.ChoiceField(
        label=_("Whatever is left over is"),
        choices=[("", _("Nothing: they are equal")), *Rest.choices],
        required=False,
    )
    note = forms.CharField(
        label=_("What it was for"),
        max_length=500,
        required=False,
        help_text=_("It is kept for good, so name nobody."),
    )


class SuggestedForm(MatchForm):
    """One ticked suggestion, whose value is a query string."""

    difference = forms.IntegerField()


class AsideForm(forms.Form):
    aside = Ticks(coerce=_row_id)


class TransfersForm(forms.Form):
    closing_day = forms.ChoiceField(
        label=_("Those dated the day that sales closed arrived"),
        choices=CLOSING_DAY,
        required=False,
        help_text=_("A statement gives no times. Each can also be decided on its own page."),
    )
    through = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=2**63 - 1)


class OrderForm(forms.Form):
    order = forms.CharField(label=_("Order's reference"), max_length=20)
    closing_day = forms.ChoiceField(
        label=_("If it is dated the day that sales closed, it arrived"),
        choices=CLOSING_DAY,
        required=False,
    )


class StartForm(LotteryForm):
    outstanding = Ticks(label=_("Tick any that had not reached the bank by then"), required=False)
    aside = SignedAmountField(
        label=_("Money in the account then that was no lottery's"), max_length=30, required=False
    )


class DayForm(LotteryForm):
    day = DayField(label=_("At the end of"), required=False)
    balance = SignedAmountField(
        label=_("Bank balance"),
        max_length=30,
        required=False,
        help_text=_("Leave it empty to take the statement's."),
    )
