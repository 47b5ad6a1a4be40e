from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from lottery import formats
from lottery.web.fields import LARGEST_NUMBER
from lottery.web.forms import AmountField, LotteryForm, PublicReasonField
from lottery.weeks.models import Lottery, Week
from tickets.rolls.issuing import roll_sellers
from tickets.rolls.lookup import rolls_of
from tickets.rolls.models import LONGEST_SERIES, Fate
from tickets.rolls.shapes import LONGEST_LIST

MARK_HELP = _("For books that start again at 1: what is stamped on every ticket, such as the date.")


def ticket_number(label: Any, **options: Any) -> forms.CharField:
    widget = forms.TextInput({"inputmode": "numeric", "autocomplete": "off"})
    return forms.CharField(label=label, max_length=40, widget=widget, **options)


def _list(label: Any, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, max_length=LONGEST_LIST, required=False, **options)


def _choice(label: Any, blank: Any, rows: Iterable[Any]) -> forms.TypedChoiceField:
    choices = [("", blank), *((row.pk, str(row)) for row in rows)]
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce=int, empty_value=None, required=False
    )


class RollForm(forms.Form):
    series = forms.CharField(label=_("Colour or series"), max_length=LONGEST_SERIES)
    first = ticket_number(_("First number"), help_text=_("As printed, with any zeros in front."))
    last = ticket_number(_("Last number"))
    mark = forms.CharField(
        label=_("Mark"), max_length=LONGEST_SERIES, required=False, help_text=MARK_HELP
    )
    on_sale = forms.TypedChoiceField(
        label=_("What happens to it now?"),
        widget=forms.RadioSelect,
        coerce=lambda choice: choice == "bar",
        initial="bar",
        choices=[
            ("bar", _("It goes on sale at the bar, and we count it once a week")),
            ("stock", _("It stays in stock, for later or to issue to sellers")),
        ],
    )


class RangeForm(forms.Form):
    first = ticket_number(_("First number"))
    last = ticket_number(_("Last number"))


class IssueForm(RangeForm):
    def __init__(self, data: QueryDict | None, lottery: Lottery, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["seller"] = _choice(_("Seller"), _("Someone else"), roll_sellers(lottery))
        self.fields["name"] = forms.CharField(
            label=_("If someone else, their name"), max_length=100, required=False
        )


class WriteOffForm(RangeForm):
    last = ticket_number(_("Last number"), required=False)
    fate = forms.ChoiceField(
        label=_("What happened?"),
        widget=forms.RadioSelect,
        choices=[(fate.value, fate.label) for fate in (Fate.SPOILED, Fate.LOST)],
    )
    reason = forms.CharField(label=_("Note"), max_length=500, required=False)


class VoidForm(RangeForm):
    reason = PublicReasonField()

    def __init__(self, data: QueryDict | None, lottery: Lottery) -> None:
        super().__init__(data)
        nothing = _("Nothing: none of them was sold")
        self.fields["replacement"] = _choice(_("Replace from"), nothing, rolls_of(lottery))
        self.fields["replacement_first"] = ticket_number(_("Starting at number"), required=False)


class SoldForm(forms.Form):
    first = ticket_number(_("First number sold"), required=False)
    last = ticket_number(_("Last number sold"), required=False)
    spoiled = _list(_("Spoiled"), help_text=_("Numbers or ranges, such as 4007, 4010-4012."))
    lost = _list(_("Lost"))
    unsold = _list(_("Unsold, between the first and the last"))


class BundlesForm(LotteryForm):
    """Asks for each bundle's count only where the range alone doesn't give the takings."""

    checked = forms.BooleanField(
        label=_("Checked twice"),
        required=False,
        help_text=_("Any difference is recorded as short or over at the cash-up."),
    )

    def __init__(self, data: QueryDict | None, week: Week, **options: Any) -> None:
        super().__init__(data, lottery=week.lottery, **options)
        prices = week.rules.prices
        self.is_free = week.rules.is_free
        self.in_doubt = any(
            p.price * prices[0].tickets != prices[0].price * p.tickets for p in prices
        )
        self.sizes = [price.tickets for price in prices] if self.in_doubt else []
        for price in prices if self.in_doubt else []:
            label = ngettext(
                "%(n)d ticket for %(price)s", "%(n)d tickets for %(price)s", price.tickets
            )
            self.fields[f"bundle_{price.tickets}"] = forms.IntegerField(
                label=label
                % {"n": price.tickets, "price": formats.money(price.price, self.lottery)},
                min_value=0,
                max_value=LARGEST_NUMBER,
                required=False,
            )

    def bundle_fields(self) -> list[forms.BoundField]:
        return [self[f"bundle_{size}"] for size in self.sizes]

    def has_bundles(self) -> bool:
        return any(field.value() for field in self.bundle_fields())

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        data["bundles"] = {size: data.pop(f"bundle_{size}", None) or 0 for size in self.sizes}
        return data


class TakeBackForm(BundlesForm, SoldForm):
    none_sold = forms.BooleanField(label=_("None of them was sold"), required=False)
    takings = AmountField(
        label=_("Money taken"),
        required=False,
        help_text=_(
            "Cash and card, without the float. To find out whether any is missing, enter the"
            " bundles too."
        ),
    )

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if "last" in data and data.pop("none_sold") == bool(data["last"]):
            self.add_error("last", _("Give the last number sold, or else tick that none was."))
        return data


class WeekCashForm(BundlesForm):
    week = forms.IntegerField(min_value=1, max_value=LARGEST_NUMBER, widget=forms.HiddenInput)
    counted = AmountField(label=_("Cash counted"), required=False)
    float_given = AmountField(label=_("Float, if counted with it"), required=False)
    card = AmountField(label=_("Paid by card"), required=False)


class RowForm(SoldForm):
    """One run of tickets in a week's entry. It is ignored while its last number is blank."""

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not data.get("last") and any(data.get(name) for name in ("spoiled", "lost", "unsold")):
            self.add_error("last", _("Give the last number sold."))
        elif not data.get("last") and data.get("first", "") not in ("", self.initial.get("first")):
            self.add_error("last", _("Give the last number sold, or clear the first."))
        return data


class WeekRowForm(RowForm):
    def __init__(self, data: QueryDict | None, names: dict[str, str], **options: Any) -> None:
        super().__init__(data, **options)
        choices = list(names.items())
        self.fields["series"] = forms.ChoiceField(label=_("Roll"), choices=choices, required=False)


class NewBookForm(RowForm):
    """Registered as it is entered."""

    series = forms.CharField(label=_("Colour or series"), max_length=LONGEST_SERIES, required=False)
    mark = forms.CharField(
        label=_("Mark"), max_length=LONGEST_SERIES, required=False, help_text=MARK_HELP
    )
