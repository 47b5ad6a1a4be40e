from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from games.venue.limit import set_stake_limit, venue_of
from lottery.accounts.models import Role
from lottery.errors import BadInput
from lottery.lifecycle.setup import find_currency
from lottery.web.forms import typed_amount
from lottery.web.pages import PageRequest, errors_on, page


class LimitForm(forms.Form):
    stake_limit = forms.CharField(
        label=_("The most that one player can lose in one game"),
        help_text=_("0 allows no stakes at all."),
        max_length=30,
        widget=forms.TextInput({"inputmode": "decimal"}),
    )
    currency = forms.CharField(label=_("Currency"), help_text=_("Such as CAD."), max_length=3)
    help_line = forms.CharField(
        label=_("Gambling help line"),
        help_text=_("Needed if you allow stakes. Every table with stakes shows it."),
        max_length=200,
        required=False,
    )

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if "stake_limit" in given and "currency" in given:
            try:
                currency = find_currency(given["currency"])
                given["stake_limit"] = currency.text(typed_amount(given["stake_limit"], currency))
            except BadInput as unknown:
                self.add_error("currency", unknown.detail)
            except forms.ValidationError as unread:
                self.add_error("stake_limit", unread)
        return given


@page(Role.MANAGER)
def stakes(request: PageRequest) -> HttpResponse:
    venue = venue_of(request.organisation)
    initial = {
        "stake_limit": venue.currency.text(venue.stake_limit),
        "currency": venue.currency_code,
        "help_line": venue.help_line,
    }
    form = LimitForm(request.POST or None, initial=initial)
    if form.is_valid():
        with errors_on(form):
            set_stake_limit(organisation=venue.organisation, by=request.actor, **form.cleaned_data)
            messages.success(request, _("The limit on stakes is saved."))
            return redirect("games", request.organisation.slug)
    return render(request, "games/stakes.html", {"form": form})
