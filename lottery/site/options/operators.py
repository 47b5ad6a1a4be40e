"""The page on which the operator hands over."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lottery.accounts.models import User
from lottery.people import operators
from lottery.people.pages.forms import ConfirmForm
from lottery.people.sign_in import confirm_password
from lottery.site.options.pages import operators_only
from lottery.web.forms import posted
from lottery.web.pages import PageRequest, errors_on, page, posted_number


class HandOverForm(ConfirmForm):
    to = forms.TypedChoiceField(label=_("Hand over to"), coerce=int)
    stay = forms.BooleanField(
        label=_("I go on running it too"),
        required=False,
        initial=True,
        help_text=_("With two of you, either can step down later, or put right a wrong choice."),
    )
    field_order = ["to", "stay", "current_password"]

    def __init__(self, data: QueryDict | None, people: list[User]) -> None:
        super().__init__(data)
        field: Any = self.fields["to"]
        field.choices = [("", "—"), *((p.pk, f"{p.name} ({p.email})") for p in people)]


@page("signed_in", atomic=False)
@operators_only
def hand_over(request: PageRequest) -> HttpResponse:
    user, people = request.user, list(operators.candidates())
    if leaving := posted_number(request, "remove"):
        operators.step_down(user_id=leaving, by=user)
        messages.success(request, _("That account no longer runs the installation."))
        return redirect("home" if leaving == user.pk else request.path)
    form = HandOverForm(posted(request), people)
    if form.is_valid():
        with errors_on(form, atomic=False):
            confirm_password(user, form.cleaned_data["current_password"])
            stay = form.cleaned_data["stay"]
            new = operators.hand_over(user_id=form.cleaned_data["to"], stay=stay, by=user)
            messages.success(request, _("%s now runs the installation.") % new.name)
            return redirect(request.path if stay else "home")
    context = {
        "form": form,
        "people": people,
        "operators": operators.current(),
        "back": reverse("installation-settings"),
    }
    return render(request, "site/options/operators.html", context)
