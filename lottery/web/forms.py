"""Form fields for a lottery's own money and time, and the page that is just one form."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.formats import get_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from lottery.clock import EARLIEST_DAY, LATEST_DAY, in_this_century
from lottery.errors import BadInput
from lottery.money import Currency
from lottery.web.doubts import is_sure
from lottery.web.pages import PageRequest, errors_on
from lottery.weeks.models import Lottery

_GROUPED = re.compile(
    r"([1-9][0-9]{0,2}([ ,.'’])[0-9]{3}(?:\2[0-9]{3})*)(?:(?!\2)[.,](?P<fraction>[0-9]*))?"
)
_PLAIN = re.compile(r"([0-9]*)(?:[.,](?P<fraction>[0-9]*))?")


def typed_amount(text: str, currency: Currency) -> int:
    """Minor units from "5", "$1,465.00" or "1 465,00 $". `money.js` reads them alike."""
    text = re.sub(r"\s", " ", text).strip(" $£€¥")
    # "1.000" is one to some and a thousand to others.
    is_either = re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", text)
    found = (not is_either and _GROUPED.fullmatch(text)) or _PLAIN.fullmatch(text)
    if found and re.search("[0-9]", text) and (currency.digits == 3 or not is_either):
        whole, fraction = re.sub("[^0-9]", "", found[1]), (found["fraction"] or "").rstrip("0")
        with suppress(BadInput):
            return currency.parse(f"{whole or 0}.{fraction or 0}")
    example = as_typed(5 * 10**currency.digits, currency)
    raise forms.ValidationError(_("Give an amount such as %s.") % example)


def as_typed(minor: int, currency: Currency) -> str:
    """With the reader's decimal mark, unless "1,000" would then be read as a thousand."""
    mark = "." if currency.digits == 3 else str(get_format("DECIMAL_SEPARATOR"))
    return currency.text(minor).replace(".", mark)


class AmountField(forms.CharField):
    """Cleans to minor units, or None. `LotteryForm` gives it its currency."""

    widget = forms.TextInput(attrs={"inputmode": "decimal", "autocomplete": "off"})
    currency: Currency

    def prepare_value(self, value: Any) -> Any:
        return as_typed(value, self.currency) if isinstance(value, int) else value

    def clean(self, value: Any) -> int | None:
        text = super().clean(value)
        return typed_amount(text, self.currency) if text else None


class LocalTimeField(forms.DateTimeField):
    """A day and time on the venue's clock."""

    widget = forms.DateTimeInput(format="%Y-%m-%dT%H:%M", attrs={"type": "datetime-local"})

    def to_python(self, value: Any) -> datetime | None:
        moment = super().to_python(value)
        if moment and not in_this_century(moment):
            raise forms.ValidationError(_("Give a day in this century."))
        return moment and moment.astimezone(UTC)


class DayField(forms.DateField):
    widget = forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"})
    default_validators = [MinValueValidator(EARLIEST_DAY), MaxValueValidator(LATEST_DAY)]


class PublicReasonField(forms.CharField):
    def __init__(self, label: StrOrPromise | None = None) -> None:
        super().__init__(
            label=label or gettext_lazy("Reason"),
            help_text=gettext_lazy("The public will see this, and it is kept for good."),
            max_length=500,
        )


class ReasonForm(forms.Form):
    """For the books and the log. The public never sees this reason."""

    reason = forms.CharField(
        label=gettext_lazy("Reason"),
        max_length=500,
        help_text=gettext_lazy("It is kept for good, so name nobody."),
    )


class LotteryForm(forms.Form):
    def __init__(self, data: QueryDict | None = None, *, lottery: Lottery, **options: Any) -> None:
        super().__init__(data, **options)
        self.lottery = lottery
        for field in self.fields.values():
            if isinstance(field, AmountField):
                field.currency = lottery.currency

    def full_clean(self) -> None:
        with timezone.override(self.lottery.zone):
            super().full_clean()


def posted(request: PageRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def form_page(
    request: PageRequest,
    form: forms.Form,
    act: Callable[..., object],
    *,
    then: str,
    done: str,
    doubts: Callable[..., Iterable[str]] = lambda **fields: (),
    template: str = "components/form_page.html",
    **context: object,
) -> HttpResponse:
    """Calls `act` with the cleaned fields, says `done`, and goes to `then`.

    `doubts` takes the same fields, and says what is unusual about them.
    The plain template takes `title` and `button`, and may take `intro` and `confirm`.
    """
    if form.is_valid():
        with errors_on(form):
            if is_sure(form, doubts(**form.cleaned_data)):
                act(**form.cleaned_data)
                messages.success(request, done)
                return redirect(then)
    return render(request, template, {"form": form, "back": then, **context})
