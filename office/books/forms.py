from typing import Any, Self

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from lottery.errors import BadInput
from lottery.ledger.models import PaidBy
from lottery.web.forms import AmountField, DayField, LotteryForm
from lottery.weeks.models import Lottery
from office.books.entries import beneficiary_names
from office.books.models import EntryKind


class QueryForm(forms.Form):
    def or_refuse(self) -> Self:
        """For a download or an API route, which has no form to show an error on."""
        for name, errors in self.errors.items():
            field = name if name in self.fields else None
            raise BadInput(field, f"{field}: {errors[0]}" if field else str(errors[0]))
        return self


class EntryForm(LotteryForm):
    amount = AmountField(label=_("Amount"), max_length=30)
    party = forms.CharField(label=_("Paid to"), max_length=100, required=False)
    note = forms.CharField(label=_("What it was for"), max_length=500, required=False)
    day = DayField(label=_("Day"))
    paid_by = forms.ChoiceField(label=_("Paid by"), choices=PaidBy.choices, initial=PaidBy.TRANSFER)
    reference = forms.CharField(
        label=_("Reference"),
        max_length=100,
        required=False,
        help_text=_("Such as the number of a cheque or an invoice."),
    )

    def __init__(self, data: QueryDict | None, *, lottery: Lottery, kind: str, **more: Any) -> None:
        super().__init__(data, lottery=lottery, **more)
        self.fields["note"].required = kind == EntryKind.EXPENSE
        if kind == EntryKind.BENEFICIARY and (names := beneficiary_names(lottery)):
            choices = [(name, name) for name in names]
            self.fields["party"] = forms.ChoiceField(label=_("Beneficiary"), choices=choices)
        elif kind not in (EntryKind.EXPENSE, EntryKind.BENEFICIARY):
            del self.fields["party"]


class ReversalForm(forms.Form):
    reason = forms.CharField(label=_("Why it is being reversed"), max_length=500)


class ReconcileForm(LotteryForm):
    bank = AmountField(label=_("Bank balance"), max_length=30)
    cash = AmountField(label=_("Cash in hand"), max_length=30, help_text=_("Leave out any floats."))
    note = forms.CharField(label=_("Note"), max_length=500, required=False)
